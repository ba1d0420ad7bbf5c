"""What one player sees and can do at a table, for any front end.

A `Controller` takes updates and `intents`, and offers a `display` to draw and `effects` to carry
out. It does no I/O. `live` gives it a clock, and is all that a front end needs; `binding` joins
that to a running session.
"""
