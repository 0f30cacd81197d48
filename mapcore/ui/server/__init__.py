"""The server's `housekeeping`, and the one module that knows Streamlit's `internals`."""
