"""Matches between bots, anyone's own included."""

import multiprocessing
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import pytest

import uno_tui.bots
from tools.harness.processes import UNO, wait_for
from tools.harness.terminal import PATIENCE_S
from uno_protocol.events import Event, MissedUno, Played, Secret
from uno_protocol.moves import Move, Play
from uno_protocol.problem import BadInput, Problem
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.view import View
from uno_tui.bots import Bot
from uno_tui.bots.easy import easy
from uno_tui.bots.levels import find_bot
from uno_tui.bots.match import play_match
from uno_tui.bots.normal import normal
from uno_tui.runtime.simulation import interval, simulate
from uno_tui.text.problems import explain

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
ONE_ROUND = Rules(scoring="none")
FAULTY = """
import os, sys, time
from uno_tui.bots import Challenge, Draw, Pass, Play

def raises(view, events, dice): return 1 / 0
def exits(view, events, dice): sys.exit(3)
def dies(view, events, dice): os._exit(3)
def passes(view, events, dice): return Pass()
def challenges(view, events, dice): return Challenge()
def babbles(view, events, dice): return "R5"
def swaps(view, events, dice): return Play(view.hand[:1], swap=2**70)
def swaps_more(view, events, dice): return Play(view.hand[:1], swap=10**5000)
def interrupts(view, events, dice): raise KeyboardInterrupt
def hangs(view, events, dice):
    open("hanging", "w").close()
    time.sleep(600)
def dozes(view, events, dice): return None
def hoards(view, events, dice):
    return Draw() if Draw() in view.actions else (view.actions or view.legal_moves())[0]
"""


