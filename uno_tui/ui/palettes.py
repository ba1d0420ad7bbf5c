"""The colour themes, as data: a style for each role.

Dark and light use the 256-colour cube alone, so they look the same wherever they show at all,
and their escape sequences are half as long as true colour's.
"""

import os
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rich.color import Color
from rich.style import Style
from textual.theme import BUILTIN_THEMES, Theme


class Palette(NamedTuple):
    theme: Theme
    """For what TCSS styles: borders, bars, scrollbars and text boxes."""
    roles: dict[str, str]
    paper: str = ""


def _cube(roles: dict[str, str]) -> dict[str, str]:
    return {
        role: " ".join(f"color({word})" if word.isdigit() else word for word in style.split())
        for role, style in roles.items()
    }


_CARDS = {
    "card.R": "bold 231 on 160",
    "card.Y": "bold 16 on 220",
    "card.G": "bold 16 on 41",
    "card.B": "bold 231 on 26",
    "card.P": "bold 231 on 162",
    "card.T": "bold 16 on 44",
    "card.O": "bold 16 on 208",
    "card.V": "bold 231 on 93",
    "card.W": "bold 231 on 239",
    "card.back": "252 on 16",
    "card.oval": "160 on 16",
    "card.logo": "bold 226 on 160",
    "badge.accent": "bold 231 on 160",
    "badge.bad": "bold 231 on 124",
    "badge.warning": "16 on 215",
    "badge.good": "16 on 78",
    "qr": "16 on 231",
}


def _surfaces(felts: dict[str, tuple[int, int, int]]) -> dict[str, str]:
    """The table in each colour, from its ink, felt and rim. The dark side's is lit at the rim."""
    roles: dict[str, str] = {}
    for colour in "RYGBPTOVW":
        bright = _CARDS[f"card.{colour}"].split()[-1]
        ink, felt, rim = felts.get(colour, felts["W"])
        roles |= {
            f"edge.{colour}": bright,
            f"felt.{colour}": f"{ink} on {felt}",
            f"felt.{colour}.outer": f"{rim}",
            f"felt.{colour}.inner": f"{rim} on {felt}",
            f"night.{colour}": "183 on 17",
            f"night.{colour}.outer": bright,
            f"night.{colour}.inner": f"{bright} on 17",
        }
    return roles


def _outlines(inks: dict[str, str]) -> dict[str, str]:
    """The same roles where there are no dark shades: the table is its rim alone."""
    parts = ("", ".outer", ".inner")
    roles = ["edge.{}", *(f"{side}.{{}}{part}" for side in ("felt", "night") for part in parts)]
    return {role.format(each): inks.get(each, "none") for role in roles for each in "RYGBPTOVW"}


_DARK_FELTS = {
    "R": (217, 52, 88),
    "Y": (229, 58, 136),
    "G": (151, 22, 28),
    "B": (153, 18, 26),
    "W": (250, 236, 239),
}
_LIGHT_FELTS = {
    "R": (88, 224, 210),
    "Y": (94, 230, 221),
    "G": (22, 194, 114),
    "B": (19, 153, 111),
    "W": (238, 254, 249),
}

_DARK = {
    **_CARDS,
    **_surfaces(_DARK_FELTS),
    "plate": "249 on 237",
    "plate.name": "bold 231 on 237",
    "plate.cards": "203 on 237",
    "speech": "16 on 195",
    "text": "252",
    "strong": "bold 231",
    "dim": "245",
    "line": "240",
    "accent": "bold 220",
    "speaker": "bold 117",
    "good": "bold 78",
    "warning": "215",
    "bad": "bold 203",
    "bar": "250 on 235",
    "bar.key": "bold 220 on 235",
    "bar.off": "241 on 235",
    "bar.alert": "bold 231 on 124",
    "chosen": "bold 16 on 220",
    "turn": "bold 231 on 238",
    "ink.R": "bold 203",
    "ink.Y": "bold 220",
    "ink.G": "bold 41",
    "ink.B": "bold 75",
    "ink.P": "bold 211",
    "ink.T": "bold 44",
    "ink.O": "bold 208",
    "ink.V": "bold 141",
    "faded.R": "174 on 52",
    "faded.Y": "186 on 58",
    "faded.G": "114 on 22",
    "faded.B": "111 on 17",
    "faded.P": "175 on 89",
    "faded.T": "116 on 23",
    "faded.O": "180 on 94",
    "faded.V": "140 on 54",
    "faded.W": "246 on 235",
}

_LIGHT = {
    **_CARDS,
    **_surfaces(_LIGHT_FELTS),
    "plate": "238 on 252",
    "plate.name": "bold 16 on 252",
    "plate.cards": "160 on 252",
    "speech": "231 on 24",
    "text": "236",
    "strong": "bold 16",
    "dim": "241",
    "line": "248",
    "accent": "bold 124",
    "speaker": "bold 25",
    "good": "bold 22",
    "warning": "94",
    "bad": "bold 160",
    "bar": "237 on 253",
    "bar.key": "bold 124 on 253",
    "bar.off": "246 on 253",
    "bar.alert": "bold 231 on 124",
    "chosen": "bold 16 on 220",
    "turn": "bold 16 on 253",
    "ink.R": "bold 160",
    "ink.Y": "bold 94",
    "ink.G": "bold 28",
    "ink.B": "bold 26",
    "ink.P": "bold 162",
    "ink.T": "bold 30",
    "ink.O": "bold 130",
    "ink.V": "bold 93",
    "faded.R": "95 on 224",
    "faded.Y": "94 on 230",
    "faded.G": "23 on 194",
    "faded.B": "60 on 189",
    "faded.P": "96 on 225",
    "faded.T": "23 on 195",
    "faded.O": "94 on 223",
    "faded.V": "60 on 183",
    "faded.W": "241 on 253",
}

