"""What a bot in another language is asked: the JSON form of a `Bot`'s arguments."""

from collections.abc import Iterable, Sequence

from msgspec import json
from msgspec.structs import asdict

from uno_protocol.events import Event
from uno_protocol.notation import write_move
from uno_protocol.view import View

_AS_THEY_ARE = (
    *("seat", "hand", "my_turn", "counts", "scores", "top", "colour", "direction", "phase"),
    *("owed", "fits", "colours", "side", "backs", "draw_back", "knocked_out"),
)


def question(view: View, events: Sequence[Event], seed: int, moves: Iterable[str]) -> bytes:
    """One line. It has all that docs/bots.md promises of a view, even what is at its default."""
    seen = {name: getattr(view, name) for name in _AS_THEY_ARE} | {
        "rules": asdict(view.rules),
        "actions": [*map(write_move, view.actions)],
        "points": {card.value: view.points((card,)) for card in view.hand},
    }
    return json.encode({"view": seen, "events": events, "seed": seed, "moves": [*moves]}) + b"\n"