@pytest.fixture
def own_bots(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert example
    (tmp_path / "mybot.py").write_text(example[1], encoding="utf-8")
    (tmp_path / "faulty.py").write_text(FAULTY, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in "mybot", "faulty":
        sys.modules.pop(name, None)


def watching(bot: Bot, asked: list[tuple[View, list[Event]]]) -> tuple[str, Bot]:
    def watched(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        asked.append((view, list(events)))
        return bot(view, events, dice)

    return "watched", watched


def silent(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    move = easy(view, events, dice)
    return Play(move.cards, move.colour, move.swap) if isinstance(move, Play) else move


def test_a_seed_gives_one_tally_on_any_number_of_cores() -> None:
    rules, bots = Rules(target=100, jump_in=True), ["hard", "normal", "easy"]
    done: list[int] = []
    tally = simulate(rules, bots, 9, seed=1, progress=done.append, cores=2)
    assert tally == simulate(rules, bots, 9, seed=1, cores=1)
    assert tally != simulate(rules, bots, 9, seed=2, cores=1)
    assert done == list(range(1, 10))
    assert sum(tally.match_wins) == tally.matches == 9 < sum(tally.round_wins)


@pytest.mark.parametrize("weaker, stronger", [("easy", "normal"), ("normal", "hard")])
def test_the_stronger_level_wins_more_and_is_tallied_in_its_place(
    weaker: str, stronger: str
) -> None:
    tally = simulate(Rules(target=200), [weaker, stronger], 50, seed=1, cores=1)
    assert tally.match_wins[1] > tally.match_wins[0]


def test_partners_win_together() -> None:
    wins = simulate(Rules(teams=True, target=50), ["easy"] * 4, 7, seed=1, cores=1).match_wins
    assert wins[:2] == wins[2:] and sum(wins) == 14


def test_a_bot_takes_each_seat_in_turn_and_sees_only_its_own_secrets() -> None:
    asked: list[tuple[View, list[Event]]] = []
    for number in range(3):
        play_match(ONE_ROUND, [watching(easy, asked), ("easy", easy), ("easy", easy)], 1, number)
    assert {view.seat for view, _ in asked} == {0, 1, 2}
    for view, events in asked:
        assert {event.seat for event in events if isinstance(event, Secret)} == {view.seat}


def test_every_seat_wins_some_races_to_catch_and_to_jump_in() -> None:
    asked: list[tuple[View, list[Event]]] = []
    bots = [watching(silent, asked), *[("normal", normal)] * 3]
    for number in range(0, 160, 4):
        play_match(Rules(scoring="none", jump_in=True), bots, 1, number)
    events = {event for _, seen in asked for event in seen}
    catchers = {e.caught_by for e in events if isinstance(e, MissedUno) and e.seat == 0}
    assert catchers == {1, 2, 3}
    assert {e.seat for e in events if isinstance(e, Played) and e.jumped_in} == {1, 2, 3}


def test_time_runs_out_on_a_forgotten_uno_before_the_next_move() -> None:
    asked: list[tuple[View, list[Event]]] = []
    rules = Rules(scoring="none", uno_check="forgotten")
    for number in range(10):
        play_match(rules, [("silent", silent), watching(easy, asked)], 1, number)
    # The penalty is the last thing seen, so it came before the move that was being asked for.
    assert any(isinstance(events[-2], MissedUno) for _, events in asked)


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize("preset", PRESETS)
def test_the_example_in_the_manual_plays(preset: str) -> None:
    rules, players = PRESETS[preset], [(name, find_bot(name)) for name in ("mybot:play", "easy")]
    assert any(0 in play_match(rules, players, 1, number).round_winners for number in range(9))


def test_the_manual_has_every_public_name() -> None:
    assert [name for name in uno_tui.bots.__all__ if not re.search(rf"`{name}\b", MANUAL)] == []


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize(
    "bot, cores, code, clue",
    [
        ("raises", 1, "bot_raised", "ZeroDivisionError"),
        ("raises", 2, "bot_raised", "ZeroDivisionError"),
        ("exits", 1, "bot_raised", "SystemExit"),
        ("dies", 2, "bot_raised", "ended"),
        ("passes", 2, "bot_illegal", "Pass"),
        ("babbles", 1, "bot_gave_no_move", "R5"),
        ("swaps", 1, "bot_illegal", str(2**70)),
        ("swaps_more", 1, "bot_illegal", "Play"),
        ("interrupts", 1, "bot_raised", "KeyboardInterrupt"),
        ("dozes", 1, "bot_gave_no_move", "None"),
    ],
)
def test_a_faulty_bot_is_named_and_stops_the_run(
    bot: str, cores: int, code: str, clue: str
) -> None:
    with pytest.raises(Problem) as caught:
        simulate(ONE_ROUND, ["easy", f"faulty:{bot}"], 10**9, seed=1, cores=cores)
    fields = caught.value.fields
    assert (caught.value.code, fields["bot"]) == (code, f"faulty:{bot}")
    assert clue in explain(caught.value)
    assert not multiprocessing.active_children()


@pytest.mark.usefixtures("own_bots")
def test_bots_that_never_go_out_are_stopped(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("uno_tui.bots.match.MAX_STEPS", 500)
    with pytest.raises(Problem) as caught:
        play_match(ONE_ROUND, [("hoards", find_bot("faulty:hoards"))] * 2, 1, 0)
    assert caught.value.code == "bots_stalled"
    assert caught.value.fields == {"bots": "hoards", "steps": 500}


@pytest.mark.usefixtures("own_bots")
def test_a_bot_that_only_draws_is_named() -> None:
    with pytest.raises(Problem, match="bot_only_draws") as caught:
        simulate(Rules(), ["easy", "faulty:hoards"], 1000, seed=1, cores=1)
    assert caught.value.fields["bot"] == "faulty:hoards"


@pytest.mark.usefixtures("own_bots")
@pytest.mark.integration
def test_a_bot_that_hangs_is_named(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uno_tui.bots.levels.THINKING_LIMIT_S", 1.0)
    with pytest.raises(Problem, match="bot_hung") as caught:
        simulate(ONE_ROUND, ["easy", "faulty:hangs"], 1, seed=1)
    assert caught.value.fields["bot"] == "faulty:hangs"
    assert not multiprocessing.active_children()


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize("mode", ["simulate", "join"])
def test_sigterm_ends_a_bot_that_hangs(processes, mode: str) -> None:
    if mode == "join":
        invite = processes.host("--players", 2, "--bots", 1, "--pace", 0).next("open")["invite"]
        flags = ["--join", invite, "--pace", 0]
    else:
        flags = ["--simulate", 1, "--bot", "easy"]
    command = [*UNO, *flags, "--bot", "faulty:hangs"]
    run = processes.start(command, cwd=processes.folder, stderr=subprocess.PIPE, text=True)
    wait_for((processes.folder / "hanging").exists, "the bot to hang")
    run.terminate()
    # A worker shares the pipe, so it closes only when every process has ended.
    assert "Traceback" not in run.communicate(timeout=PATIENCE_S)[1]


@pytest.mark.usefixtures("own_bots")
@pytest.mark.parametrize("bot, clue", [("swaps", "illegal move"), ("hangs", "did not answer")])
def test_a_faulty_bot_at_a_table_is_named_in_one_line(processes, bot: str, clue: str) -> None:
    invite = processes.host("--players", 2, "--bots", 1, "--pace", 0).next("open")["invite"]
    impatient = "from uno_tui.bots import levels; levels.THINKING_LIMIT_S = 2\n"
    (processes.folder / "faulty.py").write_text(impatient + FAULTY)
    status, said = processes.uno("--join", invite, "--bot", f"faulty:{bot}", "--pace", 0).ending()
    assert (status, said.count("\n")) == (1, 1) and f"faulty:{bot}" in said and clue in said


@pytest.mark.parametrize("mode", ["--simulate", "--join"])
def test_a_bot_that_raises_gets_its_traceback_and_an_illegal_move_its_reason(processes, mode):
    (processes.folder / "faulty.py").write_text(FAULTY)
    (processes.folder / "broken.py").write_text("import os\nos.nothing\n")

    def said_by(bot):
        if mode == "--simulate":
            return processes.uno(mode, 1, "--bot", "easy", "--bot", bot).ending()[1]
        host = processes.host("--once", "--players", 2, "--bots", 1, "--pace", 0)
        invite = host.next("open")["invite"]
        return processes.uno(mode, invite, "--bot", bot, "--pace", 0).ending()[1]

    for bot, place in [
        ("faulty:raises", 'faulty.py", line 5, in raises'),
        ("broken:bot", 'broken.py", line 2, in <module>'),
    ]:
        first, frame, *_, last = said_by(bot).splitlines()
        assert first == "Traceback (most recent call last):" and frame.endswith(place)
        assert last.startswith(f"uno-tui: The bot {bot} ")
    assert said_by("absent:bot").count("\n") == 1
    assert said_by("faulty:challenges").endswith("Challenge(). There is no +4 to challenge.\n")


@pytest.mark.parametrize(
    "rules, bots, code",
    [
        (Rules(), ["easy"], "seat_count"),
        (Rules(teams=True), ["easy"] * 3, "teams_seats"),
        (Rules(), ["easy", "herd"], "unknown_bot"),
    ],
)
def test_a_bad_table_is_refused(rules: Rules, bots: list[str], code: str) -> None:
    with pytest.raises(BadInput, match=code):
        simulate(rules, bots, 10, seed=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_stops_the_workers_in_silence() -> None:
    script = """
import signal
from uno_protocol.rules import Rules
from uno_tui.runtime.simulation import simulate
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    simulate(Rules(), ["easy"] * 2, 10**9, 1, lambda done: print(done, flush=True), cores=2)
except KeyboardInterrupt:
    pass
"""
    command, pipe = [sys.executable, "-c", script], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True) as run:
        assert run.stdout and run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        # The workers share these pipes, so they close only when all have ended.
        _, errors = run.communicate(timeout=30)
    assert (run.returncode, errors) == (0, b"")


def test_wilson_intervals() -> None:
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)
    assert interval(0, 0) == (0, 1)
