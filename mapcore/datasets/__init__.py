"""The samples that ship with mapcore, and the lessons' synthetic data."""
