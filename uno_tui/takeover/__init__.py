"""Going on with a match under another host. No clock, socket or disk here.

`host.py` is a host whose match can move, and `guest.py` a guest who goes with it, or becomes its
next host. Both know the heirs from `roster.py`, and find other tables through `search.py`. An heir
gets the match by `handover.py` or `gathering.py`; `rivals.py` settles which of two tables has it.
`referrals.py` lets an invite outlive its host. `dealt.py` and `match_ends.py` are a table's and a
guest's part in bringing a match home to its club. protocol/README.md has the whole story.
"""
