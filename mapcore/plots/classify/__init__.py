"""The figures of the Classify page."""
