"""A guest, running: a client joined to the clock, a link and its seat's files."""
