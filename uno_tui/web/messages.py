"""What a page and the door say to each other, as JSON. After its hello, a page sends intents."""

from typing import Annotated, Any, Literal

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import asdict

from uno_protocol.page_channel import PAGE_VERSION
from uno_tui.controller.display import Display, LogEntry
from uno_tui.controller.effects import Effect
from uno_tui.storage.settings import CHOICES, Settings
from uno_tui.text.web import ending

PADDED_TO = 4096
"""A message's length shows through TLS, and must not show what is in a hand."""

_Short = Annotated[str, Meta(max_length=256)]


class Hello(Struct, frozen=True):
    """A page's first message. Tokens travel only here, so that no proxy has them in its log."""

    token: _Short
    """What follows the # in the link. The table's token or a personal one is somewhere in it."""
    seat: _Short = ""
    """The personal token that this browser was given when it last opened that link."""
    address: _Short = ""
    """The page's own address, without the token."""
    page: _Short = ""
    """Tells one load of the page from another."""
    unasked: bool = False
    """The page has reconnected by itself."""
    name: _Short = ""
    preferences: dict[str, Any] = {}
    version: int = 0
    """The `PAGE_VERSION` that the web door's page was loaded with. A tab outlives an upgrade."""

    def settings(self, name: str | None = None) -> Settings:
        """The preferences that mean something. English unless the page asks otherwise."""
        known: dict[str, Any] = {"language": "en"} | {
            key: value
            for key, value in self.preferences.items()
            if isinstance(value, str | bool) and value in CHOICES.get(key, ())
        }
        return Settings(name=name, **known)


def read_hello(data: bytes | str) -> Hello:
    """Decode JSON that anyone may have sent. What is no hello counts as one with no token."""
    try:
        return json.decode(data, type=Hello)
    except (DecodeError, UnicodeError, RecursionError):
        return Hello("", version=PAGE_VERSION)


class _ToPage(Struct, frozen=True, tag_field="is"):
    pass


class TableToken(_ToPage, frozen=True, tag="table"):
    """What the address bar is to show after its #, so that it is safe to share."""

    token: str


class EarlierTokens(_ToPage, frozen=True, tag="earlier"):
    """Asks for the hello again, with the first seat that the browser keeps under one of these."""

    tokens: list[str]


class Seat(_ToPage, frozen=True, tag="seat"):
    """What the browser is to keep, in order to come back."""

    token: str
    name: str


class Frame(_ToPage, frozen=True, tag="frame"):
    """How the display differs from the last one sent. An empty frame is a sign of life."""

    language: str
    changes: dict[str, Any]
    """The fields of the display that have changed, apart from its log."""
    log: tuple[LogEntry, ...]
    """The new entries."""
    afresh: bool
    """It replaces all that the page has."""
    effects: list[Effect]


Return = Literal["by_itself", "if_asked", "never"]


class End(_ToPage, frozen=True, tag="end"):
    """The last message: why, and whether the page connects again."""

    text: str
    comes_back: Return
    recap: str = ""


ToPage = TableToken | EarlierTokens | Seat | Frame | End

_RETURNS: dict[str, Return] = {
    "door_closed": "by_itself",
    "table_is_moving": "by_itself",
    "table_ended": "never",
    "table_moved": "never",
    "wrong_link": "never",
    "old_link": "never",
    "stale_page": "never",
}


def end_message(code: str, recap: str = "") -> End:
    """The last message to a page, in the current language."""
    return End(ending(code), _RETURNS.get(code, "if_asked"), recap)


class Frames:
    """Turns the successive displays of one connection into frames."""

    def __init__(self) -> None:
        self._language, self._stay = "", 0
        self._fields: dict[str, Any] = {}
        self._logged = 0

    def next(self, display: Display, effects: list[Effect], language: str) -> Frame:
        if afresh := (language, display.stay) != (self._language, self._stay):
            self._language, self._stay, self._fields, self._logged = language, display.stay, {}, 0
        fields, before = asdict(display), self._fields
        del fields["log"]
        changes = {key: value for key, value in fields.items() if afresh or value != before[key]}
        log = tuple(entry for entry in display.log if entry.id > self._logged)
        self._fields, self._logged = fields, log[-1].id if log else self._logged
        return Frame(language, changes, log, afresh, effects)


def encode(message: ToPage) -> bytes:
    data = json.encode(message)
    return data + b" " * (-len(data) % PADDED_TO)
