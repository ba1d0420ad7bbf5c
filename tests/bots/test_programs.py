"""Bots that are programs: `--bot exec:COMMAND`."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
from pathlib import Path
from random import Random

import psutil
import pytest

from tools.harness.processes import UNO, wait_for
from tools.harness.programs import need
from uno_protocol.invite import code_of
from uno_protocol.problem import Problem
from uno_protocol.rules import PRESETS, Rules
from uno_tui.bots.easy import easy
from uno_tui.bots.match import play_match
from uno_tui.engine import deal, view_of
from uno_tui.runtime.program_bot import open_bot
from uno_tui.runtime.simulation import simulate
from uno_tui.text.problems import explain

pytestmark = pytest.mark.integration

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text()
FIRST_MOVE = "exec:jq -r --unbuffered .moves[0]"
ONE_ROUND = Rules(scoring="none")
WITH_A_CHILD = "sleep 600 & echo $$ $! >pids.new; mv pids.new pids; "


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    need("jq")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uno_tui.runtime.program_bot.GRACE_S", 0.2)


def script(text):
    return f"exec:sh -c {shlex.quote(text)}"


def play(name, rules=ONE_ROUND, seats=2):
    with open_bot(name) as bot:
        return play_match(rules, [(name, bot), *[("easy", easy)] * (seats - 1)], 1, 0)


def all_have_ended(folder=Path()):
    for pid in (folder / "pids").read_text().split():
        try:
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            pass
    return True


@pytest.mark.parametrize("preset", ["classic", "party", "flip", "no-mercy"])
def test_the_manuals_example_sheds_the_most_points(preset):
    Path("mybot.jq").write_text(re.search(r"```jq\n(.*?)```", MANUAL, re.S)[1])
    asked = []
    with open_bot(re.search(r"'(exec:.* mybot\.jq)'", MANUAL)[1]) as program:

        def both(view, events, dice):
            asked.append(view)
            move = program(view, events[-5:], dice)
            worth = {each: view.points(getattr(each, "cards", ())) for each in view.legal_moves()}
            assert move == (max(worth, key=worth.get) if view.my_turn else None)
            return move

        rules = Rules(deck=PRESETS[preset].deck, scoring="none", jump_in=preset == "party")
        play_match(rules, [("jq", both), ("jq", both), ("easy", easy)], 1, 0)
    assert len(asked) > 10


def test_a_question_has_what_the_manual_promises_and_no_other_hand():
    state, events = deal(Rules(opening="number"), (0, 0), 1, bytes(32))
    view = view_of(state, state.turn)
    with open_bot(script("head -n 1 >asked; printf '\\357\\273\\277 draw\\r\\n'; cat")) as bot:
        assert bot(view, events[:0], Random(1)) in view.actions
    asked = json.loads(Path("asked").read_text())
    tables = re.findall(r"\| `View` \|.*?\n\n", MANUAL, re.S)
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", "".join(tables), re.M))
    assert set(asked["view"]) == set(re.findall(r"`([a-z_]+)", first_cells)) - {"legal_moves"}
    assert asked["view"]["hand"] == list(view.hand) and asked["view"]["rules"]["target"] == 500
    assert asked["moves"][-1] == "draw" and asked["moves"][0].startswith("play ")
    assert (asked["events"], asked["seed"]) == ([], Random(1).getrandbits(31))


def test_a_seed_gives_one_result_on_any_number_of_cores():
    bots = ["exec:jq -r --unbuffered '.moves[.seed % ([.moves | length - 1, 1] | max)]'", "easy"]
    assert simulate(ONE_ROUND, bots, 4, 1, cores=1) == simulate(ONE_ROUND, bots, 4, 1, cores=2)


@pytest.mark.parametrize(
    "name, clue",
    [
        ("exec:", "command after exec:"),
        ("exec:./absent", "could not be started: No such file"),
        ("exec:.", "could not be started: Permission denied"),
        ("exec:jq 'open", "could not be started: No closing quotation"),
    ],
)
def test_a_command_that_cannot_be_run_is_bad_input(name, clue):
    with pytest.raises(Problem) as caught:
        play(name)
    assert clue in explain(caught.value)


@pytest.mark.parametrize(
    "text, clue",
    [
        ("exit 3", "exited with status 3"),
        ("read x; kill -9 $$", "exited with status -9"),
        ("read x; yes draw", "floods"),
        ("read x; cat /dev/zero", "floods"),
        ("read x; echo play everything; sleep 600", "answered 'play everything'"),
        ("read x; printf '\\377\\033[2J\\n'; cat", "answered '�\\x1b[2J'"),
        ("read x; echo; cat", "answered ''"),
    ],
)
def test_a_faulty_program_is_stopped_with_the_reason_and_leaves_no_process(text, clue):
    with pytest.raises(Problem) as caught:
        play(script(WITH_A_CHILD + text))
    assert clue in explain(caught.value)
    wait_for(all_have_ended)


def test_no_shell_reads_the_command():
    with pytest.raises(Problem):
        play("exec:echo $(touch made) > made")
    assert not Path("made").exists()


def test_a_program_that_hangs_is_named_and_ended(monkeypatch):
    monkeypatch.setattr("uno_tui.bots.levels.THINKING_LIMIT_S", 0.5)
    with pytest.raises(Problem, match="bot_hung"):
        simulate(ONE_ROUND, ["easy", script(WITH_A_CHILD + "sleep 600")], 1, seed=1)
    wait_for(all_have_ended)


def test_a_program_that_cannot_start_ends_those_that_have():
    sleeper = ["sleep", f"600.{os.getpid()}"]
    with pytest.raises(Problem, match="bot_not_started"):
        simulate(ONE_ROUND, [f"exec:{shlex.join(sleeper)}", "exec:./absent"], 2, seed=1, cores=2)
    assert sleeper not in (each.info["cmdline"] for each in psutil.process_iter(["cmdline"]))


@pytest.mark.parametrize("end, how", [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGTERM)])
def test_a_simulation_that_is_killed_leaves_no_program(processes, end, how):
    hangs = script(WITH_A_CHILD + "sleep 600")
    command = [*UNO, "--simulate", 1, "--bot", "easy", "--bot", hangs]
    run = processes.start(command, cwd=Path.cwd(), stderr=subprocess.DEVNULL, process_group=0)
    wait_for(Path("pids").exists, "the bot to start")
    end(run.pid, how)
    wait_for(all_have_ended)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_guest_that_is_ended_on_its_way_to_a_table_leaves_no_program(processes, how):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        invite = f"uno://127.0.0.1:{silent.getsockname()[1]}/{code_of(bytes(32))}"
        command = [*UNO, "--join", invite, "--bot", script(WITH_A_CHILD + "sleep 600")]
        run = processes.start(command, cwd=Path.cwd(), stderr=subprocess.DEVNULL)
        wait_for(Path("pids").exists, "the bot to start")
        run.send_signal(how)
        wait_for(all_have_ended)


def test_a_program_plays_at_a_table_and_its_standard_error_is_shown(processes):
    table = ["--once", "--players", 2, "--bots", 1, "--pace", 0, "--set", "scoring=none"]
    invite = processes.host(*table).next("open")["invite"]
    bot = script(WITH_A_CHILD + "echo thinking >&2; " + FIRST_MOVE.replace(":", " "))
    guest = processes.uno("--join", invite, "--bot", bot, "--pace", 0, "--json")
    assert guest.next("match")["winners"]
    assert guest.ending() == (0, "thinking\n")
    wait_for(lambda: all_have_ended(processes.folder))
