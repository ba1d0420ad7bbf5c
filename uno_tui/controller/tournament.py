"""A club's tournament, as it is seen from the hall and from one of its tables."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from uno_protocol.hall import HallView
from uno_protocol.requests import BeginTournament, CancelTournament, SignUp
from uno_protocol.table import Entry, Notice
from uno_protocol.tournament import Brief
from uno_tui.club.tournament.seating import SMALLEST_TABLE
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display, HeatState
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.scoreboard import ScoreboardScreen, standings_of
from uno_tui.controller.tournament_terms import TermsEditor
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text import tournament as words
from uno_tui.text.cards import points
from uno_tui.text.language import _, ngettext
from uno_tui.text.lines import Line, sentence
from uno_tui.text.plain import stopped


class TournamentScreens:
    """The controller's part for a tournament. In the hall, Enter does what it asks for next."""

    def __init__(self, context: Context, scoreboard: ScoreboardScreen) -> None:
        self._context, self._scoreboard = context, scoreboard
        self._brief: Brief | None = None
        self._stay = 0
        self.calls_to_hall = False
        """A sign-up has opened while the player was at this table."""

    def hear(self, entry: Entry) -> None:
        if isinstance(entry.what, Notice) and entry.what.news == "tournament_opened":
            self.calls_to_hall = True

    def update(self) -> None:
        situation = self._context.situation
        brief = situation.hall.tournament if situation.hall else None
        if brief != self._brief:
            self._brief = brief
            self._scoreboard.refresh()
        has_moved, self._stay = situation.stay != self._stay, situation.stay
        self.calls_to_hall &= not has_moved
        table = situation.table
        if has_moved and table and table.heat and table.seat is not None:
            self._context.ring()

    def among(self, others: list[Command]) -> list[Command]:
        """The hall's commands, with those for a tournament."""
        context, hall = self._context, self._context.situation.hall
        if hall is None or not (hall.tournament or hall.may_organise):
            return others
        open_menu = partial(context.dialogs.open, self._menu, lambda: self._brief is not None)
        act = open_menu if hall.tournament else partial(self._organise, hall)
        command = partial(Command, enabled=not context.situation.is_moving)
        menu = command(ActionId.TOURNAMENT, "u", act, _("tournament"))
        if (step := self._next_step(hall)) is None:
            return [*others, menu]
        first = command(ActionId.NEXT_STEP, "enter", context.if_meant(step.act), step.label, True)
        others = [each._replace(keys="p", urgent=False) if each.urgent else each for each in others]
        return [first, menu, *others]

    def menu_items(self) -> list[Item]:
        table = self._context.situation.table
        if not (table and table.heat):
            return []
        show = partial(self._scoreboard.open, table.heat.tournament)
        return [Item("tournament", _("Tournament"), show, _("Standings"))]

    def added_to(self, display: Display) -> Display:
        hall, brief = self._context.situation.hall, self._brief
        table = self._context.situation.table
        # A listener would be told the whole table again at each new minute.
        has_clock = display.board and not self._context.is_heard
        if has_clock and table and table.heat and not table.last_round:
            left = words.minutes(table.heat.minutes_left)
            return replace(display, title_parts=(*display.title_parts, left))
        if not (display.hall and hall and brief):
            return display
        shown = replace(display.hall, banner=_banner(brief), heats=_heats(brief))
        standings = display.standings
        if brief.leaders and brief.leaders[0].matches:
            rows = [*dict.fromkeys(filter(None, (*brief.leaders, brief.you)))]
            standings = (standings_of(rows, brief.you, brief.stage == "over"),)
            shown = replace(shown, more_standings=ActionId.TOURNAMENT)
        step = self._next_step(hall)
        is_on_it = self._context.cursor in (None, ActionId.NEXT_STEP)
        has_prompt = step and is_on_it and not self._context.situation.is_moving
        return replace(
            display,
            hall=shown,
            standings=standings,
            prompt=[(step.hint, "strong")] if step and has_prompt else display.prompt,
        )

    def _next_step(self, hall: HallView) -> Item | None:
        """The button that takes Enter, with the prompt as its hint."""
        if (brief := hall.tournament) is None:
            return None
        ask, show = self._context.ask, partial(self._scoreboard.open, brief.id)
        if brief.your_table:
            back = partial(ask, GoTo(brief.your_table))
            return Item("", _("to your match"), back, _("Your match is on. Go back to it?"))
        if brief.may_enter:
            return Item("", _("sign up"), partial(ask, SignUp(True)), _("Play in the tournament?"))
        if brief.stage == "sign_up" and brief.may_run and brief.starts_with is None:
            ask_first = partial(self._context.dialogs.open, self._start_dialog, self._is_signing_up)
            return Item("", _("start"), ask_first, _("Start when everyone has signed up."))
        playing = next((each for each in hall.tables if each.is_of_tournament), None)
        if brief.stage == "play" and playing and brief.is_entered:
            watch = partial(ask, GoTo(playing.id, watch=True))
            return Item("", _("watch"), watch, _("Watch a match while you wait?"))
        if brief.stage == "over":
            result = Item("", _("the result"), show, _("The tournament is over."))
            return result if brief.you and self._scoreboard.result_read != brief.id else None
        waiting = _("You will be taken to your table.")
        return Item("", _("standings"), show, waiting) if brief.is_entered else None

    def _is_signing_up(self) -> bool:
        return self._brief is not None and self._brief.stage == "sign_up"

    def _organise(self, hall: HallView) -> None:
        self._context.dialogs.open(TermsEditor(self._context, hall).dialog)

    def _start_dialog(self) -> Dialog:
        context, entrants = self._context, self._brief.entrants if self._brief else 0
        start = Item("start", _("Start the tournament"), partial(context.ask, BeginTournament()))
        sentences = [stopped(_signed_up(entrants)), _("Latecomers can join at the next match.")]
        if entrants < SMALLEST_TABLE:
            sentences.insert(1, _("Bots make up a table of three."))
        text = " ".join(sentences)
        return choice(_("Tournament"), [start, context.dialogs.cancel()], text=text)

    def _menu(self) -> Dialog:
        hall, brief = self._context.situation.hall, self._brief
        items = [*self._items(hall, brief)] if hall and brief else []
        return choice(_("Tournament"), items, text=words.terms_line(brief.terms) if brief else "")

    def _items(self, hall: HallView, brief: Brief) -> Iterator[Item]:
        context, ask = self._context, self._context.ask
        show = partial(self._scoreboard.open, brief.id)
        yield Item("standings", _("Standings"), show, _("And how they are decided."))
        if brief.may_enter:
            yield Item("enter", _("Sign up"), partial(ask, SignUp(True)))
        if brief.is_entered and brief.stage != "over":
            keeps = _("You keep your points, and can come back.") if brief.heat else ""
            yield Item("withdraw", _("Withdraw"), partial(ask, SignUp(False)), keeps)
        if brief.may_run and brief.stage == "sign_up":
            yield Item("start", _("Start the tournament"), partial(ask, BeginTournament()))
        if brief.may_run:
            off = Item("off", _("Call the tournament off"), partial(ask, CancelTournament()))
            yield context.dialogs.confirmed(off, _("Its matches stop, and nobody wins it."))
        if hall.may_organise:
            yield Item("new", _("A new tournament"), partial(self._organise, hall))


