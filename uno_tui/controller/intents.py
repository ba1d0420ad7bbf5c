"""What a player means to do. Any intent is safe at any time and with any values."""

from msgspec import DecodeError, Struct, json

from uno_protocol.table import Reaction
from uno_tui.controller.display import ActionId
from uno_tui.dialogs.answers import Answer, Back


class _Intent(Struct, frozen=True, tag_field="is"):
    pass


class Do(_Intent, frozen=True, tag="do"):
    """Take an action. A move that is not legal now is answered with the reason."""

    action: ActionId


class Press(_Intent, frozen=True, tag="press"):
    """A key at the table: a character, which is chat, or a name such as "left" or "shift+tab"."""

    key: str


class CardIntent(_Intent, frozen=True):
    index: int
    code: str | None = None
    """The card that the player saw there. If the hand has changed since, nothing is done."""


class PointAt(CardIntent, frozen=True, tag="point"):
    """Move the cursor to a card."""


class PlayCard(CardIntent, frozen=True, tag="play"):
    """Play a card, or with it all that are picked."""


class PickCard(CardIntent, frozen=True, tag="pick"):
    """Add a card to those that go down together, or take it out again."""


class TapCard(CardIntent, frozen=True, tag="tap"):
    """Pick a card if others could go down with it, and else play it."""


class ChooseMove(_Intent, frozen=True, tag="move"):
    """Make one of `Display.moves`."""

    id: str


class ChooseTable(_Intent, frozen=True, tag="choose_table"):
    """Ask what can be done at one of the hall's tables."""

    id: int


class PointAtTable(_Intent, frozen=True, tag="point_at_table"):
    """Move the cursor to one of the hall's tables."""

    id: int


class Seek(_Intent, frozen=True, tag="seek"):
    """Go to a step of the round that a replay shows."""

    step: int


class Chat(_Intent, frozen=True, tag="chat"):
    text: str


class React(_Intent, frozen=True, tag="react"):
    reaction: Reaction


Intent = (
    Do
    | Press
    | PointAt
    | PlayCard
    | PickCard
    | TapCard
    | ChooseMove
    | ChooseTable
    | PointAtTable
    | Seek
    | Chat
    | React
    | Answer
    | Back
)


def read_intent(data: bytes | str) -> Intent | None:
    """Decode JSON that anyone may have sent. None if it is no intent."""
    try:
        intent: Intent = json.decode(data, type=Intent)
    except (DecodeError, UnicodeError, RecursionError):
        return None
    return intent
