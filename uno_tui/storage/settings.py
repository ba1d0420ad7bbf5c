"""The player's settings: a small TOML file that people may edit."""

import errno
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from uno_protocol.address import read_broker
from uno_protocol.invite import MAX_BROKERS
from uno_protocol.link import read_page_url
from uno_protocol.options import Value, read_options, spelling
from uno_protocol.problem import BadInput, Problem
from uno_protocol.text import checked_name
from uno_tui.languages import LANGUAGES
from uno_tui.storage.backlog import backlog
from uno_tui.storage.folders import config_folder
from uno_tui.storage.text_files import KeyValueLine, parse_line, read_text, saving, write_private

CHOICES: dict[str, Sequence[Value]] = {
    "language": LANGUAGES,
    "theme": ("auto", "dark", "light", "sixteen", "plain"),
    "ascii": (False, True),
    "animations": (False, True),
    "bell": (False, True),
    "notify": (False, True),
    "sort": ("colour", "number"),
    "confirm": (False, True),
    "remarks": (False, True),
    "plain": (False, True),
}
_LISTS = ("relays", "agreed_relays")
_LIST_START = re.compile(r"[^=#]+=\s*\[")
_COMMENT = re.compile(r"(?:^|\s)#.*", re.MULTILINE)
_FILE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Settings:
    """What a player has chosen. The fields are the keys of the file."""

    name: str | None = None
    language: str | None = None
    """None follows the locale."""
    theme: str = "auto"
    ascii: bool = False
    animations: bool = True
    bell: bool = True
    notify: bool = True
    """Whether a player who looks away is told of their turn: by the desktop, or by a buzz."""
    sort: str = "colour"
    """The order of the hand."""
    confirm: bool = False
    """Whether the first tap or click only lifts a card."""
    remarks: bool = True
    """Whether bots say something now and then."""
    plain: bool = False
    """Whether to play line by line, for a screen reader."""
    relays: tuple[str, ...] = ()
    """The relays for `--relay` to use in place of the shipped one."""
    agreed_relays: tuple[str, ...] = ()
    """The servers that the player has agreed to use as relays."""
    page_url: str = ""
    """Where the static page is, for the link that a host shows."""


Setting = Value | tuple[str, ...]


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def _text(path: Path) -> str:
    try:
        return read_text(path, _FILE_BYTES) if path.exists() else ""
    except OSError:
        return ""


def locale_is_narrow() -> bool:
    """Whether the locale rules out Unicode. No locale does not: many logins have none."""
    ctype = os.environ.get("LC_CTYPE", "").replace("C.UTF-8", "")  # Python itself sets that one.
    locale = (os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")).lower()
    return locale in ("c", "posix") or ("." in locale and "utf" not in locale)


def load_settings() -> tuple[Settings, Problem | None]:
    """The settings, as far as they can be read, and the first fault in the file."""
    path, chosen = settings_path(), dict[str, Setting]()
    faults: list[Problem] = []
    try:
        lines = _statements(_text(path))
    except BadInput as fault:
        lines, faults = [], [fault]
    number = 1
    for line in lines:
        try:
            if pair := _parse_statement(line):
                if spelling(pair.key) in chosen:
                    raise BadInput("option_twice", option=pair.key)
                chosen |= _setting(pair.key, pair.value)
        except BadInput as cause:
            faults.append(BadInput("in_file", path=path, line=number, cause=cause))
        number += line.count("\n") + 1
    settings = replace(Settings(ascii=locale_is_narrow()), **chosen)  # type: ignore[arg-type]
    return settings, faults[0] if faults else None


def _statements(text: str) -> list[str]:
    """The lines of a file, with those of a list that goes over several kept together."""
    statements: list[str] = []
    list_is_open = False
    for line in text.split("\n"):
        if list_is_open and not _LIST_START.match(line):
            statements[-1] += "\n" + line
        else:
            statements.append(line)
            list_is_open = bool(_LIST_START.match(line))
        list_is_open = list_is_open and not _COMMENT.sub("", line).rstrip().endswith("]")
    return statements


def _parse_statement(statement: str) -> KeyValueLine | None:
    if "\n" in statement:
        statement = " ".join(_COMMENT.sub("", statement).split())
    return parse_line(statement)


def _items(key: str, value: str) -> tuple[str, ...]:
    """A TOML list of addresses, or one or more of them with no brackets."""
    if value.startswith("[") and not value.rstrip(", ").endswith("]"):
        raise BadInput("list_not_closed", option=key)
    inside = value.rstrip(", ")[1:-1] if value.startswith("[") else value
    items = tuple(re.findall(r"""[^\s,"'“”„«»‘’]+""", inside))
    for item in items:
        read_broker(item)
    if key == "relays" and len(items) >= MAX_BROKERS:
        raise BadInput("too_many_relays", most=MAX_BROKERS - 1)
    return items


def _setting(key: str, value: str) -> dict[str, Setting]:
    if spelling(key) in _LISTS:
        return {spelling(key): _items(spelling(key), value)}
    if spelling(key) == "page_url":
        return {"page_url": value.strip() and read_page_url(value)}
    if spelling(key) != "name":
        others = dict.fromkeys(("name", "page_url", *_LISTS), ("",))
        return dict(read_options([(key, value)], others | CHOICES))
    if "\ufffd" in value:
        raise BadInput("not_unicode")
    return {"name": checked_name(value)}


def remember(**changes: Setting) -> Problem | None:
    """Save these settings, changing only their lines. A faulty file is never written over."""
    try:
        backlog.write(("settings", *changes), partial(_write, changes))
    except Problem as problem:
        return problem
    return None


def _write(changes: dict[str, Setting]) -> None:
    path = settings_path()
    if fault := load_settings()[1]:
        raise fault
    text = _text(path)
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise BadInput("in_file", path=path, line=line, cause=BadInput("not_unicode"))
    lines = _statements(text.rstrip("\n")) if text.strip() else []
    pairs = {
        spelling(pair.key): (place, pair.comment)
        for place, pair in enumerate(map(_parse_statement, lines))
        if pair
    }
    for key, value in changes.items():
        place, comment = pairs.get(key, (len(lines), ""))
        lines[place : place + 1] = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}  {comment}".strip()
        ]
    with saving(path):
        if text and not path.stat().st_mode & 0o200:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        write_private(path, "\n".join(lines) + "\n")
