"""What each column holds, and its cells as values."""
