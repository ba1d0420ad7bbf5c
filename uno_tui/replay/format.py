"""The replay file: a match as text, to keep or to send. docs/files.md shows one."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from typing import get_args

from msgspec import ValidationError, convert

from uno_protocol.deal import AUTOMATIC, Promises, RoundRecord, seed_of
from uno_protocol.options import differences, with_options, written
from uno_protocol.problem import BadInput
from uno_protocol.record import MatchRecord, Player
from uno_protocol.rules import Rules
from uno_protocol.table import Kind, MatchTag, Preset
from uno_protocol.text import plain, plain_name
from uno_tui.replay.checking import check_match

REPLAY_VERSION = 3
FILE_BYTES = 16 * 1024 * 1024

_HEAD = "uno-tui replay"
_TIME = "%Y-%m-%dT%H:%M:%SZ"
_AUTO = " auto"
"""After a step, in place of the space before it, which a mail would lose."""
_HEX = "([0-9a-f]{64})"
# Mail puts ">" before a line that it quotes, and wraps a long one before each of its hashes.
_WRAPPED = rf"(?:\n[> ]*+{_HEX}(?!\S)([^\n]*+))?"
_LINE = re.compile(rf"([^>\s][^\n]*+){_WRAPPED}{_WRAPPED}")
_FIRST_LINE = re.compile(r"uno-tui\sreplay\s([0-9]{1,6})[^\S\n]*+$", re.MULTILINE)
_PART_OF_A_REPLAY = (
    rf"{_HEAD} [0-9]+|round [0-9]+|[0-9] (play .*|draw|pass|uno|catch|challenge)({_AUTO})?"
)


def write_replay(record: MatchRecord) -> str:
    lines = list(_lines(record))
    return "\n".join([*lines, f"checksum {_checksum(lines)}", ""])


def _checksum(lines: list[str]) -> str:
    return sha256("".join(f"{line}\n" for line in lines if line).encode()).hexdigest()


def _lines(record: MatchRecord) -> Iterator[str]:
    yield f"{_HEAD} {REPLAY_VERSION}"
    yield f"match {record.tag.id.hex()}"
    yield f"started {datetime.fromtimestamp(record.tag.started, UTC):{_TIME}}"
    yield f"preset {record.preset}"
    yield from (
        f"rule {name} {written(value)}"
        for name, value in differences(record.rules, Rules()).items()
    )
    for player in record.players:
        yield f"seat {player.kind} {json.dumps(player.name, ensure_ascii=False)}"
    yield f"dealer {record.tag.first_dealer}"
    for number, round in enumerate(record.rounds, 1):
        yield ""
        yield f"round {number}"
        yield f"host {round.promises.host.hex()} {round.host_secret.hex()}"
        for parts in zip(round.promises.seats, round.secrets, strict=True):
            yield "promise " + " ".join(part.hex() if part else "-" for part in parts)
        yield f"seed {seed_of(round.host_secret, round.secrets).hex()}"
        for step in round.steps.splitlines():
            yield plain(step) + (_AUTO if step.startswith(AUTOMATIC) else "")
        yield "scores " + " ".join(map(str, round.scores))
        if round.winners:
            yield "winners " + " ".join(map(str, round.winners))
        if round.early_winners:
            yield "early winners " + " ".join(map(str, round.early_winners))


def _unquoted_lines(text: str, start: int) -> Iterator[tuple[int, str]]:
    """The lines from `start` that are not blank, numbered, as they were before a mail."""
    number, counted = 1, 0
    for line in _LINE.finditer(text, start):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield number, " ".join(" ".join(filter(None, line.groups())).split())


class _Lines:
    """A cursor over a replay's lines. `last` is the number of the line to blame for a fault."""

    def __init__(self, text: str, start: int) -> None:
        self._rest = _unquoted_lines(text, start)
        self.taken: list[str] = []
        self.last = 0
        self.number, self._next = next(self._rest, (1, ""))

    def maybe(self, pattern: str) -> re.Match[str] | None:
        """Take the next line if it matches."""
        if found := re.fullmatch(pattern, self._next):
            self.taken.append(self._next)
            self.last = self.number
            self.number, self._next = next(self._rest, (self.number, ""))
        return found

    def take(self, pattern: str) -> re.Match[str]:
        """Take the next line. Raises ValueError unless it matches."""
        if found := self.maybe(pattern):
            return found
        self.last = self.number
        raise ValueError

    def all(self, pattern: str, most: int = FILE_BYTES) -> Iterator[re.Match[str]]:
        """Take lines for as long as they match."""
        for _ in range(most):
            if not (line := self.maybe(pattern)):
                break
            yield line


