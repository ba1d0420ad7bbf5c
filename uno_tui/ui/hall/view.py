"""The hall between its bars: the tables and the chat, and beside them the people and standings."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from uno_tui.controller.display import ActionId, Display, Hall, PersonRow
from uno_tui.controller.intents import Do, PointAtTable
from uno_tui.dialogs.questions import Standings
from uno_tui.text.language import list_comma
from uno_tui.text.layout import centred, cut, width_of, wrap_all
from uno_tui.text.lines import Line
from uno_tui.ui.hall.tables import paint_tables
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.podium import podium
from uno_tui.ui.widgets.stages import StageView, set_title
from uno_tui.ui.widgets.steady import RecentSpots
from uno_tui.ui.widgets.text import Text

_ROWS_FOR_A_PODIUM, _ROWS_FOR_TABLES = 24, 8
_HEAT_ROLES = {"done": "good", "now": "chosen", "ahead": "dim"}


class Tables(Text):
    """The tables, each of which can be clicked once it has been in its place for a moment."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__("tables")
        self.across = 1
        self._clock = clock
        self._spots = RecentSpots()

    def show_hall(self, hall: Hall, ascii: bool) -> None:
        def rows(width: int) -> list[Line]:
            canvas = Canvas(width, self.outer_size.height - self.styles.gutter.height, ascii)
            self.across = paint_tables(canvas, hall, self.app.theme != "plain")
            self._spots.add(canvas.spots, self._clock())
            return [canvas.row(y) for y in range(canvas.height)]

        self.show(rows)

    def on_click(self, event: events.Click) -> None:
        point = event.offset - self.styles.gutter.top_left
        if event.button == 1 and (intent := self._spots.aimed_at(point, self._clock())):
            self.post_message(Intended(intent))

    def on_mouse_scroll_up(self) -> None:
        self.app.simulate_key("up")

    def on_mouse_scroll_down(self) -> None:
        self.app.simulate_key("down")


class Panel(Text):
    """The beginning of a list. A click opens all of it."""

    def __init__(self, id: str, action: ActionId) -> None:
        super().__init__(id)
        self.opens = action

    def on_click(self) -> None:
        self.post_message(Intended(Do(self.opens)))


class HallView(StageView):
    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self._banner, self._tables = Text("banner"), Tables(clock)
        self._people = Panel("present", ActionId.PEOPLE)
        self._standings = Panel("leaders", ActionId.CLUB)
        self._hall: Hall | None = None

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Container(
            Container(self._tables, self.log_panel, id="floor"),
            Container(self._people, self._standings, id="side"),
            id="hall",
        )
        yield self.prompt

    def show(self, display: Display, log_title: str) -> None:
        super().show(display, log_title)
        if (hall := display.hall) is None:
            return
        self._hall = hall
        self._banner.display = bool(hall.banner)
        self._banner.show(partial(self._banner_rows, hall, display.standings))
        set_title(self._tables, hall.tables_title)
        self._tables.show_hall(hall, display.is_ascii)
        set_title(self._people, hall.people_title)
        self._people.show(lambda width: _people(hall, width, self._people.size.height))
        self._standings.display = bool(display.standings)
        self._standings.opens = hall.more_standings
        for standings in display.standings[:1]:
            set_title(self._standings, standings.title)
            self._standings.show(partial(_leaders, standings))

    def _banner_rows(self, hall: Hall, standings: Sequence[Standings], width: int) -> list[Line]:
        """Under the podium of a tournament that is over, if the tables can spare the rows."""
        final = next((each for each in standings if each.has_podium), None)
        needed = _ROWS_FOR_A_PODIUM + _ROWS_FOR_TABLES * bool(hall.tables)
        if final is None or self.app.size.height < needed:
            return _banner(hall, width)
        words = (centred(each, width) for each in wrap_all(hall.banner, width))
        return [*podium([name for name, *_figures in final.rows], width), *words]

    def table_in_next_row(self, way: int) -> PointAtTable | None:
        """Where up or down leads among tables that stand in several rows."""
        tables, across = self._hall.tables if self._hall else (), self._tables.across
        place = next((place for place, each in enumerate(tables) if each.focused), None)
        if place is None or not 0 <= place // across + way <= (len(tables) - 1) // across:
            return None
        return PointAtTable(tables[min(place + way * across, len(tables) - 1)].id)


def _banner(hall: Hall, width: int) -> list[Line]:
    """With the track of a tournament's heats beside the first row that has room for it."""
    rows, track = wrap_all(hall.banner, width), _track(hall)
    for place, row in enumerate(rows):
        if track and width_of(row) + 2 + width_of(track) <= width:
            return [*rows[:place], _apart(row, track, width), *rows[place + 1 :]]
    return rows


def _track(hall: Hall) -> Line:
    track: Line = []
    for number, state in enumerate(hall.heats, 1):
        sign = "★" if number == len(hall.heats) else "✓" if state == "done" else str(number)
        track.append(("──", "line") if state == "ahead" else ("━━", "accent"))
        track.append((f" {sign} ", _HEAT_ROLES[state]))
    return track[1:]


def _people(hall: Hall, width: int, height: int) -> list[Line]:
    """A row for each, or in a single row the names alone."""
    if height <= 1:
        names = list_comma().join(each.name for each in hall.people)
        return [[(f" {hall.people_title}", "text"), (f" · {names}", "dim")]]
    is_whole = len(hall.people) + hall.unlisted <= height
    shown = hall.people if is_whole else hall.people[: height - 1]
    rest = [(f"+{len(hall.people) + hall.unlisted - len(shown)}", "dim")]
    return [*(_person(each, width) for each in shown), *[rest] * (not is_whole)]


def _person(person: PersonRow, width: int) -> Line:
    name = [("● ", "line" if person.number else "good"), (person.name, person.role)]
    notes = [(person.notes, "dim")]
    if width_of([*name, *notes]) >= width:
        notes = [(str(person.number or ""), "dim")]
    return _apart(name, notes, width)


def _leaders(standings: Standings, width: int) -> list[Line]:
    places = standings.places or range(1, len(standings.rows) + 1)
    digits, lines = len(str(max(places, default=0))), []
    for row, (name, figure, *_rest) in enumerate(standings.rows):
        role = "accent" if row == standings.own_row else "text"
        left = [(f"{places[row]:>{digits}} ", "dim"), (name, role)]
        lines.append(_apart(left, [(figure, "strong")], width))
    return lines


def _apart(left: Line, right: Line, width: int) -> Line:
    left = cut(left, width - width_of(right) - 1)
    return [*left, (" " * (width - width_of(left) - width_of(right)), "text"), *right]
