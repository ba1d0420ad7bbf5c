"""Processes, terminals, brokers and staged tables, for tests, benchmarks and pictures."""
