"""Start the real server and drive it, for both the tests and the benchmarks."""
