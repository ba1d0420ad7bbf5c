"""Replay files, past games and statistics."""

import json
import os
import re
import sqlite3
import textwrap
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_match, random_rules
from uno_protocol.problem import BadInput, Problem
from uno_protocol.rules import Rules
from uno_tui.cli import main
from uno_tui.replay.format import FILE_BYTES, REPLAY_VERSION, parse_replay, write_replay
from uno_tui.replay.playback import frames
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import INDEX_VERSION, past_matches, save_match
from uno_tui.storage.settings import remember
from uno_tui.storage.statistics import statistics

RECORD = random_match(1, names=("Ana", 'B "o" \\', "Игорь"), kinds=("person", "bot", "guest_bot"))
TEXT = write_replay(RECORD)
WRAPPED = "\n".join(textwrap.fill(line, 68) for line in TEXT.splitlines())


@pytest.fixture
def verify(tmp_path, capsys):
    def verify(data):
        (tmp_path / "match.uno").write_bytes(data if isinstance(data, bytes) else data.encode())
        status = main(["--verify", str(tmp_path / "match.uno")])
        return status, "".join(capsys.readouterr())

    return verify


@pytest.mark.parametrize("seed", range(8))
def test_a_record_under_any_rules_reads_back_whole(seed):
    rules, seats = random_rules(Random(seed))
    record = random_match(seed, [f"P{seat}" for seat in range(seats)], replace(rules, target=60))
    assert parse_replay(write_replay(record), Path("x")) == record


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        "\n" + TEXT.replace("\n", " \n\n"),
        TEXT.strip(),
        f"Hi Bo,\n\nhere it is:\n{TEXT}\n-- \nAna\n2 Main Street\n",
        f"```\n{TEXT}```\n",
        "On Monday, Ana wrote:\n" + textwrap.indent(TEXT, "> > ", lambda line: True),
        WRAPPED,
        textwrap.indent(WRAPPED, "> "),
        TEXT.replace(" ", "\u00a0"),
    ],
    ids=[
        "bom",
        "utf-16",
        "crlf",
        "blank lines",
        "no last newline",
        "signed",
        "fenced",
        "quoted",
        "wrapped",
        "wrapped and quoted",
        "no-break spaces",
    ],
)
def test_how_a_replay_was_saved_changes_nothing(verify, data):
    assert verify(data) == verify(TEXT)
    assert verify(data)[0] == 0


