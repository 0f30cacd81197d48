"""Multi-label classification: ATOM's steps, its learners, the metrics and cross-validation."""
