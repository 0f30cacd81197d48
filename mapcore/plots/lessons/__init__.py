"""The lessons' figures: one module for each lesson, and the `panels` that they share."""
