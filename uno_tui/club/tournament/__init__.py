"""Tournaments: heats of short matches at tables of three to five, and then a final of the best."""
