"""Delimited text: its encoding, separator and records."""