# The terminal's own foreground and background, which may be dark or light.
_PLAIN = {
    "text": "none",
    "strong": "bold",
    "dim": "none",
    "line": "none",
    "accent": "bold",
    "speaker": "bold",
    "good": "bold",
    "warning": "bold",
    "bad": "bold underline",
    "bar": "none",
    "bar.key": "bold",
    "bar.off": "dim",
    "bar.alert": "bold reverse",
    "chosen": "bold reverse",
    "turn": "bold reverse",
    "card.back": "none",
    "qr": "reverse",
    "card.oval": "none",
    "card.logo": "bold reverse",
    "plate": "none",
    "plate.name": "bold",
    "plate.cards": "none",
    "speech": "reverse",
    **{f"badge.{role}": "bold reverse" for role in ("accent", "bad", "warning", "good")},
    **_outlines({}),
    **{f"ink.{colour}": "bold" for colour in "RYGBPTOV"},
    **{f"card.{colour}": "bold reverse" for colour in "RYGBPTOVW"},
    **{f"faded.{colour}": "none" for colour in "RYGBPTOVW"},
}

_SIXTEEN_INKS = {
    "R": "red",
    "Y": "yellow",
    "G": "green",
    "B": "bright_blue",
    "P": "bright_magenta",
    "T": "cyan",
    "O": "bright_red",
    "V": "magenta",
}

# No bold black and no bright backgrounds: many terminals would show them as grey.
_SIXTEEN = _PLAIN | {
    "speaker": "bold cyan",
    "good": "bold green",
    "warning": "bold magenta",
    "bad": "bold red",
    "bar.alert": "bold bright_white on red",
    "card.R": "bold bright_white on red",
    "card.Y": "black on yellow",
    "qr": "black on white",
    "card.G": "black on green",
    "card.B": "bold bright_white on blue",
    "card.P": "bold bright_white on magenta",
    "card.T": "black on cyan",
    "card.O": "bold bright_yellow on red",
    "card.V": "magenta on white",
    "card.oval": "red",
    "card.logo": "bold bright_yellow on red",
    "plate.cards": "red",
    "speech": "black on cyan",
    "badge.accent": "bold bright_white on red",
    "badge.bad": "bold bright_white on red",
    "badge.warning": "black on yellow",
    "badge.good": "black on green",
    **_outlines(_SIXTEEN_INKS),
    "ink.R": "bold red",
    "ink.Y": "bold yellow",
    "ink.G": "bold green",
    "ink.B": "bold bright_blue",
    "ink.P": "bold bright_magenta",
    "ink.T": "bold cyan",
    "ink.O": "bold bright_red",
    "ink.V": "magenta",
    **{f"faded.{colour}": ink for colour, ink in _SIXTEEN_INKS.items()},
}


def _theme(name: str, roles: dict[str, str], paper: int, panel: int) -> Theme:
    """A Textual theme in the same colours as the roles."""

    def rgb(number: object) -> str:
        return Color.parse(f"color({number})").get_truecolor().hex

    ink = {role: rgb(style.removeprefix("bold ").split()[0]) for role, style in roles.items()}
    return Theme(
        name,
        primary=ink["accent"],
        foreground=ink["text"],
        background=rgb(paper),
        surface=rgb(roles["bar"].split()[-1]),
        panel=rgb(panel),
        dark=name == "dark",
        variables={"border-blurred": ink["line"], "text-muted": ink["dim"]},
    )


def _terminal_theme(name: str) -> Theme:
    """A Textual theme in the terminal's own colours."""
    ansi = BUILTIN_THEMES["ansi-dark"]
    own = dict.fromkeys(("border-blurred", "text-muted"), "ansi_default")
    return replace(ansi, name=name, primary="ansi_default", variables=ansi.variables | own)


PALETTES = {
    "dark": Palette(_theme("dark", _DARK, 233, 236), _cube(_DARK), paper="color(233)"),
    "light": Palette(_theme("light", _LIGHT, 231, 253), _cube(_LIGHT), paper="color(231)"),
    "sixteen": Palette(_terminal_theme("sixteen"), _SIXTEEN),
    "plain": Palette(_terminal_theme("plain"), _PLAIN),
}


@cache
def styles(theme: str) -> dict[str, Style]:
    palette = PALETTES[theme]
    paper = Style(bgcolor=palette.paper or None)
    return {role: paper + Style.parse(style) for role, style in palette.roles.items()}


def theme_for_terminal(no_colour: bool, colour_system: str | None) -> str:
    if no_colour or colour_system is None:
        return "plain"
    if colour_system in ("standard", "windows"):
        return "sixteen"
    return "light" if os.environ.get("COLORFGBG", "").endswith((";7", ";15")) else "dark"
