"""Response times of the pages, measured in Chromium."""
