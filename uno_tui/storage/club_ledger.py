"""A club on disk: one private SQLite file with its settings, members, results and replays."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from msgspec import DecodeError, msgpack

from uno_protocol.club_queries import Scoreboard
from uno_protocol.problem import BadInput
from uno_protocol.record import MatchRecord
from uno_tui.club.ledger import Rivalry, Testimony, Totals
from uno_tui.club.members import ClubMember
from uno_tui.club.ratings import Rating
from uno_tui.club.results import Result
from uno_tui.host.saved_table import DealtMatch
from uno_tui.replay.format import write_replay
from uno_tui.storage.database import problem_for, sync_fully

CLUB_VERSION = 1

_SCHEMA = f"""
CREATE TABLE settings (id INTEGER PRIMARY KEY, data BLOB NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE members (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE results (number INTEGER PRIMARY KEY, match BLOB UNIQUE NOT NULL, data BLOB NOT NULL);
CREATE TABLE replays (match BLOB PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE rated (number INTEGER PRIMARY KEY, match BLOB UNIQUE NOT NULL);
CREATE TABLE dealt (match BLOB PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE testimonies (match BLOB, member, data BLOB NOT NULL, PRIMARY KEY (match, member));
CREATE TABLE tournaments (number INTEGER PRIMARY KEY, id UNIQUE NOT NULL, data BLOB NOT NULL);

CREATE TABLE totals (member INTEGER PRIMARY KEY, matches, wins, rounds_won, mu, sigma);
CREATE TABLE rivalries (
    member, rival, matches, ahead, behind, PRIMARY KEY (member, rival)) WITHOUT ROWID;
CREATE INDEX closest_rivals ON rivalries (member, matches);
CREATE TABLE ratings (number INTEGER PRIMARY KEY, member, mu, sigma, match);
CREATE INDEX ratings_by_member ON ratings (member, number);
PRAGMA user_version = {CLUB_VERSION};
"""
_ADD_ENCOUNTER = """INSERT INTO rivalries VALUES (?, ?, 1, ?, ?)
    ON CONFLICT (member, rival) DO UPDATE
    SET matches = matches + 1, ahead = ahead + excluded.ahead, behind = behind + excluded.behind"""
_FAILURES = (sqlite3.Error, OSError, DecodeError, zlib.error, TypeError, ValueError)

_Row = TypeVar("_Row")
_read_member = msgpack.Decoder(ClubMember).decode
_read_scoreboard = msgpack.Decoder(Scoreboard).decode
_read_result = msgpack.Decoder(Result).decode


class ClubLedger:
    """The `Ledger` of a club. A file that is damaged or too new is refused before any write.

    It has no write-ahead log, so that between two transactions the one file is the whole club.
    """

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self._db = path, db
        self._lock = RLock()

    @classmethod
    def create(cls, path: Path, db: sqlite3.Connection | None = None) -> "ClubLedger":
        """An empty ledger at `path`, or in the database that is given."""
        with _reporting(path):
            if db is None:
                path.touch(0o600)
                db = sqlite3.connect(path, check_same_thread=False)
            sync_fully(db)
            db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
        return cls(path, db)

    @classmethod
    def open(cls, path: Path) -> "ClubLedger":
        with _reporting(path):
            db = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=2, check_same_thread=False
            )
            try:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version != CLUB_VERSION:
                    newer = version > CLUB_VERSION
                    raise BadInput("file_is_newer" if newer else "store_damaged", path=path)
                sync_fully(db)
            except BaseException:
                db.close()
                raise
        return cls(path, db)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, _reporting(self.path), self._db:
            yield

    def settings(self) -> bytes:
        """The club's name, keys and usual table, in msgpack."""
        with self._lock, _reporting(self.path):
            ((data, crc),) = self._db.execute("SELECT data, crc FROM settings")
            if zlib.crc32(data) != crc:
                raise ValueError
            return bytes(data)

    def save_settings(self, data: bytes) -> None:
        self._db.execute("REPLACE INTO settings VALUES (0, ?, ?)", [data, zlib.crc32(data)])

    def members(self) -> list[ClubMember]:
        with self._lock, _reporting(self.path):
            return [_read_member(data) for (data,) in self._db.execute("SELECT data FROM members")]

    def save_members(self, members: Iterable[ClubMember]) -> None:
        rows = ((member.id, msgpack.encode(member)) for member in members)
        self._db.executemany("REPLACE INTO members VALUES (?, ?)", rows)

    def add_result(self, result: Result, record: MatchRecord) -> None:
        data, replay = msgpack.encode(result), zlib.compress(write_replay(record).encode())
        self._db.execute("INSERT INTO results VALUES (NULL, ?, ?)", [result.match, data])
        self._db.execute("INSERT INTO replays VALUES (?, ?)", [result.match, replay])

    def mark_rated(self, match: bytes) -> None:
        self._db.execute("INSERT INTO rated VALUES (NULL, ?)", [match])

    def is_rated(self, match: bytes) -> bool:
        return bool(self._rows("SELECT 1 FROM rated WHERE match = ?", match))

    def remove_result(self, match: bytes) -> None:
        self._delete(match, "results", "replays", "rated")

    def save_dealt(self, dealt: DealtMatch) -> None:
        self._db.execute("REPLACE INTO dealt VALUES (?, ?)", [dealt.tag.id, msgpack.encode(dealt)])

    def dealt(self, match: bytes) -> DealtMatch | None:
        return next(iter(self._about(match, "dealt", DealtMatch)), None)

    def forget_dealt(self, match: bytes) -> None:
        self._delete(match, "dealt", "testimonies")

    def add_testimony(self, testimony: Testimony) -> None:
        row = testimony.match, testimony.member, msgpack.encode(testimony)
        self._db.execute("INSERT INTO testimonies VALUES (?, ?, ?)", row)

    def testimonies(self, match: bytes) -> list[Testimony]:
        return self._about(match, "testimonies", Testimony)

    def testified(self) -> list[bytes]:
        return [match for (match,) in self._rows("SELECT DISTINCT match FROM testimonies")]

    def result(self, match: bytes) -> Result | None:
        return next(self._results("WHERE match = ?", match), None)

    def results(self, rated_only: bool = False) -> Iterator[Result]:
        rated = "JOIN rated USING (match) ORDER BY rated.number"
        return self._results(rated if rated_only else "ORDER BY number")

    def recent_results(self, most: int) -> list[Result]:
        return list(self._results("ORDER BY number DESC LIMIT ?", most))

    def replay_text(self, match: bytes) -> str | None:
        with self._lock, _reporting(self.path):
            row = self._db.execute("SELECT data FROM replays WHERE match = ?", [match]).fetchone()
            return zlib.decompress(row[0]).decode() if row else None

    def add_tournament(self, result: Scoreboard) -> None:
        row = result.id, msgpack.encode(result)
        self._db.execute("REPLACE INTO tournaments VALUES (NULL, ?, ?)", row)

    def tournament(self, id: int) -> Scoreboard | None:
        return next(iter(self._tournaments("WHERE id = ?", id)), None)

    def recent_tournaments(self, most: int) -> list[Scoreboard]:
        return self._tournaments("ORDER BY number DESC LIMIT ?", most)

    def totals(self) -> dict[int, Totals]:
        return {
            member: Totals(matches, wins, rounds_won, Rating(mu, sigma))
            for member, matches, wins, rounds_won, mu, sigma in self._rows("SELECT * FROM totals")
        }

    def save_totals(self, totals: Mapping[int, Totals]) -> None:
        rows = ((member, *each[:3], *each.rating) for member, each in totals.items())
        self._db.executemany("REPLACE INTO totals VALUES (?, ?, ?, ?, ?, ?)", rows)

    def add_encounters(self, result: Result) -> None:
        self._db.executemany(_ADD_ENCOUNTER, result.encounters())

    def rivalries(self, member: int, most: int) -> list[Rivalry]:
        query = "SELECT * FROM rivalries WHERE member = ? ORDER BY matches DESC LIMIT ?"
        return [Rivalry(*row[1:]) for row in self._rows(query, member, most)]

    def add_ratings(self, match: bytes, ratings: Mapping[int, Rating]) -> None:
        rows = ((member, *rating, match) for member, rating in ratings.items())
        self._db.executemany("INSERT INTO ratings VALUES (NULL, ?, ?, ?, ?)", rows)

    def last_rated_match(self, member: int) -> bytes | None:
        query = "SELECT match FROM ratings WHERE member = ? ORDER BY number DESC LIMIT 1"
        return next((match for (match,) in self._rows(query, member)), None)

    def ratings_of(self, member: int, most: int) -> list[Rating]:
        query = "SELECT mu, sigma FROM ratings WHERE member = ? ORDER BY number DESC LIMIT ?"
        return [Rating(*row) for row in reversed(self._rows(query, member, most))]

    def forget_counts(self) -> None:
        for table in ("totals", "rivalries", "ratings"):
            self._db.execute(f"DELETE FROM {table}")

    def _about(self, match: bytes, table: str, kind: type[_Row]) -> list[_Row]:
        rows = self._rows(f"SELECT data FROM {table} WHERE match = ? ORDER BY rowid", match)
        with _reporting(self.path):
            return [msgpack.decode(data, type=kind) for (data,) in rows]

    def _delete(self, match: bytes, *tables: str) -> None:
        for table in tables:
            self._db.execute(f"DELETE FROM {table} WHERE match = ?", [match])

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, _reporting(self.path):
            return self._db.execute(query, values).fetchall()

    def _tournaments(self, which: str, *values: object) -> list[Scoreboard]:
        rows = self._rows(f"SELECT data FROM tournaments {which}", *values)
        with _reporting(self.path):
            return [_read_scoreboard(data) for (data,) in rows]

    def _results(self, which: str, *values: object) -> Iterator[Result]:
        with self._lock, _reporting(self.path):
            for (data,) in self._db.execute(f"SELECT data FROM results {which}", values):
                yield _read_result(data)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    """Turn whatever the file or the disk does wrong into a Problem."""
    try:
        yield
    except _FAILURES as error:
        raise problem_for(error, path) from None
