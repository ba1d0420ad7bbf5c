"""The player's settings: a small TOML file that people may edit."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from uno_protocol.options import Value, read_options, spelling
from uno_protocol.problem import BadInput, Problem
from uno_protocol.text import checked_name
from uno_tui.records.folders import config_folder
from uno_tui.records.text_files import pairs, read_text, write_private

LANGUAGES = ("en", "fr", "ru")
CHOICES: dict[str, Sequence[Value]] = {
    "language": LANGUAGES,
    "theme": ("auto", "dark", "light", "sixteen", "plain"),
    "ascii": (False, True),
    "animations": (False, True),
    "bell": (False, True),
}
_FILE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Settings:
    name: str | None = None
    language: str | None = None
    """None follows the locale."""
    theme: str = "auto"
    ascii: bool = False
    animations: bool = True
    bell: bool = True


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def _text(path: Path) -> str:
    try:
        return read_text(path, _FILE_BYTES) if path.exists() else ""
    except OSError:
        return ""


def load_settings() -> tuple[Settings, Problem | None]:
    """All that could be read before the first fault, and that fault."""
    settings, path = Settings(), settings_path()
    seen: set[str] = set()
    try:
        for line, key, value in pairs(_text(path), path):
            try:
                if spelling(key) in seen:
                    raise BadInput("option_twice", option=key)
                seen.add(spelling(key))
                settings = replace(settings, **_setting(key, value))  # type: ignore[arg-type]
            except BadInput as cause:
                raise BadInput("in_file", path=path, line=line, cause=cause) from None
    except BadInput as fault:
        return settings, fault
    return settings, None


def _setting(key: str, value: str) -> dict[str, Value]:
    if spelling(key) != "name":
        return read_options([(key, value)], {"name": ("",)} | CHOICES)
    if "\ufffd" in value:
        raise BadInput("not_unicode")
    return {"name": checked_name(value)}


def remember(**changes: Value) -> Problem | None:
    """Change those lines alone. A file with a fault in it is never written over."""
    path = settings_path()
    if fault := load_settings()[1]:
        return fault
    text = _text(path)
    lines = text.rstrip("\n").split("\n") if text.strip() else []
    places = {spelling(key): number - 1 for number, key, _ in pairs(text, path)}
    for key, value in changes.items():
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        if key in places:
            lines[places[key]] = line
        else:
            lines.append(line)
    try:
        write_private(path, "\n".join(lines) + "\n")
    except OSError as error:
        return Problem("not_saved", path=path, detail=error.strerror)
    return None
