"""The Streamlit shell and the sections that pages are built from."""
