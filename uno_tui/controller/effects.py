"""What a front end does once, as opposed to what it shows."""

from typing import Literal

from msgspec import Struct

from uno_tui.controller.display import CardFace
from uno_tui.runtime.ending import Ending


class _Effect(Struct, frozen=True, tag_field="is"):
    pass


class Bell(_Effect, frozen=True, tag="bell"):
    """The player, who has the bell switched on, is wanted: for their turn, or by name."""

    insistent: bool = False
    """Someone has nudged them, so it rings even if they seem to be looking."""


class Notify(_Effect, frozen=True, tag="notify"):
    """It is the player's turn. A front end passes that on only if they are looking away."""

    text: str


class Copy(_Effect, frozen=True, tag="copy"):
    text: str


class OpenChat(_Effect, frozen=True, tag="open_chat"):
    """Let the player type a line."""

    text: str = ""
    """What they have typed of it already."""


class ReturnLine(_Effect, frozen=True, tag="return_line"):
    """A line of chat was refused. It goes back into the box, so that it is not lost."""

    text: str


class CardsPlayed(_Effect, frozen=True, tag="played"):
    """Cards fly from a seat to the discards. Never sent with animations off."""

    seat: int
    cards: tuple[CardFace, ...]


class CardsDrawn(_Effect, frozen=True, tag="drawn"):
    """Cards fly face down from the pile to a seat. Never sent with animations off."""

    seat: int
    count: int


MomentKind = Literal["uno", "catch", "challenge", "stack", "flip", "swap", "knock_out", "win"]


class Moment(_Effect, frozen=True, tag="moment"):
    """Something worth a banner. Never sent with animations off."""

    kind: MomentKind
    seat: int
    text: str


class Leave(_Effect, frozen=True, tag="leave"):
    """The player's stay is over. The front end closes its binding with this."""

    ending: Ending | None = None
    """None if the player was not asked."""


Effect = Bell | Notify | Copy | OpenChat | ReturnLine | CardsPlayed | CardsDrawn | Moment | Leave
