"""The owner's way to change the order of seats in the lobby, and with it the teams."""

from functools import partial

from uno_protocol.requests import ShuffleSeats, SwapSeats
from uno_protocol.table import Person, TableView
from uno_tui.controller.context import Context
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _
from uno_tui.text.rules import team


class SeatOrder:
    """A list of the seats that stays open. Two that are chosen one after the other are swapped."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._chosen: int | None = None

    def open(self) -> None:
        self._context.dialogs.open(self._dialog, self._may_change)

    def _may_change(self) -> bool:
        table = self._context.situation.table
        return table is not None and table.stage == "lobby" and table.you == table.owner

    def _dialog(self) -> Dialog:
        table = self._context.situation.table
        assert table is not None
        chosen = next((each for each in table.seats if each.id == self._chosen), None)
        items = [
            Item(
                str(person.id),
                _label(table, seat),
                partial(self._choose, person, chosen),
                role="accent" if person is chosen else "",
            )
            for seat, person in enumerate(table.seats)
        ]
        items.append(Item("shuffle", _("Draw lots for the seats"), self._shuffle))
        text = _("Choose two players to swap their seats.")
        if chosen:
            text = _("Who swaps seats with {name}?", name=chosen.name)
        return choice(_("Order of seats"), items, text=text, stays_open=True)

    def _choose(self, person: Person, first: Person | None) -> None:
        self._chosen = None if first else person.id
        if first and first is not person:
            self._context.ask(SwapSeats(first.id, person.id))

    def _shuffle(self) -> None:
        self._chosen = None
        self._context.ask(ShuffleSeats())


def _label(table: TableView, seat: int) -> str:
    seats = len(table.seats)
    has_teams = table.rules.teams and not table.rules.clash(seats)
    return f"{table.names[seat]} · {team(seat, seats)}" if has_teams else table.names[seat]
