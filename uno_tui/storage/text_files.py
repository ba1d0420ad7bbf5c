"""Text files as people save and type them, and writing one whole or not at all."""

import io
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from uno_protocol.problem import BadInput, Problem
from uno_tui.storage.folders import make_private

_KEY_VALUE = re.compile(
    r"""(?P<key>[^=#]+)=\s*(?:
        "(?P<escaped>(?:[^"\\]|\\.)*)"
      | ['“„«‘](?P<quoted>[^'“”»’]*)['“”»’]
      | (?P<bare>[^\s#"'][^#]*)
    )\s*(?:[,;]\s*)?(?P<comment>\#.*)?""",
    re.VERBOSE,
)


def read_text(path: Path, limit_bytes: int) -> str:
    """Read a file in any Unicode encoding and line ending. Other bytes become U+FFFD."""
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except FileNotFoundError:
        raise BadInput("no_such_file", path=path) from None
    except OSError as error:
        raise BadInput("unreadable_file", path=path, detail=error.strerror) from None
    if len(data) > limit_bytes:
        size = f"{limit_bytes >> 20} MiB" if limit_bytes >> 20 else f"{limit_bytes >> 10} KiB"
        raise BadInput("file_too_large", path=path, limit=size)
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()
    return text.strip("\ufeff\x1a")  # A second byte order mark, or the end-of-file sign of DOS.


class KeyValueLine(NamedTuple):
    key: str
    value: str
    comment: str


def parse_line(line: str) -> KeyValueLine | None:
    """A `key = value` line, or None for one that is blank or a comment. Raises BadInput.

    Flat TOML reads as TOML does, and so do the slips that TOML would refuse: `True`, a bare word,
    curly quotes, a comma at the end, and the code fence of a chat message.
    """
    line = line.strip()
    if not line or line.startswith(("#", "```")):
        return None
    if not (pair := _KEY_VALUE.fullmatch(line)):
        raise BadInput("not_key_value")
    value = (pair["quoted"] or (pair["bare"] or "").rstrip().rstrip(",;")).strip()
    if pair["escaped"]:
        try:
            value = tomllib.loads(f'text = "{pair["escaped"]}"')["text"]
        except tomllib.TOMLDecodeError:
            raise BadInput("not_key_value") from None
    return KeyValueLine(pair["key"].strip(), value, pair["comment"] or "")


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only this account can read."""
    path = path.resolve()  # A link, as dotfile keepers make them, stays a link.
    make_private(path.parent)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            _sync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turn a failure to write into the Problem that names this path."""
    try:
        yield
    except OSError as error:
        raise Problem("not_saved", path=path, detail=error.strerror) from None


def check_room(folder: Path, size: int) -> None:
    """Raise a Problem unless a file of this size can be written in the folder now."""
    trial = folder / f"{os.getpid()}.trial"
    with saving(folder):
        write_private(trial, " " * size)
        trial.unlink()


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the disk's cache. Not every file system can do more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
