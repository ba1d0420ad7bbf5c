"""The flags: what each takes, where it applies, and its help."""

import argparse
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from uno_protocol.address import read_broker, read_host_port
from uno_protocol.club import checked_club_name
from uno_protocol.limits import MAX_SEATS, MIN_SEATS
from uno_protocol.link import read_page_url
from uno_protocol.options import read_value
from uno_protocol.problem import BadInput, nearest
from uno_protocol.text import checked_name, plain
from uno_protocol.tournament import MAX_ENTRANTS, MAX_MATCHES
from uno_tui.languages import LANGUAGES
from uno_tui.text.language import N_, _

Reader = Callable[[str, str], Any]
"""From a flag and what was typed after it, to the value. Raises BadInput."""


def _one_of(*values: str) -> Reader:
    return lambda flag, typed: read_value(flag, typed, values)


def _number(low: int, high: int) -> Reader:
    return lambda flag, typed: read_value(flag, typed, range(low, high + 1))


def _seconds(low: float, high: float) -> Reader:
    def read(flag: str, typed: str) -> float:
        found = re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?s?", typed)
        if found and low <= (seconds := float(found[1].replace(",", "."))) <= high:
            return seconds
        raise BadInput("bad_seconds", option=flag, value=typed, low=low, high=high)

    return read


def _checked_by(check: Callable[[str], object]) -> Reader:
    return lambda flag, typed: check(typed) and typed


def _web_url(flag: str, typed: str) -> str:
    """An http or https URL, made to end in a slash so that the page's own links are relative."""
    found = re.fullmatch(r"(https?)://([^/@\s]+)(/[!$-;=@-~]*)?", typed.strip(), re.IGNORECASE)
    if not found:
        raise BadInput("bad_web_url", value=typed)
    read_host_port(found[2])
    return f"{found[1]}://{found[2]}".lower() + (found[3] or "").rstrip("/") + "/"


def _pair(flag: str, typed: str) -> tuple[str, str]:
    key, equals, value = typed.partition("=")
    if not (key and equals):
        raise BadInput("bad_set", value=typed)
    return key, value


class Flag(NamedTuple):
    """One flag of the command. The parser and the help are both made from these."""

    name: str
    value: str
    """Empty if it takes none, in brackets if it may go without, ending in … if it may repeat."""
    modes: str
    """The modes that it goes with; empty for all."""
    help: str
    read: Reader = lambda flag, typed: typed


FIRST_STEPS = {
    "uno-tui": N_("play against bots, or choose from a menu"),
    "uno-tui --host --relay": N_("open a table for friends anywhere"),
    "uno-tui --join INVITE": N_("join a friend's table"),
    "uno-tui --host --web": N_("let phones on your network join by a link"),
    "uno-tui --host --club NAME": N_("the same friends on one invite, with standings"),
}
"""The commands that most people need. The help and the man page begin with them."""

_TABLES = "home host"
_PORT = _number(0, 65535)

