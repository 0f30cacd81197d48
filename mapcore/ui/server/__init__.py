"""The server's own chores, apart from any page."""
