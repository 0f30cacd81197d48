"""Benchmarks on micrographs."""
