"""The limits that both sides know."""

from typing import Annotated

from msgspec import Meta

Natural = Annotated[int, Meta(ge=0, lt=2**31)]
"""A count or an id, small enough for any screen to show."""

PACKET_BYTES = 64 * 1024
NAME_CELLS = 16
NAME_BYTES = 64
LINE_CHARACTERS = 200
CHAT_LINES = 5
CHAT_PERIOD_S = 10.0
MIN_SEATS = 2
MAX_SEATS = 10
MAX_SPECTATORS = 20
MAX_TABLES = 128
TABLES_A_MEMBER = 3
"""How many of a club's open tables one member may have opened."""
MAX_PRESENT = 600
"""How many may be connected to a club, in its hall and at its tables."""
HIGHEST_SCORE = 1_000_000

DARES = 36
"""The dares on the list travel as numbers, so that everyone reads them in their own language."""

UNO_WINDOW_S = 2.0
"""The time for a late UNO call. The host adds the players' round trip to it."""
PING_S = 2.0
SILENCE_S = 7.0
"""Three pings may be lost before a side counts as gone."""
