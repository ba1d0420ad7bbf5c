"""Joins host, client and bots to the clock, the link and the disk."""
