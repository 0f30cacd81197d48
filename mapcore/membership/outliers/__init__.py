"""The outlier score, which is ours and not the paper's."""
