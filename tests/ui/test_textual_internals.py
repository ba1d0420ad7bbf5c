"""The private parts of Textual that we use still do what we need."""

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate
from textual.app import App
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Static

from uno_tui.ui.textual_internals import AppWithInternals, TrimmedUpdate


class Letters(AppWithInternals):
    def compose(self):
        yield Static("abcdefghij")


async def test_a_partial_update_holds_only_the_cells_that_changed(monkeypatch):
    frames = []
    async with (app := Letters()).run_test() as pilot:
        await pilot.pause()
        monkeypatch.setattr(App, "_display", lambda app, screen, frame: frames.append(frame))
        app.query_one(Static).refresh(Region(4, 0, 3, 1))
        await pilot.pause()
    (update,) = [frame for frame in frames if isinstance(frame, ChopsUpdate)]
    written = update.render_segments(app.console)
    assert "\x1b[1;5H" in written and "efg" in written and "d" not in written and "h" not in written


async def test_the_exception_that_ends_an_app_is_kept():
    fault = ZeroDivisionError()

    class Faulty(AppWithInternals):
        def on_mount(self):
            raise fault

    await (app := Faulty()).run_async(headless=True)
    assert app.crash is fault


def test_a_partial_update_cuts_stretches_by_cells_and_keeps_their_styles():
    bold = Style(bold=True)
    row = Strip([Segment("a漢b"), Segment("c字de", bold), Segment("f")])
    update = TrimmedUpdate([{0: row}], [(0, 1, 7), (0, 8, 10)], [[10]])
    assert update.render_segments(Console()) == (
        "\x1b[1;2H漢b\x1b[1mc字\x1b[0m" + "\x1b[1;9H\x1b[1me\x1b[0mf"
    )


def test_a_partial_update_never_cuts_a_wide_character_in_half():
    """The edges come from whatever changed, which may be a card that flies under the prompt."""
    row = Strip([Segment("a你摸到b"), Segment("粉c")])
    for left, right, written in [
        (2, 6, "2H你摸到"),
        (4, 5, "4H摸"),
        (7, 9, "8Hb粉"),
        (9, 11, "9H粉c"),
    ]:
        update = TrimmedUpdate([{0: row}], [(0, left, right)], [[11]])
        assert update.render_segments(Console()) == f"\x1b[1;{written}"
