"""The sections of the Segment page."""
