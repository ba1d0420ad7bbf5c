"""What the stages of a table (lobby, play, scores) have in common."""

from collections.abc import Callable
from functools import partial

from uno_protocol.requests import AskForSeat, WantSeat
from uno_protocol.table import Entry, Person, TableView
from uno_protocol.view import View
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display
from uno_tui.controller.spectating import seat_choice
from uno_tui.dialogs.stack import Dialog
from uno_tui.text.language import _


class StageController:
    """The controller's part for one stage: a lobby, a round in play, or a sheet of scores."""

    def __init__(self, context: Context, table: TableView) -> None:
        self.context, self.table = context, table
        self.is_current = True

    def continues_with(self, table: TableView) -> bool:
        """Whether a newer view of the same kind of stage is still this one."""
        return True

    def update(self, table: TableView) -> None:
        self.table = table

    def hear(self, entry: Entry) -> None:
        """React to a new entry of the log."""

    def conclude_update(self) -> None:
        """Do what has to come after the entries of an update."""

    def needs_player(self) -> bool:
        return False

    def wake_at(self) -> float | None:
        """When the display will change though nothing happens."""
        return None

    def commands(self) -> list[Command]:
        return []

    def display(self) -> Display:
        """This stage's part of the display. The controller adds what all stages share."""
        raise NotImplementedError

    def open(self, build: Callable[[], Dialog]) -> None:
        """Ask a question that closes when this stage ends."""
        self.context.dialogs.open(build, lambda: self.is_current)

    def seat_commands(self) -> list[Command]:
        """The switch between playing and watching, where it would change anything."""
        switch = partial(self.context.ask, WantSeat(not self.table.me.wants_seat))
        label = seat_choice(self.table)
        return [Command(ActionId.WANT_SEAT, "w", switch, label)] if label else []

    @property
    def is_owner(self) -> bool:
        return self.table.you == self.table.owner

    @property
    def owner_name(self) -> str | None:
        people = self.table.seats + self.table.spectators
        return next((each.name for each in people if each.id == self.table.owner), None)


class RoundStage(StageController):
    """A stage that belongs to one round."""

    @property
    def view(self) -> View:
        assert self.table.view is not None
        return self.table.view

    def continues_with(self, table: TableView) -> bool:
        old = self.table
        # After a takeover the same round is dealt again, under another lineage.
        same_round = table.match == old.match and table.round == old.round
        return (same_round and table.lineage == old.lineage) or table.view is None

    def spectator_commands(self) -> list[Command]:
        table, ask = self.table, self.context.ask
        if table.seat is not None:
            return []
        commands = self.seat_commands()
        if vacant_seats(table) and not (self.is_owner or table.heat):
            ask_now = partial(ask, AskForSeat())
            commands.append(Command(ActionId.ASK_FOR_SEAT, "a", ask_now, _("ask for a seat now")))
        return commands


def vacant_seats(table: TableView) -> list[Person]:
    """The bots and absent players whose seat the owner could give away in mid-match."""
    seats = table.seats if table.stage in ("play", "scores") else ()
    return [each for each in seats if each.kind == "bot" or each.away]
