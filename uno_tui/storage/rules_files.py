"""Rules files: `base = "french"`, and the options that differ."""

import json
import os
import re
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from uno_protocol.options import OPTIONS, Value, differences, preset_name, read_options, spelling
from uno_protocol.problem import BadInput, nearest
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Preset
from uno_tui.storage.folders import config_folder, files_in
from uno_tui.storage.text_files import parse_line, read_text, saving, write_private

FILE_BYTES = 64 * 1024


def saved_rules() -> dict[str, Path]:
    """The rules files in the player's own folder, by name."""
    return {path.stem: path for path in sorted(files_in(config_folder() / "rules", ".toml"))}


def find_rules(name: str) -> tuple[Preset, Rules]:
    """The rules that `--rules` names: a preset, rules saved under that name, or a file."""
    saved = {spelling(each): path for each, path in saved_rules().items()}
    if spelling(name) in map(spelling, PRESETS):
        preset = preset_name(name)
        return cast(Preset, preset), PRESETS[preset]
    if spelling(name) in saved:
        return read_rules(saved[spelling(name)])
    if re.search(r"[./\\]", name) or os.path.exists(name):
        return read_rules(Path(os.path.expanduser(name)))
    names = [*PRESETS, *saved_rules()]
    raise BadInput(
        "unknown_preset", name=name, nearest=nearest(name.lower(), names), valid=", ".join(names)
    )


def read_rules(path: Path) -> tuple[Preset, Rules]:
    """Read a rules file. Raises BadInput, with the line, for the first fault."""
    chosen: dict[str, Value] = {}
    for line, text in enumerate(read_text(path, FILE_BYTES).split("\n"), 1):
        try:
            if not (pair := parse_line(text)):
                continue
            key, value, _comment = pair
            if spelling(key) in chosen:
                raise BadInput("option_twice", option=spelling(key))
            if spelling(key) == "base":
                chosen["base"] = preset_name(value)
            else:
                chosen |= read_options([(key, value)], {"base": tuple(PRESETS)} | OPTIONS)
        except BadInput as cause:
            raise BadInput("in_file", path=path, line=line, cause=cause) from None
    if not chosen:
        raise BadInput("no_rules", path=path)
    preset = cast(Preset, chosen.pop("base", "classic"))
    return preset, replace(PRESETS[preset], **chosen)


def save_rules(name: str, preset: Preset, rules: Rules) -> Path:
    """Save rules under a new name. A name that is taken is refused."""
    if not re.fullmatch(r"\w[\w -]{0,29}", name):
        raise BadInput("bad_rules_name")
    if spelling(name) in map(spelling, [*PRESETS, *saved_rules()]):
        raise BadInput("rules_name_taken", name=name)
    options = {"base": preset} | differences(rules, PRESETS[preset])
    path = config_folder() / "rules" / f"{name}.toml"
    with saving(path):
        write_private(
            path, "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())
        )
    return path
