"""Going on with a match under another host. No clock, socket or disk here.

`host.py` is a host whose match can move, and `guest.py` a guest who goes with it, or becomes its
next host. Both know the heirs from `roster.py`, and find other tables through `search.py`. An heir
gets the match by `handover.py` or `gathering.py`; `rivals.py` settles which of two tables has it.
protocol/README.md has the whole story.
"""
