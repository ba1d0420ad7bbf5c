"""`--page`: writing the static page into a folder."""

from pathlib import Path

from uno_protocol.problem import Problem
from uno_tui.cli.output import say
from uno_tui.storage.text_files import saving
from uno_tui.text.one_link import page_written
from uno_tui.web.single_file import MARK, static_page


def write_page(folder: Path) -> None:
    """Replace an earlier page of ours, and never a site's own index.html."""
    path = folder / "index.html"
    with saving(path):
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists() and MARK.encode() not in path.read_bytes():
            raise Problem("not_our_page", path=path)
        # A server must never find half a page.
        draft = path.with_suffix(".new")
        draft.write_bytes(static_page().encode())
        draft.replace(path)
    say(page_written(path))