def parse_replay(text: str, path: object) -> MatchRecord:
    """Read a replay and play it through the engine. Raises BadInput for the first fault.

    It may stand in a message, between a greeting and a signature: the checksum shows it is whole.
    """
    if not (head := _FIRST_LINE.search(text)):
        raise BadInput("not_a_replay", path=path)
    if int(head[1]) > REPLAY_VERSION:
        raise BadInput("file_is_newer", path=path)
    if not re.search(r"checksum[\s>]++\S{64}", text):
        raise BadInput("replay_cut", path=path)
    lines = _Lines(text, head.start())
    try:
        lines.take(f"{_HEAD} [0-9]+")
        record = _read_header(lines)
        lines.take("round 1")
        while not record.rounds or lines.maybe(f"round {len(record.rounds) + 1}"):
            record.rounds.append(_read_round(lines, len(record.players)))
        checksum = _checksum(lines.taken)
        claimed = lines.take(f"checksum {_HEX}")[1]
        if lines.maybe(_PART_OF_A_REPLAY):
            raise ValueError
    except (ValueError, ValidationError, BadInput):
        raise BadInput("replay_damaged", path=path, line=lines.last) from None
    check_match(record)
    if claimed != checksum:
        raise BadInput("wrong_checksum", path=path)
    return record


def _read_header(lines: _Lines) -> MatchRecord:
    id = bytes.fromhex(lines.take("match ([0-9a-f]{32})")[1])
    started = datetime.strptime(lines.take("started (.+)")[1], _TIME).replace(tzinfo=UTC)
    preset = convert(lines.take("preset (.+)")[1], Preset)
    rules = Rules()
    for rule in lines.all(r"rule (\w{1,40}) (\w{1,40})", most=99):
        rules = with_options(rules, [(rule[1], rule[2])])
    players = tuple(
        Player(plain_name(json.loads(seat[2])), convert(seat[1], Kind))
        for seat in lines.all(f'seat ({"|".join(get_args(Kind))}) (".*")', most=99)
    )
    rules.check(len(players))
    dealer = int(lines.take(f"dealer ([0-{len(players) - 1}])")[1])
    tag = convert({"id": id, "started": int(started.timestamp()), "first_dealer": dealer}, MatchTag)
    return MatchRecord(tag, preset, rules, players)


def _read_round(lines: _Lines, seats: int) -> RoundRecord:
    host_promise, host_secret = map(bytes.fromhex, lines.take(f"host {_HEX} {_HEX}").groups())
    given = [lines.take(f"promise (?:{_HEX}|-) (?:{_HEX}|-)") for _ in range(seats)]
    promises, secrets = (
        tuple(bytes.fromhex(line[part]) if line[part] else None for line in given)
        for part in (1, 2)
    )
    lines.take(f"seed {seed_of(host_secret, secrets).hex()}")
    steps = "\n".join(
        (AUTOMATIC if step[2] else "") + step[1]
        for step in lines.all(f"([0-9] .{{1,80}}?|timeout)({_AUTO})?")
    )
    scores = lines.take(f"scores((?: [0-9]{{1,9}}){{{seats}}})")[1]
    winners = lines.maybe("winners((?: [0-9]){1,10})")
    early_winners = lines.maybe("early winners((?: [0-9]){1,10})")
    return RoundRecord(
        Promises(host_promise, promises),
        host_secret,
        secrets,
        steps,
        tuple(map(int, scores.split())),
        tuple(map(int, winners[1].split())) if winners else (),
        tuple(map(int, early_winners[1].split())) if early_winners else (),
    )
