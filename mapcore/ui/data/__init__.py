"""A page's data: samples, uploads and how they are read."""
