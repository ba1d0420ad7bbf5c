"""Past matches: a replay file for each, and an index from which lists and statistics come."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args
from zlib import crc32

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from uno_protocol.events import MissedUno
from uno_protocol.problem import BadInput, Problem
from uno_protocol.record import MatchRecord, Player
from uno_protocol.table import Level
from uno_tui.engine import view_of
from uno_tui.replay.checking import Flaw, positions
from uno_tui.replay.format import write_replay
from uno_tui.storage.database import problem_for, sync_fully
from uno_tui.storage.folders import data_folder, files_in, make_private
from uno_tui.storage.replays import read_replay
from uno_tui.storage.settings import load_settings
from uno_tui.storage.text_files import write_private

INDEX_VERSION = 2

_NO_SEAT = -1
_SCHEMA = """CREATE TABLE IF NOT EXISTS matches (
    id BLOB NOT NULL, seat INTEGER NOT NULL, started INTEGER NOT NULL, summary TEXT NOT NULL,
    PRIMARY KEY (id, seat))"""


class MatchSummary(Struct, frozen=True, gc=False):
    """A row of the index: what lists and statistics need to know about one match."""

    file: str
    started: int
    preset: str
    players: tuple[Player, ...]
    seat: int | None
    """None if this account only hosted, watched, or let a bot play."""
    scores: tuple[tuple[int, ...], ...]
    """Everyone's, after each round."""
    winners: tuple[int, ...]
    places: tuple[int, ...] = ()
    """For each seat of a finished match, how many did better."""
    rounds_won: int = 0
    missed_unos: int = 0
    level: str | None = None
    """That of the strongest bot played against, if it is known. A replay does not hold it."""

    def __post_init__(self) -> None:
        if self.seat is not None and not 0 <= self.seat < len(self.players):
            raise ValueError("no such seat")

    @property
    def path(self) -> Path:
        return data_folder("replays") / self.file


def save_match(
    record: MatchRecord,
    seat: int | None,
    warn: Callable[[Problem], None] | None = None,
    levels: Sequence[Level | None] = (),
) -> Path:
    """Write the replay, index it and return its path. Saving more rounds later replaces both.

    The replay is written even if the index cannot be used. That problem is then passed to `warn`,
    or raised if there is none. `levels` has the level of each seat that a bot of the host plays.
    """
    started = datetime.fromtimestamp(record.tag.started, UTC)
    path = data_folder("replays") / f"{started:%Y-%m-%d-%H%M}-{record.tag.id.hex()[:8]}.uno"
    try:
        # First, so that an index which has to be made does not guess at this match's seat.
        summary = replace(_summary(record, seat, path.name), level=_level(record, seat, levels))
        index_matches([(record.tag.id, summary)])
    except Problem as problem:
        if warn is None:
            raise
        warn(problem)
    finally:
        _write(path, write_replay(record))
    return path


def _level(record: MatchRecord, seat: int | None, levels: Sequence[Level | None]) -> Level | None:
    """The strongest level among the seat's rivals."""
    ours = [] if seat is None else record.rules.side(seat, len(record.players))
    rivals = [level for each, level in enumerate(levels) if level and each not in ours]
    return max(rivals, key=get_args(Level).index, default=None)


def _write(path: Path, text: str) -> None:
    """Write a replay over an earlier one of the same match, without losing any round."""
    try:
        saved = path.read_text("utf-8", "replace") if path.exists() else ""
        if saved and _rounds_in(saved).startswith(_rounds_in(text)):
            return  # Another player on this account has kept as much of the match, or more.
        if not _rounds_in(text).startswith(_rounds_in(saved)):
            # The match went on in two ways, as when a new host took over from an earlier round.
            path.replace(path.with_stem(f"{path.stem}-{crc32(saved.encode()):08x}"))
        write_private(path, text)
    except OSError as error:
        raise Problem("not_saved", path=path, detail=error.strerror) from None


def _rounds_in(replay: str) -> str:
    """The text of a replay's rounds. A file that is cut short has none."""
    return replay.partition("\nround 1\n")[2].rpartition("checksum ")[0]


def index_matches(matches: list[tuple[bytes, MatchSummary]]) -> None:
    with _index() as db:
        _insert(db, matches)


def _insert(db: sqlite3.Connection, matches: list[tuple[bytes, MatchSummary]]) -> None:
    rows = (
        (id, _NO_SEAT if past.seat is None else past.seat, past.started, json.encode(past).decode())
        for id, past in matches
    )
    with db:
        db.executemany("REPLACE INTO matches VALUES (?, ?, ?, ?)", rows)
        db.execute(f"PRAGMA user_version = {INDEX_VERSION}")


def _from_the_replays() -> Iterator[tuple[bytes, MatchSummary]]:
    """Summarise every replay, for an index that was lost. Our seat is found by our name."""
    own = Player(load_settings()[0].name or "", "person")
    # The oldest first, so that of two replays of one match the later one counts.
    for path in reversed(files_in(data_folder("replays"), ".uno")):
        with suppress(BadInput):
            record = read_replay(path)
            seat = record.players.index(own) if own in record.players else None
            yield record.tag.id, _summary(record, seat, path.name)


def _summary(record: MatchRecord, seat: int | None, file: str) -> MatchSummary:
    rounds_won = missed = 0
    places: tuple[int, ...] = ()
    # A record that does not add up is kept as evidence, and counts for nothing.
    with suppress(Flaw):
        for number in range(1, len(record.rounds) + 1):
            for state, events in positions(record, number):
                missed += sum(isinstance(each, MissedUno) and each.seat == seat for each in events)
                if state.result and seat in record.rules.side(state.round_winner, len(state.hands)):
                    rounds_won += 1
        if record.winners:
            places = view_of(state, None).places()
    scores = tuple(round.scores for round in record.rounds)
    return MatchSummary(
        file,
        record.tag.started,
        record.preset,
        record.players,
        seat,
        scores,
        record.winners,
        places,
        rounds_won,
        missed,
    )


def past_matches(name: str | None = None) -> list[MatchSummary]:
    """Every match, the newest first: as `name` played it, if several on this account did."""
    if not (os.path.exists(_index_path()) or os.path.exists(data_folder("replays"))):
        return []
    decode = json.Decoder(MatchSummary).decode
    found: dict[bytes, MatchSummary] = {}
    with _index() as db:
        rows = db.execute("SELECT id, summary FROM matches ORDER BY started DESC, rowid DESC")
        for id, summary in rows:
            past, known = decode(summary), found.get(id)
            mine = past.seat is not None and past.players[past.seat].name == name
            if known is None or known.seat is None or mine:
                found[id] = past
    return list(found.values())


def _index_path() -> Path:
    return data_folder() / "history.sqlite"


@contextmanager
def _index() -> Iterator[sqlite3.Connection]:
    path = _index_path()
    try:
        make_private(path.parent)
        if not path.exists():
            path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=2)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > INDEX_VERSION:
                raise BadInput("file_is_newer", path=path)
            sync_fully(db)
            if version == 0:
                db.execute(_SCHEMA)
                _insert(db, list(_from_the_replays()))
            yield db
    except (OSError, sqlite3.Error, DecodeError, TypeError, UnicodeError) as error:
        raise problem_for(error, path) from None
