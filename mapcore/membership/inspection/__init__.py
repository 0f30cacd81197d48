"""Ways to look at a fitted map's rows: pick, project, contrast, cluster and sample them."""
