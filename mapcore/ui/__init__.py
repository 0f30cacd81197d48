"""The Streamlit app: `shell` is the script that runs, and each page has a package of sections.

`data` has a page's sample or upload, `jobs` its long work, `brush` the canvas, and `server` the
chores. The modules here hold what the pages share: controls, safe text, terms and the cache.
"""