MODES = (
    Flag("--host", "", "", N_("open a table and show its invite")),
    Flag(
        "--join",
        "[INVITE]",
        "",
        N_("join a table; alone, your seat or the one open here"),
    ),
    Flag("--resume", "", "", N_("reopen the latest unfinished table hosted here")),
    Flag("--replay", "[FILE]", "", N_("watch a match again; with nothing, the latest")),
    Flag("--review", "[FILE]", "", N_("show a match's mistakes and luck; alone, the latest")),
    Flag("--verify", "FILE", "", N_("check a replay file")),
    Flag("--stats", "", "", N_("print your statistics")),
    Flag("--status", "", "", N_("list the tables that are open here")),
    Flag("--doctor", "[INVITE]", "", N_("say what is wrong here, or on the way to a table")),
    Flag("--page", "DIR", "", N_("write the page for browsers, for any https site")),
    Flag("--simulate", "MATCHES", "", N_("let bots play, one for each --bot"), _number(1, 10**8)),
)
GROUPS = {
    N_("What to do (with nothing, the home screen)"): MODES,
    N_("You"): (
        Flag(
            "--name",
            "NAME",
            "",
            N_("your name at the table"),
            lambda _f, typed: checked_name(typed),
        ),
        Flag("--lang", "|".join(LANGUAGES), "", N_("your language"), _one_of(*LANGUAGES)),
        Flag("--ascii", "", "", N_("draw with ASCII characters only")),
        Flag("--plain", "", "", N_("play line by line, for a screen reader")),
        Flag("--no-plain", "", "", N_("go back to the full screen")),
        Flag("--heir", "", "join", N_("take over from the host without being asked")),
        Flag("--watch", "", "host join", N_("join as a spectator")),
        Flag(
            "--bot",
            "BOT…",
            "join simulate",
            N_("a level, module:name or exec:COMMAND plays"),
        ),
    ),
    N_("The table"): (
        Flag(
            "--rules",
            "NAME|FILE",
            f"{_TABLES} simulate",
            N_("classic, party, flip, no-mercy, russian… or a file"),
        ),
        Flag(
            "--set",
            "KEY=VALUE…",
            f"{_TABLES} simulate",
            N_("change one option of the rules"),
            _pair,
        ),
        Flag("--bots", "N", _TABLES, N_("seat so many bots"), _number(0, MAX_SEATS)),
        Flag(
            "--level",
            "easy|normal|hard",
            _TABLES,
            N_("how well those bots play"),
            _one_of("easy", "normal", "hard"),
        ),
        Flag(
            "--pace",
            "SECONDS",
            f"{_TABLES} join",
            N_("how long a bot waits before a move"),
            _seconds(0, 60),
        ),
        Flag(
            "--players",
            "N",
            _TABLES,
            N_("start as soon as so many seats are taken"),
            _number(MIN_SEATS, MAX_SEATS),
        ),
        Flag(
            "--turn-time",
            "SECONDS",
            _TABLES,
            N_("move for a player who takes longer"),
            _seconds(0, 86400),
        ),
        Flag(
            "--club",
            "NAME",
            "host",
            N_("open your club, with its invite and standings"),
            lambda _f, typed: checked_club_name(typed),
        ),
        Flag(
            "--without",
            "WHAT…",
            "host",
            N_("drop a club's web, ssh, page, relay, broker, players"),
            _one_of("web", "ssh", "page", "relay", "broker", "players"),
        ),
        Flag("--headless", "", "host resume", N_("host with no screen and no seat")),
        Flag(
            "--tournament",
            "MATCHES",
            "host",
            N_("with --headless: a tournament when --players sign up"),
            _number(1, MAX_MATCHES),
        ),
        Flag("--once", "", "host resume", N_("with --headless: exit after one match")),
        Flag("--new-invite", "", "host", N_("replace a club's invite, and lose nothing")),
    ),
    N_("The network"): (
        Flag(
            "--relay",
            "[URL]…",
            f"{_TABLES} resume",
            N_("let friends in from anywhere, with no open port"),
            _checked_by(read_broker),
        ),
        Flag("--bind", "ADDRESS", "", N_("listen on this address only")),
        Flag("--port", "PORT", f"{_TABLES} resume", N_("the embedded broker's port (8660)"), _PORT),
        Flag(
            "--advertise",
            "HOST[:PORT]",
            f"{_TABLES} resume",
            N_("the address that the invite names"),
            _checked_by(read_host_port),
        ),
        Flag(
            "--broker",
            "URL",
            f"{_TABLES} join resume doctor",
            N_("your own broker: mqtt[s] or ws[s]://[USER@]HOST"),
            _checked_by(read_broker),
        ),
        Flag(
            "--ca-file",
            "FILE",
            f"{_TABLES} join resume doctor",
            N_("trust this private certificate authority"),
        ),
        Flag(
            "--ssh",
            "[PORT]",
            f"{_TABLES} resume",
            N_("let friends in with plain ssh (port 2222)"),
            _PORT,
        ),
        Flag(
            "--web",
            "[PORT]",
            f"{_TABLES} resume",
            N_("let friends in with a browser (port 8661)"),
            _PORT,
        ),
        Flag(
            "--web-url",
            "URL",
            f"{_TABLES} resume",
            N_("that page's address behind a proxy or a tunnel"),
            _web_url,
        ),
        Flag(
            "--page-url",
            "URL",
            f"{_TABLES} resume",
            N_("where your --page is: one link for everyone"),
            lambda _f, typed: read_page_url(typed),
        ),
    ),
    N_("Other"): (
        Flag(
            "--json",
            "",
            "host join resume review verify stats status simulate",
            N_("with no screen: print JSON lines"),
        ),
        Flag("--seed", "N", "simulate", N_("repeat a simulation exactly"), _number(0, 10**9 - 1)),
        Flag("--debug", "", "", N_("write more to the diagnostic log")),
        Flag("--version", "", "", N_("print the version")),
        Flag("--help", "", "", N_("print this help")),
    ),
}
FLAGS = {flag.name: flag for group in GROUPS.values() for flag in group}
_COUNT_ENTRANTS = {"--players": _number(3, MAX_ENTRANTS), "--bots": _number(0, MAX_ENTRANTS)}
"""With `--tournament`, these flags are not about one table's seats."""


