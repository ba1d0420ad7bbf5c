"""A club: a named place that lasts, with its members, results and ratings. It does no I/O."""
