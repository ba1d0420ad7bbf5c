"""A club with many tables on one invite, and the hall between them. It does no I/O."""
