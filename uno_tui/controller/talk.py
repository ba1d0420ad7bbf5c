"""Talk at the table: chat, reactions and bots' remarks, and who is called by them."""

import re
from functools import partial
from random import Random

from msgspec.structs import replace

from uno_protocol.requests import React
from uno_protocol.table import Entry, Notice, Reaction, Said, TableView
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display
from uno_tui.dialogs.questions import Option
from uno_tui.dialogs.stack import Item, choice
from uno_tui.text.language import _
from uno_tui.text.log import log_line
from uno_tui.text.remarks import REACTIONS, remarks_on

SAID_S = 4.0
"""How long what someone says stays beside their seat."""
REMARK_CHANCE = 0.2
_KEYS = dict(zip(REACTIONS, ("f2", "f3", "f4", "f5", "f6", "f7"), strict=True))


class Talk:
    """The controller's part for what is said: bubbles, reactions, remarks and the bell."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._said: dict[str, tuple[str, float]] = {}
        """By name, the last thing said and until when it is shown."""

    def hear(self, entry: Entry, table: TableView) -> None:
        """React to an entry that is new, and not part of what happened before the player came."""
        context, me = self._context, table.me.name
        match entry.what:
            case Said(name, text):
                # The lobby has its chat in view, so there only a reaction needs a bubble.
                if table.stage != "lobby":
                    self._show(name, text)
                self.listen_for(me, entry)
            case Notice("nudged", name) if name == me:
                context.ring(insistent=True)
            case Notice("asks_for_seat", name) if table.you == table.owner:
                asks = _("{name} asks for a seat: see Players in the menu.", name=name)
                context.feedback = [(asks, "warning")]
                context.ring()
            case Notice(news, name):
                for reaction in REACTIONS.keys() & {news}:
                    self._show(name, self._sign(reaction))
            case _ if context.profile.settings.remarks:
                self._let_a_bot_remark(entry, table)

    def listen_for(self, me: str, entry: Entry) -> None:
        """Ring if someone else calls the player by name."""
        said, pattern = entry.what, rf"(?<!\w){re.escape(me)}(?!\w)"
        if isinstance(said, Said) and said.name != me and re.search(pattern, said.text, re.I):
            self._context.ring()

    def _let_a_bot_remark(self, entry: Entry, table: TableView) -> None:
        """Now and then show a bot's remark. None is sent: all readers' dice have one seed."""
        if not (table.match and (occasion := remarks_on(entry.what))):
            return
        seat, remarks = occasion
        dice = Random(table.match.id + str(entry.number).encode())
        if table.seats[seat].kind == "bot" and dice.random() < REMARK_CHANCE:
            name, remark = table.names[seat], dice.choice(remarks)
            self._context.log.add("chat", lambda: log_line(Said(name, _(remark)), ()))
            self._show(name, _(remark))

    def _show(self, name: str, text: str) -> None:
        now = self._context.now
        self._said = {each: said for each, said in self._said.items() if said[1] > now}
        self._said[name] = text, now + SAID_S

    def _sign(self, reaction: Reaction) -> str:
        signs = REACTIONS[reaction]
        return self._context.worded(signs.emoticon, signs.emoji)

    def added_to(self, display: Display) -> Display:
        """The display with what is being said, at the seats or beside the people in the lobby."""
        now, board, lobby = self._context.now, display.board, display.lobby
        said = {name: text for name, (text, until) in self._said.items() if until > now}
        if said and board:
            seats = tuple(replace(each, says=said.get(each.name, "")) for each in board.seats)
            return replace(display, board=replace(board, seats=seats))
        if said and lobby:
            people = tuple(replace(each, says=said.get(each.name, "")) for each in lobby.people)
            return replace(display, lobby=replace(lobby, people=people))
        return display

    def wake_at(self) -> float | None:
        ends = (until for _text, until in self._said.values() if until > self._context.now)
        return min(ends, default=None)

    def _can_react(self) -> bool:
        return self._context.situation.table is not None

    def react(self, reaction: Reaction) -> None:
        if self._can_react():
            self._context.ask(React(reaction))

    def reactions(self) -> tuple[Option, ...]:
        return tuple(
            Option(each, self._sign(each), _(REACTIONS[each].name), key=key.upper())
            for each, key in _KEYS.items()
            if self._can_react()
        )

    def commands(self) -> list[Command]:
        """One key for each reaction, and one for the list of them."""
        if not self._can_react():
            return []
        command = partial(Command, ActionId.REACT, group="general")
        listing = command("e", self._open_list, _("react"))
        return [listing, *(command(key, partial(self.react, each)) for each, key in _KEYS.items())]

    def _open_list(self) -> None:
        in_words = self._context.is_heard
        items = [
            Item(
                each,
                _(signs.name) if in_words else f"{self._sign(each):4} {_(signs.name)}",
                partial(self.react, each),
                key="" if in_words else _KEYS[each].upper(),
            )
            for each, signs in REACTIONS.items()
        ]
        self._context.dialogs.open(partial(choice, _("Reactions"), items))
