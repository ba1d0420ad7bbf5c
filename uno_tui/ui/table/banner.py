"""The banners of a round's moments. They show one after another, and nothing waits for them."""

from collections import deque

from textual.geometry import Region

from uno_tui.controller.effects import Moment
from uno_tui.text.layout import width_of, wrap
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.letters import large

BANNER_S = 1.2
BANNER_ROWS = 4
_UNROLLING_S = 0.12
_MOST_WAITING = 3

# A card's colour, and a sign to go before the words. With no sign, the words themselves are large.
_LOOKS = {
    "uno": ("Y", "UNO!"),
    "catch": ("R", "!!!"),
    "challenge": ("B", "?!"),
    "stack": ("O", ""),
    "flip": ("V", "◐"),
    "swap": ("G", "↔"),
    "knock_out": ("R", "KO"),
    "win": ("Y", "★"),
}


class Banners:
    def __init__(self) -> None:
        self.waiting: deque[Moment] = deque(maxlen=_MOST_WAITING)
        """The first is the one that shows."""
        self._since = 0.0

    def add(self, moment: Moment, now: float) -> None:
        """Queue a moment. It takes the place of one of its kind, as when a stack grows again."""
        if self.waiting and self.waiting[-1].kind == moment.kind:
            self.waiting.pop()
        if not self.waiting:
            self._since = now
        self.waiting.append(moment)

    def paint(self, canvas: Canvas, area: Region, now: float) -> None:
        """Draw the banner that is due, and forget those that have had their time."""
        while self.waiting and now >= self._since + BANNER_S:
            self.waiting.popleft()
            self._since += BANNER_S
        if not self.waiting:
            return
        whole = Canvas(*area.size, ascii=canvas.ascii)
        top = _paint_banner(whole, self.waiting[0])
        unrolled = min(1, 0.4 + 0.6 * (now - self._since) / _UNROLLING_S)
        hidden = round(area.width * (1 - unrolled) / 2)
        canvas.paste(whole, area.offset, whole.whole.shrink((top, hidden, 0, hidden)))


def _paint_banner(canvas: Canvas, moment: Moment) -> int:
    """Draw along the bottom of the canvas. Returns the first row that is used."""
    colour, sign = _LOOKS[moment.kind]
    role, (width, height) = f"card.{colour}", canvas.whole.size
    canvas.fill(canvas.whole, role)
    letters = large(sign or moment.text, width - 4, height - 1, canvas.ascii)
    if not letters:
        canvas.centred(canvas.whole, height - min(2, height), [(f"★ {moment.text} ★", role)])
        return max(0, height - 3)
    words = wrap([(moment.text, role)], width - len(letters[0]) - 7)[:3] if sign else []
    beside = max((3 + width_of(row) for row in words), default=0)
    x = (width - len(letters[0]) - beside) // 2
    canvas.put(0, 0, "▄" * width, f"edge.{colour}")
    for y, row in enumerate(letters, 1):
        canvas.put(x, y, row, role)
    for y, line in enumerate(words, 2 - len(words) // 2):
        canvas.line(x + len(letters[0]) + 3, y, line)
    return 0
