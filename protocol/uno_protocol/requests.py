"""What a guest can ask of the table, and why the table may refuse."""

from typing import Literal

from msgspec import Struct

from uno_protocol.moves import Foul, Move
from uno_protocol.rules import Clash, Rules
from uno_protocol.table import Dare, Level, Preset


class _Request(Struct, frozen=True, tag_field="is"):
    pass


class MakeMove(_Request, frozen=True, tag="move"):
    decision: int
    move: Move


class Say(_Request, frozen=True, tag="say"):
    text: str


class Ready(_Request, frozen=True, tag="ready"):
    """I have seen the scores of this round."""

    round: int


class TakeBack(_Request, frozen=True, tag="take_back"):
    """I play my seat myself again."""


class WantSeat(_Request, frozen=True, tag="want_seat"):
    """To play, or to watch, from the next match on."""

    wanted: bool


class PickDare(_Request, frozen=True, tag="pick_dare"):
    dare: Dare


class OwnersRequest(_Request, frozen=True):
    pass


class AddBot(OwnersRequest, frozen=True, tag="add_bot"):
    level: Level


class Remove(OwnersRequest, frozen=True, tag="remove"):
    person: int


class HandToBot(OwnersRequest, frozen=True, tag="hand_to_bot"):
    person: int


class SetRules(OwnersRequest, frozen=True, tag="set_rules"):
    preset: Preset
    rules: Rules


class SetClosed(OwnersRequest, frozen=True, tag="set_closed"):
    closed: bool


class Start(OwnersRequest, frozen=True, tag="start"):
    """The first match, or a rematch."""


class ToLobby(OwnersRequest, frozen=True, tag="to_lobby"):
    pass


Request = (
    MakeMove
    | Say
    | Ready
    | TakeBack
    | WantSeat
    | PickDare
    | AddBot
    | Remove
    | HandToBot
    | SetRules
    | SetClosed
    | Start
    | ToLobby
)

Refusal = Literal[
    Foul,
    Clash,
    "stale",
    "not_seated",
    "not_owner",
    "not_winner",
    "not_now",
    "no_such_person",
    "seats_full",
    "spectators_full",
    "empty_line",
    "line_too_long",
    "chat_too_fast",
]
