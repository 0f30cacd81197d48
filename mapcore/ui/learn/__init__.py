"""The Learn page: the frame that lessons share, and the lessons."""
