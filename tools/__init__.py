"""The command line, benchmarks and checks."""
