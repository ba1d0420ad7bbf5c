"""The widget that shows the table, and sends the terminal only the cells that changed.

With forty cards, a widget for each made an update take 86 ms.
"""

import re
from collections.abc import Callable, Iterator
from operator import ne, or_

from msgspec.structs import replace
from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer

from uno_tui.controller.display import Board
from uno_tui.controller.effects import CardsDrawn, CardsPlayed, Moment
from uno_tui.text.lines import Line
from uno_tui.ui.table.animation import Flights
from uno_tui.ui.table.banner import Banners
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.hand import paint_hand
from uno_tui.ui.table.layout import TableLayout, table_layout
from uno_tui.ui.table.piles import paint_piles
from uno_tui.ui.table.plates import paint_ring
from uno_tui.ui.table.seats import paint_columns, paint_list
from uno_tui.ui.table.surface import paint_patch, paint_table
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.steady import RecentSpots
from uno_tui.ui.widgets.text import LineWidget, strip_of

_FRAME_S = 1 / 30
_STRETCH = re.compile(rb"\x01+(?:\x00{1,20}\x01+)*")
"""Cells that changed, with the gaps that cost less to write again than to jump over."""


class TableCanvas(LineWidget):
    class Resized(Message):
        """The table has a new size, so what lies over it has to move."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self.cards_across = 1
        """How many cards of the hand lie in a row."""
        self._clock = clock
        self._board: Board | None = None
        self._ascii, self._titles = False, ("", "")
        self._canvas = self._backdrop = Canvas(0, 0)
        self._spots = RecentSpots()
        self._theme = ""
        self._backdrop_shows: object = None
        self._flights, self._banners = Flights(), Banners()
        self._frame: Timer | None = None

    def show(self, board: Board, ascii: bool, titles: tuple[str, str]) -> None:
        """Draw a board.

        `titles` are those of the log and the talk. The second is empty until someone talks.
        """
        if (board, ascii, titles) != (self._board, self._ascii, self._titles):
            self._board, self._ascii, self._titles = board, ascii, titles
            self._redraw()

    @property
    def table_layout(self) -> TableLayout | None:
        if not (self._board and self.outer_size):
            return None
        seats, two_sided = len(self._board.seats), bool(self._board.side_name)
        return table_layout(self.outer_size.region, seats, two_sided, bool(self._titles[1]))

    def animate_effect(self, effect: CardsPlayed | CardsDrawn | Moment) -> None:
        if isinstance(effect, Moment):
            self._banners.add(effect, self._clock())
        else:
            self._flights.add(effect, self._clock())
        self._frame = self._frame or self.set_interval(_FRAME_S, self._next_frame)

    def _next_frame(self) -> None:
        self._redraw()
        is_moving = self._flights.flying or self._banners.waiting
        if self._frame and not (is_moving and self.outer_size):
            self._frame.stop()
            self._frame = None

    def _redraw(self) -> None:
        old, self._canvas = self._canvas, self._paint()
        if old.whole != self._canvas.whole:
            self.strips.clear()
            self.refresh()
        elif changed := list(_changes(old, self._canvas)):
            for region in changed:
                self.strips.pop(region.y, None)
            self.refresh(*changed)

    def _paint(self) -> Canvas:
        self._theme = self.app.theme
        size, board, layout = self.outer_size, self._board, self.table_layout
        if not (board and layout):
            return Canvas(*size)
        # A move of the cursor changes the hand alone, and the rest is then copied.
        looks = size, self._ascii, self._theme, self._titles
        without_hand = looks, replace(board, hand=(), cursor=None)
        if without_hand != self._backdrop_shows:
            self._backdrop_shows, self._backdrop = without_hand, Canvas(*size, ascii=self._ascii)
            self._paint_backdrop(self._backdrop, layout, board)
        canvas = self._backdrop.copy()
        self.cards_across = paint_hand(canvas, layout.hand, board)
        hand = Offset(*map(int, layout.hand.center))
        places = zip(board.seats, self._seats, strict=True)
        holders = [hand if seat.is_you else place for seat, place in places]
        now = self._clock()
        self._spots.add(canvas.spots, now)
        self._flights.paint(canvas, holders, self._piles, now)
        self._banners.paint(canvas, layout.banner, now)
        return canvas

    def _paint_backdrop(self, canvas: Canvas, layout: TableLayout, board: Board) -> None:
        if layout.ring:
            paint_table(canvas, layout.ring.surface, board, self._theme != "plain")
            self._seats = paint_ring(canvas, layout.ring, board)
        else:
            paint_patch(canvas, layout.piles, board)
            paint_seats = paint_columns if layout.is_narrow else paint_list
            self._seats = paint_seats(canvas, layout.seats, board)
        self._piles = paint_piles(canvas, layout.piles, board)
        if not layout.is_narrow:
            for area, title in zip((layout.log, layout.talk), self._titles, strict=True):
                canvas.box(area, title)

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def render_lines(self, crop: Region) -> list[Strip]:
        if (self._canvas.whole.size, self._theme) != (self.outer_size, self.app.theme):
            self._canvas, self.strips = self._paint(), {}
        return super().render_lines(crop)

    def line_at(self, y: int) -> Line:
        return self._canvas.row(y) if y < self._canvas.height else []

    def _strip(self, y: int, width: int, theme: str) -> Strip:
        """A row of the canvas, which needs no measuring."""
        if width == self._canvas.width and y < self._canvas.height:
            return strip_of(self._canvas.row(y), theme, width)
        return super()._strip(y, width, theme)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (intent := self._spots.aimed_at(event.offset, self._clock())):
            self.post_message(Intended(intent))

    def on_mouse_scroll_up(self) -> None:
        self.app.simulate_key("left")

    def on_mouse_scroll_down(self) -> None:
        self.app.simulate_key("right")


def _changes(old: Canvas, new: Canvas) -> Iterator[Region]:
    for y in range(new.height):
        cells, roles, old_cells, old_roles = new.cells[y], new.roles[y], old.cells[y], old.roles[y]
        if cells == old_cells and roles == old_roles:
            continue
        if y in new.wide_rows or y in old.wide_rows:
            yield Region(0, y, new.width, 1)  # A wide character is sent whole or not at all.
            continue
        differences = map(ne, roles, old_roles)
        if cells != old_cells:
            differences = map(or_, differences, map(ne, cells, old_cells))
        for stretch in _STRETCH.finditer(bytes(differences)):
            yield Region(stretch.start(), y, len(stretch[0]), 1)
