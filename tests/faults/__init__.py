"""Whole matches in which everything goes wrong, each from one seed: `python -m tests.faults N`."""