def changed(pattern, to):
    text, count = re.subn(pattern, to, TEXT, count=1, flags=re.MULTILINE)
    assert count
    return text


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (TEXT[: len(TEXT) // 2], "is cut short"),
        (TEXT[:-9], "is cut short"),
        (changed("replay 3", "replay 4"), "from a newer uno-tui"),
        (b"\x89PNG\r\n", "is not a uno-tui replay"),
        ("", "is not a uno-tui replay"),
        (bytes(FILE_BYTES + 1), "larger than 16 MiB"),
        (changed("^dealer 2", "dealer 7"), "damaged at line 9"),
        (changed("^rule target", "rule tagret"), "damaged at line 5."),
        (changed("^seed ....", "seed 0000"), "damaged at line 16"),
        (changed("^host ....", "host 0000"), "Round 1: the host's randomness"),
        (changed("^promise ....", "promise 0000"), "Round 1: the randomness of Ana"),
        (
            changed(r"^(seed \w+)", r"\1\n0 challenge"),
            "Round 1, move 1: “0 challenge” is not legal",
        ),
        (changed(r"^.*\nscores", "scores"), "do not reach the end"),
        (changed(r"^scores \d+", "scores 999"), "Round 1: the scores should be"),
        (changed(r"^winners .*", "winners 0 1 2"), "the winners do not follow"),
        (changed('"Ana"', '"Eve"'), "the checksum is wrong"),
        (TEXT + TEXT, "damaged at line"),
        ("Hi,\n\n" + changed("^dealer 2", "dealer 7"), "damaged at line 11"),
        (TEXT + "0 draw\n", "damaged at line"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and len(value) < 60 else "",
)
def test_verify_names_the_first_thing_that_is_wrong(verify, data, complaint):
    status, said = verify(data)
    assert status == 2 and complaint in said and said.count("\n") == 1


def test_a_mangled_replay_is_refused_or_is_the_same_match():
    dice, lines = Random(1), TEXT.splitlines()
    scraps = [*'"\\-9 \0é', "9" * 5000, "\\ud800", "round 2", "timeout", "0000-00-00"]
    for _ in range(1500):
        mangled, place = list(lines), dice.choice([dice.randrange(40), dice.randrange(len(lines))])
        line = mangled[place]
        at = dice.randrange(len(line) + 1)
        mangled[place] = dice.choice(
            [
                "",
                dice.choice(lines),
                line[:at] + dice.choice(scraps) + line[at + dice.randrange(3) :],
            ]
        )
        with suppress(BadInput):
            assert parse_replay("\n".join(mangled), Path("x")) == RECORD


def test_one_seats_frames_hold_that_seats_secrets_only():
    first = frames(RECORD, 1, 1)[0]
    assert first.view.hand == first.hands[1]
    assert [event.seat for event in first.events if type(event).__name__ == "Received"] == [1]


def test_statistics_count_friends_and_bots_apart(capsys):
    matches = [random_match(seed, ("Ana", "Bo"), Rules(target=40)) for seed in range(12)]
    solo = random_match(20, ("Ana", "Robot 1"), Rules(target=40), kinds=("person", "bot"))
    unfinished = random_match(21)
    unfinished.rounds.pop()
    for record in (*matches, solo, unfinished):
        save_match(record, 0)
    save_match(random_match(22), None)
    assert main(["--stats", "--json"]) == 0
    stats = json.loads(capsys.readouterr().out)

    results = "".join("W" if record.winners == (0,) else "L" for record in matches)
    ends = [
        frames(record, number + 1, 0) for record in matches for number in range(len(record.rounds))
    ]
    assert "WW" in results and "L" in results
    assert stats["with_friends"] == {
        "matches": 12,
        "matches_won": results.count("W"),
        "rounds": len(ends),
        "rounds_won": sum(not round[-1].view.hand for round in ends),
        "streak": len(results.split("L")[-1]),
        "best_streak": max(map(len, results.split("L"))),
        "missed_unos": sum(
            repr(frame.events).count("MissedUno(seat=0") for round in ends for frame in round
        ),
    }
    assert stats["with_friends"]["missed_unos"] > 0
    assert stats["friends"] == {
        "Bo": {"matches": 12, "ahead": results.count("W"), "behind": results.count("L")}
    }
    assert stats["against_bots"]["matches"] == 1
    assert stats["last_match"]["Ana"] == [round.scores[0] for round in solo.rounds]
    assert len(past_matches()) == 15
    assert main(["--stats", "--ascii"]) == 0
    assert (text := capsys.readouterr().out).isascii() and f"{results.count('W')}/12" in text


def test_two_players_on_one_account_share_a_file_and_keep_their_own_statistics():
    record = random_match(3, ("Ana", "Bo"))
    whole = save_match(record, 0)
    save_match(record, 1)
    won = [statistics(past_matches(name)).with_friends.matches_won for name in record.names]
    assert won == [seat in record.winners for seat in (0, 1)]
    assert save_match(replace(record, rounds=record.rounds[:-1]), None) == whole
    assert whole.read_text() == write_replay(record)


@pytest.mark.parametrize("newer", [True, False])
def test_a_history_that_is_damaged_or_newer_is_left_alone_and_the_replay_still_kept(newer):
    save_match(random_match(1), 0)
    index = data_folder() / "history.sqlite"
    if newer:
        with closing(sqlite3.connect(index)) as db:
            db.execute(f"PRAGMA user_version = {INDEX_VERSION + 1}")
    else:
        index.write_bytes(b"rubbish" * 999)
    before = index.read_bytes()
    with pytest.raises(Problem, match="file_is_newer" if newer else "store_damaged"):
        save_match(random_match(2), 0)
    assert index.read_bytes() == before
    assert len(list(data_folder("replays").iterdir())) == 2

    warnings = []
    assert save_match(record := random_match(3), 0, warnings.append).read_text() == write_replay(
        record
    )
    assert [each.code for each in warnings] == ["file_is_newer" if newer else "store_damaged"]


@pytest.mark.parametrize(
    "harm",
    [
        "DROP TABLE matches",
        "UPDATE matches SET summary = 7",
        "UPDATE matches SET summary = CAST(x'ff' AS TEXT)",
        "UPDATE matches SET summary = replace(summary, 'seat\":0', 'seat\":8')",
    ],
)
def test_a_history_with_a_damaged_row_is_called_damaged(harm):
    save_match(random_match(1), 0)
    with closing(sqlite3.connect(data_folder() / "history.sqlite")) as db, db:
        db.execute(harm)
    with pytest.raises(BadInput, match="store_damaged"):
        past_matches()


def test_a_match_that_went_on_in_two_ways_keeps_both_replays_and_counts_once():
    first, second = random_match(1), random_match(1, seed_of_later_rounds=2)
    assert second.rounds[0] == first.rounds[0] and second.rounds[1] != first.rounds[1]
    for record in (first, second, replace(second, rounds=second.rounds[:1]), second):
        path = save_match(record, 0)
    assert path.read_text() == write_replay(second)
    kept = {each.read_text() for each in path.parent.iterdir()}
    assert kept == {write_replay(first), write_replay(second)}
    os.utime(path, (0, time.time() + 1))  # Both were written within one tick of the disk's clock.
    for _index in ("as written", "made again"):
        (past,) = past_matches()
        assert (past.path, past.scores[-1]) == (path, second.rounds[-1].scores)
        (data_folder() / "history.sqlite").unlink()


def test_a_lost_index_is_made_again_from_the_replays():
    remember(name="Boris")
    for seed in range(3):
        save_match(random_match(seed), 1)
    before = past_matches()
    (data_folder() / "history.sqlite").unlink()
    assert past_matches() == before and len(before) == 3


@pytest.mark.parametrize("preset", ["party", "flip", "no-mercy"])
def test_a_replay_and_the_history_are_written_in_the_newest_format(preset):
    record = random_match(1, preset=preset)
    path = save_match(record, record.winners[0])
    save_match(random_match(2), None)
    assert path.read_text().startswith(f"uno-tui replay {REPLAY_VERSION}\n")
    assert parse_replay(path.read_text(), path) == record
    with closing(sqlite3.connect(data_folder() / "history.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (INDEX_VERSION,)
    assert statistics(past_matches()).with_friends.rounds_won > 0