def language_in(arguments: list[str]) -> str | None:
    """The value of `--lang`, read first so that a complaint about the flags is translated."""
    words = [part.lower() for argument in arguments for part in argument.split("=", 1)]
    return next((to for flag, to in pairwise(words) if flag == "--lang" and to in LANGUAGES), None)


def parse(arguments: list[str]) -> argparse.Namespace:
    """Read the arguments. An absent flag is None, and one without a value is True."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for name, value, *_rest in FLAGS.values():
        if not value:
            names = (name, "-h") if name == "--help" else (name,)
            parser.add_argument(*names, action="store_true", default=None)
        elif value.startswith("["):
            parser.add_argument(name, action="append", nargs="?", const=True)
        else:
            parser.add_argument(name, action="append")
    try:
        flags, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        name = str(error.argument_name).split("/")[0]
        raise BadInput(
            "flag_needs_value" if FLAGS[name].value else "flag_takes_no_value", flag=name
        ) from None
    if rest and rest[0].startswith("-"):
        unknown = rest[0].partition("=")[0]
        raise BadInput("unknown_flag", flag=unknown, nearest=nearest(unknown, FLAGS))
    if rest:
        raise BadInput("stray_word")  # It may be an invite, so it is not repeated.

    given = [flag for flag in FLAGS.values() if getattr(flags, _field(flag)) is not None]
    for flag in given:
        if flags.tournament and flag.name in _COUNT_ENTRANTS:
            flag = flag._replace(read=_COUNT_ENTRANTS[flag.name])
        if flag.value:
            setattr(flags, _field(flag), _read(flag, getattr(flags, _field(flag))))
    modes = [flag.name for flag in given if flag in MODES]
    flags.mode = modes[0][2:] if modes else "home"
    if not (flags.help or flags.version):
        _check_combination(given, modes, flags.mode)
    return flags


def _read(flag: Flag, typed: list[Any]) -> Any:
    if [] in typed:  # What argparse makes of `--flag=--`.
        raise BadInput("flag_needs_value", flag=flag.name)
    values = [each if each is True else flag.read(flag.name, each) for each in typed]
    if any(isinstance(each, str) and not plain(each) for each in typed):
        # As from a variable that is not set. Taken as absent, `--bind` would listen everywhere.
        raise BadInput("flag_needs_value", flag=flag.name)
    if flag.value.endswith("…"):
        return values
    if len(set(values)) > 1:
        raise BadInput("option_twice", option=flag.name)
    return values[0]


def _field(flag: Flag) -> str:
    return flag.name[2:].replace("-", "_")


def _check_combination(given: list[Flag], modes: list[str], mode: str) -> None:
    if len(modes) > 1:
        raise BadInput("flags_clash", flag=modes[0], other=modes[1])
    for flag in given:
        if flag.modes and mode not in flag.modes.split():
            others = ", ".join(f"--{each}" for each in flag.modes.split() if each != "home")
            raise BadInput("flag_needs", flag=flag.name, other=others)
    names = [flag.name for flag in given]
    if "--plain" in names and "--no-plain" in names:
        raise BadInput("flags_clash", flag="--plain", other="--no-plain")
    if mode == "join" and "--pace" in names and "--bot" not in names:
        raise BadInput("flag_needs", flag="--pace", other="--bot")


def usage() -> str:
    lines = ["uno-tui: " + _("UNO for friends who are far apart and live in terminals"), ""]
    lines += (f"  {command:27} {_(does)}" for command, does in FIRST_STEPS.items())
    for title, flags in GROUPS.items():
        lines += "", _(title)
        lines += (
            f"  {flag.name + ' ' + flag.value.rstrip('…'):25} {_(flag.help)}" for flag in flags
        )
    return "\n".join(lines)
