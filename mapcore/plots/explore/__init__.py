"""The figures of the Explore page, and its report."""
