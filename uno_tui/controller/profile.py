"""Who is playing, and on what: settings, language, kind of front end, and the player's files."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_protocol.table import Preset
from uno_tui.controller.display import Preferences
from uno_tui.storage import rules_files
from uno_tui.storage.settings import Settings, load_settings, remember
from uno_tui.text.language import Locale, spoken


class Medium(Enum):
    """The kind of front end. It decides wording and which settings exist, and never a rule."""

    TERMINAL = auto()
    """Sentences may name keys."""
    PAGE = auto()
    """There may be no keyboard."""
    LINES = auto()
    """Cards are named in words, whole moves are listed, and no input is held back."""


class Files(NamedTuple):
    """The port through which a player's settings and saved rules are read and written."""

    remember: Callable[..., Problem | None]
    settings_fault: Callable[[], Problem | None]
    saved_rules: Callable[[], Mapping[str, Path]]
    read_rules: Callable[[Path], tuple[Preset, Rules]]
    save_rules: Callable[[str, Preset, Rules], object]


OWN_FILES = Files(
    remember,
    lambda: load_settings()[1],
    rules_files.saved_rules,
    rules_files.read_rules,
    rules_files.save_rules,
)


class Profile:
    """One player. A guest of a door runs on the host's machine, and so has no `files`."""

    def __init__(
        self, settings: Settings, medium: Medium, files: Files | None = None, terminal: str = ""
    ) -> None:
        self.settings, self.medium, self.files = settings, medium, files
        self.terminal = terminal
        """The name of the terminal program, if it gives one."""
        self.locale = Locale(settings.language, cards_in_words=medium is Medium.LINES)

    def change(self, **changes: Any) -> Problem | None:
        """Change settings at once. Returns why they could not be remembered, if so."""
        self.settings = replace(self.settings, **changes)
        self.locale.switch_to(self.settings.language)
        return self.files.remember(**changes) if self.files else None


def preferences_of(settings: Settings) -> Preferences:
    """The settings that a front end has to follow."""
    return Preferences(
        spoken(),
        settings.theme,
        settings.ascii,
        settings.animations,
        settings.bell,
        settings.remarks,
        settings.name or "",
        settings.notify,
        settings.sort,
        settings.confirm,
    )
