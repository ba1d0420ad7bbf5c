"""What the table's owner can do from the menu: about people, the pace, and the match's end."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from uno_protocol import requests
from uno_protocol.table import Person, TableView, Timing, under_way
from uno_tui.controller.context import Context
from uno_tui.controller.seat_order import SeatOrder
from uno_tui.controller.stage import vacant_seats
from uno_tui.dialogs.questions import Option, one_of
from uno_tui.dialogs.stack import Dialog, Item, choice, form
from uno_tui.text.language import _

_TURNS_S = (None, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 120.0)
_PACES_S = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0)


def owner_items(context: Context, table: TableView) -> Iterator[Item]:
    """The owner's part of the menu."""
    ask = context.ask
    yield Item("people", _("Players"), partial(open_people, context))
    if table.stage == "lobby" and len(table.seats) > 1:
        yield Item("seats", _("Order of seats"), SeatOrder(context).open)
    if not context.situation.is_local:
        opening, closing = _("Open the table to newcomers"), _("Close the table to newcomers")
        switch = partial(ask, requests.SetClosed(not table.closed))
        yield Item("closed", opening if table.closed else closing, switch)
        yield _hints_switch(context, table)
    if table.timing:
        editor = TimingEditor(context, table.timing)
        yield Item("timing", _("Turn time and pace"), partial(context.dialogs.open, editor.dialog))
    if not under_way(table.stage):
        return
    if table.rules.scoring != "none":
        last = _("Make this round the last")
        if table.stage == "scores":
            last = _("Make the next round the last")
        switch = partial(ask, requests.SetLastRound(not table.last_round))
        yield Item("last", _("Play on to the target") if table.last_round else last, switch)
    stop = Item("lobby", _("Go back to the lobby"), partial(ask, requests.ToLobby()))
    yield context.dialogs.confirmed(stop, _("The match stops for everyone, and nobody wins it."))


def _hints_switch(context: Context, table: TableView) -> Item:
    switch = partial(context.ask, requests.AllowHints(not table.hints_allowed))
    label = _("Allow no more hints") if table.hints_allowed else _("Allow hints")
    return Item("hints", label, switch, _("A match in which a hint is taken is not rated."))


def open_people(context: Context) -> None:
    def build() -> Dialog:
        table = context.situation.table
        assert table is not None
        others = (each for each in table.seats + table.spectators if each.id != table.you)
        items = [*_seats_to_give(context, table)]
        items += [item for person in others for item in _powers(context, table, person)]
        items += _ways_back(context, table)
        text = "" if items else _("There is nothing to do about anyone just now.")
        return choice(_("Players"), items, text=text)

    context.dialogs.open(build)


def _seats_to_give(context: Context, table: TableView) -> Iterator[Item]:
    for spectator in table.spectators:
        for holder in vacant_seats(table) if spectator.wants_seat and not spectator.away else ():
            label = _("Give the seat of {other} to {name}", other=holder.name, name=spectator.name)
            give = partial(context.ask, requests.GiveSeat(holder.id, spectator.id))
            yield Item(f"give {holder.id} {spectator.id}", label, give)


def _ways_back(context: Context, table: TableView) -> Iterator[Item]:
    for person in table.removed:
        let_back = partial(context.ask, requests.LetBack(person.id))
        yield Item(f"back {person.id}", _("Let {name} come back", name=person.name), let_back)


def _powers(context: Context, table: TableView, person: Person) -> Iterator[Item]:
    """What the owner can do about one person."""
    name, in_lobby = person.name, table.stage == "lobby"

    def item(id: str, label: str, request: requests.Request) -> Item:
        return Item(f"{id} {person.id}", label, partial(context.ask, request))

    remove = item("remove", _("Remove {name}", name=name), requests.Remove(person.id))
    if person.kind == "bot":
        if in_lobby:
            yield remove
        return
    if not in_lobby and person in table.seats and not person.stand_in:
        yield item("bot", _("Let a bot play for {name}", name=name), requests.HandToBot(person.id))
    if person.id not in table.hosts and not person.gone:
        warning = _(
            "{name} cannot come back unless you let them, and the table closes to newcomers.",
            name=name,
        )
        yield context.dialogs.confirmed(remove, warning)
    if person.kind == "person" and not person.away:
        crown = item("owner", _("Make {name} the owner", name=name), requests.MakeOwner(person.id))
        yield context.dialogs.confirmed(crown, _("Only they can give it back."))


class TimingEditor:
    """A form with the turn time and the bots' pace. Nothing changes until it is applied."""

    def __init__(self, context: Context, timing: Timing) -> None:
        self._context, self._timing = context, timing
        self._turns_s = (None, *sorted(filter(None, {*_TURNS_S, timing.turn_s})))
        self._paces_s = sorted({*_PACES_S, timing.pace_s})

    def dialog(self) -> Dialog:
        timing = self._timing
        turns, paces = [*map(_seconds, self._turns_s)], [*map(_seconds, self._paces_s)]
        about_turns = _("After this, a safe move is made for a player.")
        about_paces = _("How long a bot waits before each move.")
        fields = (
            one_of("turn_s", _("Turn time"), turns, str(timing.turn_s), about_turns),
            one_of("pace_s", _("Bots' pace"), paces, str(timing.pace_s), about_paces),
        )
        return form(_("Turn time and pace"), fields, self._set, _("apply"), self._apply)

    def _set(self, name: str, value: str) -> None:
        self._timing = replace(self._timing, **{name: None if value == "None" else float(value)})

    def _apply(self) -> None:
        self._context.ask(requests.SetTiming(self._timing))
        self._context.dialogs.finish()


def _seconds(seconds: float | None) -> Option:
    label = _("no limit") if seconds is None else _("{seconds} s", seconds=f"{seconds:g}")
    return Option(str(seconds), label)