def _signed_up(entrants: int) -> str:
    return _("Signed up: {count}", count=entrants)


def _banner(brief: Brief) -> tuple[Line, Line]:
    """How far the tournament is, and where the player stands in it or else what it is."""
    return _heading(brief), _own_line(brief) or [(words.terms_line(brief.terms), "dim")]


def _heading(brief: Brief) -> Line:
    title, matches = (_("Tournament"), "accent"), brief.terms.matches
    if brief.stage == "over":
        name = [(brief.leaders[0].name, "accent")]
        return sentence("{name} wins the tournament", "strong", name=name)
    if brief.stage == "sign_up":
        count = _signed_up(brief.entrants) + (f"/{brief.starts_with}" if brief.starts_with else "")
        return [title, (f" · {count}", "strong")]
    if brief.stage == "break":
        heat, state = words.heat_name(brief.heat + 1, matches), _("in a moment")
    else:
        heat = words.heat_name(brief.heat, matches)
        state = ngettext("{n} table playing", "{n} tables playing", brief.playing)
    return [title, (f" · {heat}", "strong"), (" · ", "dim"), (state, "text")]


def _heats(brief: Brief) -> tuple[HeatState, ...]:
    if brief.stage == "over":
        return ()
    now = brief.heat + (brief.stage == "break")
    numbers = range(1, brief.terms.matches + 2)
    return tuple("done" if each < now else "now" if each == now else "ahead" for each in numbers)


def _own_line(brief: Brief) -> Line:
    if (you := brief.you) and you.matches:
        place, scored = str(you.place), points(you.points)
        return sentence("You are in place {place}, with {points}.", place=place, points=scored)
    if not brief.is_entered:
        return []
    if brief.stage == "play" and not brief.your_table:
        return sentence("You play from the next match on.", "good")
    return sentence("You are signed up.", "good")
