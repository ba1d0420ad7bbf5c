"""The coach: a hint during a match, and a review after it. It does no I/O."""
