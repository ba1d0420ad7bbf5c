"""What the stages of a table (lobby, play, scores) have in common."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from uno_protocol.club_queries import ClubQuery
from uno_protocol.problem import Problem
from uno_protocol.requests import AskForSeat, Request, WantSeat
from uno_protocol.table import Entry, Person, TableView
from uno_protocol.view import View
from uno_tui.controller.display import Action, ActionGroup, ActionId, Display
from uno_tui.controller.effects import Bell, Effect
from uno_tui.controller.keys import key_name
from uno_tui.controller.log import Log
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.controller.spectating import seat_choice
from uno_tui.dialogs.stack import Dialog, Dialogs
from uno_tui.text.language import _
from uno_tui.text.lines import Line
from uno_tui.text.problems import explain
from uno_tui.text.refusals import refusal

REACTION_S = 0.3
"""A key that comes sooner than this after a change was meant for what was there before."""

Act = Callable[[], object]


class AddRelays(NamedTuple):
    """A request to the player's own table, and not over the wire: listen on these relays too."""

    urls: tuple[str, ...]


class SetDoor(NamedTuple):
    """A request to the player's own table: open a door, or close it."""

    door: Literal["ssh", "web"]
    is_open: bool


class AcceptTable(NamedTuple):
    """A request to the player's own machine: take the chance to host, on these relays if any."""

    relays: tuple[str, ...] = ()


class GoTo(NamedTuple):
    """A request to the player's own client: go to another place in the club."""

    table: int | None
    """A table's id, HALL, or None for the quickest way into a game."""
    watch: bool = False


AnyRequest = Request | ClubQuery | AddRelays | SetDoor | AcceptTable | GoTo


class Command(NamedTuple):
    """An action, with its keys and what it does. With no label it works but is not offered."""

    id: ActionId
    keys: str
    """Their names, with spaces between. A letter is plain mode's, and is typed after a slash."""
    act: Act
    label: str = ""
    urgent: bool = False
    group: ActionGroup = "main"
    shown_as: str | None = None
    copies: str = ""
    enabled: bool = True
    says_why: bool = False
    """While it is not enabled, its `act` gives the reason. Any other then does nothing."""
    undo: Act | None = None
    """What takes it back, if its key turns out to be the beginning of a line of chat."""

    def do(self) -> None:
        if self.enabled or self.says_why:
            self.act()

    @property
    def is_button(self) -> bool:
        """Whether the cursor can go to it."""
        return bool(self.label) and self.enabled and self.group != "cursor"

    def action(self, medium: Medium, focused: bool) -> Action:
        letters = [f"/{key}" for key in self.keys.split() if key.isalpha() and len(key) == 1]
        # A button shows by the cursor that Enter does it.
        others = (key for key in self.keys.split() if len(key) > 1)
        names = [key_name(key) for key in others if key != "enter" or not self.is_button]
        names = names if self.shown_as is None else [self.shown_as]
        key = next(iter(letters if medium is Medium.LINES else names), "")
        return Action(
            self.id, self.label, key, self.urgent, self.group, self.copies, self.enabled, focused
        )


class Context:
    """The state that outlasts a stage, and the outputs to which every stage adds."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.situation = Situation()
        self.now = 0.0
        self.log = Log()
        self.dialogs = Dialogs(on_close=self.hold_keys)
        self.feedback: Line = []
        self.requests: list[AnyRequest] = []
        self.effects: list[Effect] = []
        self.leaves_after_handover = False
        self.cursor: ActionId | None = None
        """The button to which the player has moved the cursor, or `PLAY` for the hand."""
        self._held_until = 0.0
        self._refusal: Line = []

    def ask(self, request: AnyRequest) -> None:
        self.requests.append(request)

    def refuse(self, code: str) -> None:
        table = self.situation.table
        self.refuse_with(refusal(code, table.rules if table else None))

    def refuse_with(self, reason: str) -> None:
        self.feedback = self._refusal = [(reason, "bad")]

    def withdraw_refusal(self) -> None:
        if self.feedback is self._refusal:
            self.feedback = []

    def move_cursor(self, place: ActionId | None) -> None:
        self.cursor = place

    def warn(self, problem: Problem) -> None:
        """Tell of a problem that stops nothing, at once and in the log."""

        def words() -> Line:
            return [(explain(problem), "good" if problem.code == "broker_back" else "warning")]

        self.log.add("notice", words)
        self.feedback = words()

    def ring(self, insistent: bool = False) -> None:
        if self.profile.settings.bell:
            self.effects.append(Bell(insistent))

    def animate(self, effect: Effect) -> None:
        if self.profile.settings.animations:
            self.effects.append(effect)

    def worded(self, with_keys: str, without: str) -> str:
        """The wording that suits the front end: only a terminal is sure to have the keys."""
        return with_keys if self.profile.medium is Medium.TERMINAL else without

    def hold_keys(self, seconds: float = REACTION_S) -> None:
        """Ignore, for a moment, whatever is wrapped in `if_meant`."""
        if self.profile.medium is not Medium.LINES:
            self._held_until = max(self._held_until, self.now + seconds)

    def if_meant(self, act: Act) -> Act:
        """Wrap what cannot be taken back, so that it is not done while keys are held."""
        return lambda: act() if self.now >= self._held_until else None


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
