"""Past matches: a replay file for each, and an index from which lists and statistics come."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import get_args
from zlib import crc32

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from uno_protocol.problem import BadInput, Problem
from uno_protocol.record import MatchRecord, Player
from uno_protocol.table import Level
from uno_tui.replay.checking import Flaw
from uno_tui.replay.format import write_replay
from uno_tui.replay.outcome import outcome_of
from uno_tui.storage.backlog import backlog
from uno_tui.storage.database import problem_for, sync_fully
from uno_tui.storage.folders import data_folder, files_in, make_private
from uno_tui.storage.replays import read_replay
from uno_tui.storage.settings import load_settings
from uno_tui.storage.text_files import saving, write_private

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
    level: Level | None = None
    """That of the strongest bot played against, if it is known. A replay does not hold it."""
    levels: tuple[Level | None, ...] = ()
    """That of each seat which a bot of the host played. Rows of 2.0 have none."""
    teams: bool = False
    rated: bool = True
    """False if a hint was taken, so that the match says nothing of anyone's strength."""

    def __post_init__(self) -> None:
        if self.seat is not None and not 0 <= self.seat < len(self.players):
            raise ValueError("no such seat")

    @property
    def path(self) -> Path:
        return data_folder("replays") / self.file


_decode = json.Decoder(MatchSummary).decode


def save_match(
    record: MatchRecord,
    seat: int | None,
    warn: Callable[[Problem], None] | None = None,
    levels: Sequence[Level | None] = (),
) -> Path:
    """Write the replay, index it and return its path. Saving more rounds later replaces both.

    The replay is written even if the index cannot be used. That problem is then passed to `warn`,
    or raised if there is none. Whatever fails stays in the backlog. `levels` has the level of each
    seat that a bot of the host plays.
    """
    path = replay_path(record)
    record = replace(record, rounds=list(record.rounds))
    add_to_index = partial(_add_to_index, record, path, seat, tuple(levels))
    try:
        # First, so that an index which has to be made does not guess at this match's seat.
        backlog.write((path, seat, bool(record.winners), "index"), add_to_index)
    except Problem as problem:
        if warn is None:
            raise
        warn(problem)
    finally:
        backlog.write((path, bool(record.winners)), partial(_write, path, record))
    return path


def replay_path(record: MatchRecord) -> Path:
    started = datetime.fromtimestamp(record.tag.started, UTC)
    return data_folder("replays") / f"{started:%Y-%m-%d-%H%M}-{record.tag.id.hex()[:8]}.uno"


def _add_to_index(
    record: MatchRecord, path: Path, seat: int | None, levels: tuple[Level | None, ...]
) -> None:
    """Index a match for this seat, and finish it for any other of this account that left early."""
    hinted = record.hinted  # A replay file does not say.
    record = record if record.winners else _finished_replay(path, record) or record
    with _index() as db:
        rows = db.execute("SELECT summary FROM matches WHERE id = ?", [record.tag.id])
        known = {past.seat: past for past in (_decode(summary) for (summary,) in rows)}
        if record.winners:
            seats = [each for each in known if (each or 0) < len(record.players)]
        elif any(past.winners for past in known.values()):
            return
        else:
            seats = []
        for each in dict.fromkeys([*seats, seat]):
            before = known.get(each)
            summary = _summary(record, each, path.name)
            if before is None or before.scores != summary.scores:
                if each == seat:
                    level = _level(record, seat, levels)
                    summary = replace(summary, level=level, levels=levels)
                if before and before.level:
                    summary = replace(summary, level=before.level, levels=before.levels)
                if hinted or (before and not before.rated):
                    summary = replace(summary, rated=False)
                _insert(db, [(record.tag.id, summary)])


def _finished_replay(path: Path, of: MatchRecord) -> MatchRecord | None:
    """What the file holds, if that is the same match played to its end."""
    with suppress(BadInput):
        saved = read_replay(path)
        if saved.winners and (saved.tag, len(saved.players)) == (of.tag, len(of.players)):
            return saved
    return None


def _level(record: MatchRecord, seat: int | None, levels: Sequence[Level | None]) -> Level | None:
    """The strongest level among the seat's rivals."""
    ours = [] if seat is None else record.rules.side(seat, len(record.players))
    rivals = [level for each, level in enumerate(levels) if level and each not in ours]
    return max(rivals, key=get_args(Level).index, default=None)


def _write(path: Path, record: MatchRecord) -> None:
    """Write a replay over an earlier one of the same match, without losing any round."""
    text = write_replay(record)
    with saving(path):
        saved = path.read_text("utf-8", "replace") if path.exists() else ""
        if saved and _rounds_in(saved).startswith(_rounds_in(text)):
            return  # Another player on this account has kept as much of the match, or more.
        # A match goes on in two ways when a new host takes over from an earlier round.
        if not record.winners and _finished_replay(path, record):
            path = _set_aside(path, text)
        elif not _rounds_in(text).startswith(_rounds_in(saved)):
            path.replace(_set_aside(path, saved))
        write_private(path, text)


def _set_aside(path: Path, replay: str) -> Path:
    """The longer name under which the way of a match that does not count is kept."""
    return path.with_stem(f"{path.stem}-{crc32(replay.encode()):08x}")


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


def _from_the_replays() -> list[tuple[bytes, MatchSummary]]:
    """Summarise every replay, for an index that was lost. Our seat is found by our name."""
    own = Player(load_settings()[0].name or "", "person")
    found: dict[bytes, MatchSummary] = {}
    for path in reversed(files_in(data_folder("replays"), ".uno")):
        with suppress(BadInput):
            record = read_replay(path)
            # Of two replays of one match the later counts, unless only the earlier is finished.
            if record.winners or not (record.tag.id in found and found[record.tag.id].winners):
                seat = record.players.index(own) if own in record.players else None
                found[record.tag.id] = _summary(record, seat, path.name)
    return list(found.items())


def _summary(record: MatchRecord, seat: int | None, file: str) -> MatchSummary:
    places: tuple[int, ...] = ()
    rounds_won = missed = 0
    # A record that does not add up is kept as evidence, and counts for nothing.
    with suppress(Flaw):
        places, won_by_seat, missed_by_seat = outcome_of(record)
        if seat is not None:
            rounds_won, missed = won_by_seat[seat], missed_by_seat[seat]
    scores = tuple(round.scores for round in record.rounds)
    return MatchSummary(
        file,
        min(record.tag.started, int(time.time())),  # The host's clock may be ahead.
        record.preset,
        record.players,
        seat,
        scores,
        record.winners,
        places,
        rounds_won,
        missed,
        teams=record.rules.teams,
    )


def past_matches(name: str | None = None) -> list[MatchSummary]:
    """Every match, the last played first: as `name` played it, if several on this account did.

    The order is that of the rows, since a match's date is only the word of its host.
    """
    if not (os.path.exists(_index_path()) or os.path.exists(data_folder("replays"))):
        return []
    found: dict[bytes, MatchSummary] = {}
    with _index() as db:
        rows = db.execute("SELECT id, summary FROM matches ORDER BY rowid DESC")
        for id, summary in rows:
            past, known = _decode(summary), found.get(id)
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
                _insert(db, _from_the_replays())
            yield db
    except (OSError, sqlite3.Error, DecodeError, TypeError, UnicodeError) as error:
        raise problem_for(error, path) from None
