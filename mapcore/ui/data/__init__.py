"""A page's data: `sources` picks it, `uploads` keeps it, `reading_panel` changes its reading."""
