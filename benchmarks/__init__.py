"""Speed and memory targets, each against a baseline measured in the same run."""
