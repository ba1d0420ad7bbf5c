"""The log and chat. It keeps what happened, not words, so it follows a change of language."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Literal

from msgspec.structs import replace

from uno_protocol import events
from uno_protocol.cards import Cards
from uno_protocol.table import Notice, Said
from uno_tui.controller.display import LogEntry
from uno_tui.text.language import current_locale, spoken
from uno_tui.text.lines import Line
from uno_tui.text.log import log_line

KEPT = 400


class Log:
    def __init__(self) -> None:
        self._entries: deque[LogEntry] = deque(maxlen=KEPT)
        self._wordings: deque[Callable[[], Line]] = deque(maxlen=KEPT)
        self._ids = count(1)
        self._language = ""

    def clear(self) -> None:
        self._entries.clear()
        self._wordings.clear()

    def add(
        self,
        kind: Literal["move", "chat", "notice"],
        words: Callable[[], Line],
        cards: Cards = (),
        is_aside: bool = False,
    ) -> None:
        if line := words():
            codes = tuple(card.value for card in cards)
            self._entries.append(LogEntry(next(self._ids), kind, line, codes, is_aside))
            self._wordings.append(words)

    def tell(
        self, what: events.Event | Said | Notice, names: Sequence[str], reader: int | None
    ) -> None:
        """Add something that has happened at a table. `reader` is the seat of who reads it."""
        words = partial(log_line, what, names)
        match what:
            case Said():
                self.add("chat", words)
            case Notice():
                self.add("notice", words, is_aside=True)
            case events.Drew(seat, count) if (
                count and seat == reader and current_locale().cards_in_words
            ):
                pass  # The next line names the cards.
            case events.Reversed() | events.Reshuffled():
                self.add("move", words, is_aside=True)
            case (
                events.Played(cards=cards) | events.Took(cards=cards) | events.TurnedUp(cards=cards)
            ):
                self.add("move", words, cards=cards)
            case _:
                self.add("move", words)

    def entries(self) -> tuple[LogEntry, ...]:
        if self._language != spoken():
            self._language = spoken()
            pairs = zip(self._entries, self._wordings, strict=True)
            self._entries = deque((replace(entry, line=words()) for entry, words in pairs), KEPT)
        return tuple(self._entries)
