"""The folders in which settings and data are kept."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Literal

import platformdirs

_APP = "uno-tui"


def config_folder() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False)


def data_folder(part: Literal["", "tables", "clubs", "seats", "replays", "door"] = "") -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False) / part


def make_private(folder: Path) -> None:
    """Create a folder, and any that are missing above it, for this account's eyes alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def club_folders() -> list[Path]:
    """The folder of each club, the last changed first. One that is being made is hidden."""
    return [
        path for path in files_in(data_folder("clubs"), "") if path.name[0] != "." and path.is_dir()
    ]


def table_files(suffix: str) -> list[Path]:
    """The files of this kind of all hosted tables, with each club's first, the newest first."""
    of_clubs = (folder.glob(f"table{suffix}") for folder in club_folders())
    return _newest_first(chain(data_folder("tables").glob(f"*{suffix}"), *of_clubs))


def files_in(folder: Path, suffix: str) -> list[Path]:
    """The files with this suffix, the newest first. A missing or unreadable folder has none."""
    return _newest_first(folder.glob(f"*{suffix}"))


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    dated = []
    with suppress(OSError):
        for path in paths:
            # A broken link, or a file that another process has just deleted, hides no others.
            with suppress(OSError):
                dated.append((_written_at(path), path))
    return [path for _, path in sorted(dated, reverse=True)]


def _written_at(path: Path) -> float:
    """When a file last changed. An open database changes in the `-wal` file beside it."""
    with suppress(OSError):
        if (log := path.with_name(path.name + "-wal").stat()).st_size:
            return log.st_mtime
    return path.stat().st_mtime
