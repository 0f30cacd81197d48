"""Linear algebra, scaling and calibration that the classifiers share."""
