"""`python -m benchmarks.big_club`: a club of 500 with 100,000 results, beside one with 100."""

import sqlite3
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.report import Row, show
from tools.harness.chance import random_match
from uno_protocol.club import prove_club
from uno_protocol.club_queries import OverviewQuery
from uno_protocol.rules import Rules
from uno_tui.club.club import Club
from uno_tui.host.saved_table import FinishedMatch
from uno_tui.storage.club_ledger import ClubLedger

MEMBERS, SEATS, FEW, MANY, REPEATS = 500, 5, 100, 100_000, 25
"""With five seats, every member has played in the first hundred matches."""
KEYS = [number.to_bytes(32) for number in range(1, MEMBERS + 1)]
PROOF = prove_club(bytes(32), "Big", bytes(32))

_COPIES = f"""
CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS (
    VALUES ({FEW}) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {MANY}
) SELECT i, randomblob(16) AS id, (SELECT match FROM results WHERE number = i % {FEW} + 1) AS real
FROM n;
INSERT INTO results (match, data) SELECT id, data FROM copies JOIN results ON match = real;
INSERT INTO replays (match, data) SELECT id, data FROM copies JOIN replays ON match = real;
INSERT INTO rated (match) SELECT id FROM copies;
INSERT INTO ratings (member, mu, sigma, match)
    SELECT member, mu, sigma, id FROM copies JOIN ratings ON match = real ORDER BY i;
INSERT OR IGNORE INTO rivalries SELECT one.id, other.id, 1 + abs(random() % 16), 1, 0
    FROM members AS one, members AS other WHERE one.id != other.id;
"""


def _match(seed: int, keys: list[bytes]) -> FinishedMatch:
    names = [f"Member {int.from_bytes(key)}" for key in keys]
    record = random_match(seed, names, Rules(scoring="none", hand_size=2))
    return FinishedMatch(record, tuple(keys), (None,) * SEATS)


def _fill(few: Path, many: Path) -> None:
    """A hundred real results. The big club has copies of their rows, and everyone has met."""
    with closing(ClubLedger.create(few)) as ledger:
        club = Club(PROOF, ledger)
        for seed in range(FEW):
            club.record(_match(seed, KEYS[seed * SEATS :][:SEATS]))
    many.write_bytes(few.read_bytes())
    with closing(sqlite3.connect(many)) as db:
        db.executescript(f"PRAGMA cache_size = -200000; BEGIN; {_COPIES} COMMIT;")


def _times(path: Path, match: FinishedMatch) -> list[float]:
    marks = [time.perf_counter()]
    with closing(ClubLedger.open(path)) as ledger:
        club = Club(PROOF, ledger)
        marks.append(time.perf_counter())
        assert club.answer(match.keys[0], OverviewQuery())
        marks.append(time.perf_counter())
        club.record(match)
        marks.append(time.perf_counter())
    return [after - before for before, after in pairwise(marks)]


def measure() -> list[Row]:
    matches = [_match(FEW + n, Random(n).sample(KEYS, SEATS)) for n in range(REPEATS)]
    with tempfile.TemporaryDirectory() as folder:
        _fill(few := Path(folder, "few"), many := Path(folder, "many"))
        runs = [_times(few, match) + _times(many, match) for match in matches]
    medians = [median(column) for column in zip(*runs, strict=True)]
    steps = "opening the club", "its standings", "recording a match"
    return [
        Row(
            f"{step}, {MANY:,} results",
            "<= 2x",
            f"{base_s * 1000:.1f} ms with {FEW}",
            f"{took_s * 1000:.1f} ms ({took_s / base_s:.2f}x)",
            took_s <= 2 * base_s,
        )
        for step, base_s, took_s in zip(steps, medians[:3], medians[3:], strict=True)
    ]


if __name__ == "__main__":
    show(measure())
