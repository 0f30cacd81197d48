"""Labels, fitted models and their mistakes, laid out for people."""
