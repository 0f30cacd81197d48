"""Data to try: ``samples`` ship as files, and ``toy_data`` is generated for the lessons."""
