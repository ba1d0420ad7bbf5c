"""What a member sees of their club: the standings, their rating, and the latest matches."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from uno_protocol.club_queries import (
    ClubStanding,
    MemberList,
    Overview,
    OverviewQuery,
    OwnRating,
    PastMatch,
    PersonalQuery,
    RatingQuery,
    ReplayQuery,
    ReplayText,
    ShownRating,
)
from uno_protocol.hall import HallView
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.requests import OperatorsRequest
from uno_protocol.table import Entry, Notice, under_way
from uno_protocol.text import plain_name
from uno_tui.client.client import NewEntry, RequestAnswered
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.controller.club_members import MembersScreens
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.devices import DeviceScreens
from uno_tui.controller.display import ActionId, Display
from uno_tui.controller.scoreboard import ScoreboardScreen
from uno_tui.dialogs.questions import Graph, Reading, Standings
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.replay.format import parse_replay
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.text.dates import when
from uno_tui.text.language import _, listed, ngettext
from uno_tui.text.lines import Line, Paragraph, dotted, sentence
from uno_tui.text.ratings import guess_note, rating_aloud, rating_text
from uno_tui.text.rules import preset_title

LEADERS = 5
LEADERS_LAST_S = 60.0
"""How long the standings in the hall may be shown before they are asked for again."""
LEADERS_A_SECOND = 10
"""When a match ends they are asked for sooner, by all who are present together at this rate."""


class ClubScreens:
    """The controller's part for a club. It needs no table, and fetches what it shows on request."""

    def __init__(self, context: Context, watch: Callable[[MatchRecord], None]) -> None:
        self._context, self._watch = context, watch
        self._members = MembersScreens(context)
        self._devices = DeviceScreens(context)
        self.scoreboard = ScoreboardScreen(context)
        self._overview: Overview | None = None
        self._has_no_answer = False
        self._leaders_asked: tuple[int, float, set[int]] | None = None
        """In which stay the hall's standings were last asked for, when, and which tables played."""
        self._rating: OwnRating | None = None
        self._rating_query: RatingQuery | None = None
        self._awaits_replay: int | None = None
        """The id of the question in which a match was chosen. Leaving it gives the replay up."""

    def commands(self) -> list[Command]:
        """The button, wherever there are no cards to look at."""
        situation = self._context.situation
        if not situation.club or (situation.table and situation.table.stage != "lobby"):
            return []
        return [Command(ActionId.CLUB, "n", self.open, _("the club"))]

    def menu_items(self) -> list[Item]:
        if not (name := self._context.situation.club):
            return []
        return [Item("club", _("The club"), self.open, name), self._devices.menu_item()]

    def open(self) -> None:
        self._has_no_answer = False
        self._context.ask(OverviewQuery())
        self._context.dialogs.open(self._club_dialog)

    def update(self) -> None:
        """Between matches, ask what the last one did to this player's rating."""
        situation, table, query = self._context.situation, self._context.situation.table, None
        if situation.club and not self._is_in_match:
            query = RatingQuery(table.match.id if table and table.match else b"")
        if situation.hall:
            self._keep_leaders_fresh(situation.hall)
        if query != self._rating_query:
            self._rating_query, self._rating = query, None
            if query:
                self._context.ask(query)

    def hear(self, event: GuestEvent) -> None:
        dialogs = self._context.dialogs
        self.scoreboard.hear(event)
        match event:
            case ClubAnswered(OverviewQuery(), answer):
                self._has_no_answer = not isinstance(answer, Overview)
                self._overview = answer if isinstance(answer, Overview) else self._overview
            case ClubAnswered(RatingQuery() as query, answer) if query == self._rating_query:
                self._rating = answer if isinstance(answer, OwnRating) else None
            case ClubAnswered(ReplayQuery(), answer) if dialogs.is_showing(self._awaits_replay):
                self._show_replay(answer.text if isinstance(answer, ReplayText) else None)
            case ClubAnswered(PersonalQuery(), answer):
                self._devices.answered(answer)
            case ClubAnswered(answer=MemberList() as answer):
                self._members.rows = answer.members
            case RequestAnswered(OperatorsRequest(), refusal):
                self._members.answered(refusal)
                self._context.ask(OverviewQuery())
            case NewEntry(Entry(what=Notice("members_joined"))) if self._rating_query:
                self._context.ask(self._rating_query)

    def added_to(self, display: Display) -> Display:
        """The hall, a lobby or a result, with the club's name and this player's rating."""
        name = self._context.situation.club
        if display.replay or display.stage not in ("hall", "lobby", "over"):
            return display
        if not name:
            return replace(display, note=display.note or self._rating_line())
        if display.hall:
            display = replace(display, standings=self._leaders())
        title, note = (name, *display.title_parts), display.note or self._rating_line()
        return replace(display, club=name, title_parts=title, note=note)

    def _keep_leaders_fresh(self, hall: HallView) -> None:
        stay, now = self._context.situation.stay, self._context.now
        playing = {each.id for each in hall.tables if each.stage == "play"}
        asked_in, asked_at, played = self._leaders_asked or (None, now, playing)
        lasts = hall.people_count / LEADERS_A_SECOND if played - playing else LEADERS_LAST_S
        if asked_in == stay and now < asked_at + lasts:
            self._leaders_asked = stay, asked_at, played | playing
        else:
            self._leaders_asked = stay, now, playing
            self._context.ask(OverviewQuery())

    def _leaders(self) -> tuple[Standings, ...]:
        """The best few, and this player wherever they stand."""
        lines = self._overview.standings if self._overview else ()
        shown = [each for row, each in enumerate(lines) if row < LEADERS or each.is_you]
        return (self._standings(_("Standings"), shown),) if shown else ()

    @property
    def _is_in_match(self) -> bool:
        table = self._context.situation.table
        return table is not None and under_way(table.stage)

    def _figure(self, rating: ShownRating) -> str:
        worded = rating_aloud if self._context.is_heard else rating_text
        return worded(rating.points, rating.is_guess)

    def _guess_note(self, ratings: Iterable[ShownRating]) -> tuple[Paragraph, ...]:
        is_needed = any(each.is_guess for each in ratings) and not self._context.is_heard
        return (Paragraph([(guess_note(), "dim")]),) if is_needed else ()

    def _rating_line(self) -> Line:
        situation = self._context.situation
        if (own := self._rating if situation.club else situation.rating_alone) is None:
            return []
        rating = [(self._figure(own.rating), "strong")]
        if own.change is None:
            return sentence("Your rating: {rating}", "dim", rating=rating)
        change = [(f"{own.change:+}", "good" if own.change >= 0 else "bad")]
        return sentence("Your rating: {rating} ({change})", "dim", rating=rating, change=change)

    def _club_dialog(self) -> Dialog:
        name, overview = self._context.situation.club or "", self._overview
        error = _("The club's records cannot be read just now.") if self._has_no_answer else ""
        if overview is None:
            return choice(name, [], text="" if error else _("Asking the host…"), error=error)

        def item(id: str, label: str, build: Callable[[], Dialog], hint: str) -> Item:
            return Item(id, label, partial(self._context.dialogs.open, build), hint)

        items = []
        if overview.standings:
            best = listed(_named(each.name) for each in overview.standings[:3])
            items.append(item("standings", _("Standings"), self._standings_dialog, best))
        if own := self._own_rating:
            hint = self._figure(own)
            items.append(item("own", _("Your rating and rivals"), self._own_dialog, hint))
        if overview.matches:
            hint = _outcome(overview.matches[0])
            items.append(item("matches", _("Recent matches"), self._matches_dialog, hint))
        if overview.tournaments:
            hint = _won(overview.tournaments[0].winner)
            items.append(item("tournaments", _("Tournaments"), self._tournaments_dialog, hint))
        text = "" if items else _("No match has been played here yet.")
        if overview.is_operator:
            hint = _("Remove, readmit or join members.")
            items.append(Item("members", _("Members"), self._members.open, hint))
        return choice(name, items, text=text, error=error, stays_open=True)

    @property
    def _known(self) -> Overview:
        assert self._overview is not None
        return self._overview

    @property
    def _own_rating(self) -> ShownRating | None:
        return next((each.rating for each in self._known.standings if each.is_you), None)

    def _standings(self, title: str, lines: Sequence[ClubStanding]) -> Standings:
        return Standings(
            title,
            (_("Rating"), _("Wins")),
            tuple(
                (_named(each.name), self._figure(each.rating), f"{each.wins}/{each.matches}")
                for each in lines
            ),
            places=tuple(each.place for each in lines),
            own_row=next((row for row, each in enumerate(lines) if each.is_you), None),
        )

    def _standings_dialog(self) -> Dialog:
        lines = self._known.standings
        standings = self._standings(_("Players"), lines)
        note = self._guess_note(each.rating for each in lines)
        return Dialog(Reading(title=_("Standings"), standings=standings, paragraphs=note))

    def _own_dialog(self) -> Dialog:
        course, own = self._known.ratings, self._own_rating
        rows = tuple(
            (_named(each.name), str(each.ahead), str(each.behind)) for each in self._known.rivals
        )
        rivals = Standings(_("You against"), (_("Ahead"), _("Behind")), rows)
        reading = Reading(
            title=_("Your rating: {rating}", rating=self._figure(own)) if own else _("Rating"),
            graph=_graph(course) if len(course) > 1 else None,
            standings=rivals if rows else None,
            paragraphs=self._guess_note([own] if own else []),
        )
        return Dialog(reading)

    def _matches_dialog(self) -> Dialog:
        items = [
            Item(
                each.match.hex(),
                f"{when(each.started)} · {preset_title(each.preset)}",
                partial(self._fetch_replay, each.match),
                dotted(_outcome(each), listed(map(_named, each.others))),
            )
            for each in self._known.matches
        ]
        text = _("Choose one to watch its replay.")
        if self._is_in_match:
            text = _("Replays can be watched between matches.")
        return choice(_("Recent matches"), items, text=text, stays_open=True)

    def _tournaments_dialog(self) -> Dialog:
        items = [
            Item(
                str(each.id),
                f"{when(each.opened)} · {ngettext('{n} player', '{n} players', each.entrants)}",
                partial(self.scoreboard.open, each.id),
                _won(each.winner),
            )
            for each in self._known.tournaments
        ]
        return choice(_("Tournaments"), items, stays_open=True)

    def _fetch_replay(self, match: bytes) -> None:
        if self._is_in_match:
            return
        self._context.ask(ReplayQuery(match))
        waiting = partial(choice, _("Recent matches"), [], text=_("Asking the host…"))
        self._awaits_replay = self._context.dialogs.open(waiting, lambda: not self._is_in_match)

    def _show_replay(self, text: str | None) -> None:
        dialogs = self._context.dialogs
        dialogs.back()
        try:
            record = parse_replay(text or "", "")
        except Problem:
            dialogs.fail(Problem("no_club_replay"))
        else:
            dialogs.close_all()
            self._watch(record)


def _named(name: str) -> str:
    return plain_name(name) or "?"


def _won(name: str) -> str:
    return _("{name} wins the tournament", name=_named(name))


def _outcome(past: PastMatch) -> str:
    names = listed(map(_named, past.winners))
    won = ngettext("{names} won", "{names} won", len(past.winners), names=names)
    return won if past.rated else _("{outcome} (unrated)", outcome=won)


def _graph(course: tuple[int, ...]) -> Graph:
    caption = ngettext(
        "From {first} to {last} in {n} match",
        "From {first} to {last} in {n} matches",
        len(course) - 1,
        first=course[0],
        last=course[-1],
    )
    return Graph(course, caption)
