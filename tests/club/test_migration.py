"""Standing tables, as releases 1.0 and 2.0 wrote them, become clubs.

In each, Ana has played a match, and Борис is in the second round of another.
"""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from tools.harness.clubs import account, arrive, asked_for, standings
from tools.harness.running import play
from uno_tui.cli.headless_output import report_open
from uno_tui.runtime.hosting.clubs import club_names
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.storage.folders import club_folders, data_folder
from uno_tui.storage.store import Store

SAMPLES = Path(__file__).parent / "standing"
COMMAND = [
    "--headless",
    "--players",
    "2",
    "--bots",
    "1",
    "--set",
    "target=150",
    "--set",
    "hand_size=3",
]


@pytest.fixture(params=["1", "2"])
def old(request):
    (sample,) = (SAMPLES / request.param).glob("*.sqlite")
    data_folder("tables").mkdir(parents=True)
    with account("Борис"):
        data_folder("seats").mkdir(parents=True)
        shutil.copy(sample.with_name("seat.json"), data_folder("seats"))
    return read_table(Path(shutil.copy(sample, data_folder("tables"))))


def on_any_port(to_open):
    network = replace(to_open.config.network, port=0)
    return to_open._replace(config=replace(to_open.config, network=network))


def totals(club):
    return {member.name: totals[:3] for member, totals in club.standings()}


async def test_the_old_command_opens_the_club_with_all_that_the_table_had(running, old):
    to_open = asked_for(*COMMAND)
    kept = ("host_key", "door_key", "network", "invite_host")
    assert all(getattr(to_open.config, each) == getattr(old.config, each) for each in kept)
    assert to_open.saved.match.round == old.saved.match.round and not old.path.exists()

    place = await running.host(on_any_port(to_open))
    carried = {row.name: row.score for row in old.saved.leaderboard if any(row.score)}
    assert totals(place.club) == carried and place.store.warnings == []
    boris = (await arrive(running, place, "Борис")).guest
    assert (boris.table.seat, boris.table.match) == (0, old.saved.match.tag)
    await play([boris], lambda: boris.table.stage == "over")
    assert standings(place.club)["Борис"] == 1
    (result,) = place.club.ledger.recent_results(9)
    later_rounds = len(place.table.host.table.records) - len(old.contents.rounds)
    assert sum(each.rounds_won for each in result.placings) == later_rounds


async def test_the_old_command_names_the_club_that_it_now_opens(running, old, capsys):
    report_open(await running.host(on_any_port(asked_for(*COMMAND))), as_json=False)
    assert capsys.readouterr().out.startswith("The club club-1 is open.")


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("owner", "step"), [(Store, "save"), (Path, "rename"), (Path, "touch"), (Store, "close")]
)
def test_a_kill_during_the_migration_loses_nothing(old, monkeypatch, owner, step):
    real = getattr(owner, step)

    def kill(target, *arguments, **options):
        if step == "close" and target.path != old.path:
            return real(target, *arguments, **options)
        if step == "close":
            real(target)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, step, kill)
        asked_for(*COMMAND)
    assert old.path.exists()
    # A killed process holds no locks, but this one lives on.
    for lock in data_folder().rglob("*.lock"):
        lock.unlink()
    to_open = asked_for(*COMMAND)
    assert to_open.config.host_key == old.config.host_key
    assert to_open.contents.rounds == old.contents.rounds
    assert club_names() == ["club-1"] and len(club_folders()) == 1 and not old.path.exists()
