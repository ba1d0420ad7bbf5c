"""What all screens share: a page paints a canvas, and lists what its keys do now."""

from typing import TYPE_CHECKING, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen

from uno_tui.ui.keys import Key, name_of
from uno_tui.ui.palettes import styles
from uno_tui.ui.widgets.board import Board
from uno_tui.ui.widgets.canvas import Act, Canvas

if TYPE_CHECKING:
    from uno_tui.ui.app import UnoApp

Result = TypeVar("Result")


class Page(Screen[Result | None], inherit_bindings=False):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.board = Board(self._painted, lambda: styles(self.uno.look))
        self.done = False

    @property
    def uno(self) -> "UnoApp":
        return cast("UnoApp", self.app)

    def paint(self, canvas: Canvas) -> None:
        """Draw the whole page as it is now."""

    def keys(self) -> list[Key]:
        return []

    def leave(self) -> None:
        """What Ctrl+C and Ctrl+Q do."""
        self.finish(None)

    def uncovered(self) -> None:
        """The page that lay over this one has just closed."""

    def is_typing(self) -> bool:
        return False

    def perform(self, act: Act | None) -> None:
        """Every key and click comes through here, with None if it means nothing."""
        if act:
            act()

    def compose(self) -> ComposeResult:
        yield self.board

    def redraw(self) -> None:
        if self.is_attached and not self.done:
            self.board.redraw()

    def restyle(self) -> None:
        self.redraw()
        self.board.redraw(whole=True)

    def finish(self, result: Result | None) -> None:
        """Close this page, and any dialogs that lie over it."""
        if not self.done and self in self.app.screen_stack:
            self.done = True
            for page in reversed(self.app.screen_stack[self.app.screen_stack.index(self) + 1 :]):
                cast(Page[object], page).finish(None)
            self.dismiss(result)
            if isinstance(below := self.app.screen, Page):
                below.uncovered()

    def press(self, event: events.Key) -> bool:
        """False if the key is for the text box."""
        name = name_of(event)
        if name in ("ctrl+c", "ctrl+q"):
            self.leave()
        elif self.is_typing() and name not in ("escape", "tab"):
            return False
        else:
            self._perform_key(name)
        self.redraw()
        return True

    def _perform_key(self, name: str) -> None:
        self.perform(next((key.act for key in self.keys() if name in key.keys.split()), None))

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and not self.done and self.is_active:
            place = event.screen_offset - self.board.region.offset
            spots = reversed(self.board.canvas.spots)
            self.perform(next((act for area, act in spots if area.contains_point(place)), None))
            self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self._perform_key("up")
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self._perform_key("down")
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def _painted(self, size: Size) -> Canvas:
        canvas = Canvas(*size, ascii=self.uno.settings.ascii)
        self.paint(canvas)
        return canvas
