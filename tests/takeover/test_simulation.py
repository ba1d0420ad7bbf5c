"""A quick batch of the takeover simulation, and proof that it catches a breach of each promise."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tests.faults.audit import Broken, require
from tests.faults.computers import Computer
from tests.faults.takeover_audit import TakeoverAudit
from tests.faults.takeovers import simulate_takeovers
from uno_protocol.requests import HandOver
from uno_tui.host.flow_control import UpdateWindow
from uno_tui.host.host import Host
from uno_tui.host.states import HostState
from uno_tui.takeover import gathering, rivals
from uno_tui.takeover.guest import GuestTakeover
from uno_tui.takeover.host import MovableHost

EVENTS = {
    "handed over",
    "taken over",
    "host died",
    "rival hosts",
    "two heirs",
    "rounds gathered",
    "forged",
    "relay down",
    "result in flight",
    "save failed",
    "host returned after the end",
}


def test_a_match_outlives_its_hosts():
    worlds = [simulate_takeovers(seed) for seed in range(40)]
    worlds += [simulate_takeovers(50182)]  # A dropped match, and then another with other seats.
    worlds += [simulate_takeovers(308)]  # An heir who knows only that the match is over.
    worlds += [simulate_takeovers(3825)]  # A match is dropped while an heir still has it.
    worlds += [simulate_takeovers(1428)]  # A rival whose standby has changed since it was seen.
    worlds += [simulate_takeovers(seed, the_host_dies) for seed in range(2)]
    for mishap in (a_guest_forges_a_round, everyone_is_cut_off_from_everyone):
        worlds += [simulate_takeovers(seed, mishap) for seed in (2, 3)]
    harm = sum((world.harm for world in worlds), Counter())
    assert set(harm) >= EVENTS


def is_caught(promise, prepare=lambda world: None, likeliest=0):
    with pytest.raises(Broken, match=promise):
        for seed in [*range(likeliest, 30), *range(likeliest)]:
            simulate_takeovers(seed, prepare)


def the_host_dies(world):
    """The first heir sleeps through the end of a round, and wakes as the host dies."""
    host, *guests = world.computers
    world.options = replace(world.options, rules=replace(world.options.rules, target=150))

    def mishap():
        if not all(each.copy and each.copy.roster.match for each in world.computers):
            world.clock.after(1, mishap)
            return
        heir, *others = sorted(guests, key=lambda each: each.client.table.you)
        for guest in guests:
            guest.forges = False
        heir.side = 1
        await_the_rounds_end(heir, others)

    def await_the_rounds_end(heir, others):
        if not others or others[0].copy.finished.rounds != heir.copy.finished.rounds:
            heir.crash()
            host.crash()
            heir.side, host.is_dead, world.mishaps = 0, True, 0
            heir.start()
        elif host.own_table.host.table.saved.stage == "over":
            heir.side = world.mishaps = 0
        else:
            world.clock.after(1, await_the_rounds_end, heir, others)

    world.mishap = mishap


def once_under_way(world, mishap, target=150):
    """Let this be the only mishap, on a network that loses nothing."""
    rules = replace(world.options.rules, target=target, hand_size=4)
    world.options = replace(world.options, rules=rules)
    world.network.loss = world.network.delays = world.network.repeats = 0
    for computer in world.computers:
        computer.forges, computer.path.delay_s = False, 0.1

    def when_ready():
        if all(each.copy and each.copy.roster.match for each in world.computers):
            world.mishaps = 0
            mishap(*world.computers)
        else:
            world.clock.after(0.1, when_ready)

    world.mishap = when_ready


def kill(host):
    host.is_dead = True
    host.crash()


def the_host_hands_over(world):
    once_under_way(world, lambda host, heir, *_: host.client.ask(HandOver(heir.client.table.you)))


def a_guest_forges_a_round(world):
    def mishap(host, *guests):
        guests[-1].forges = len(guests) > 1
        kill(host)

    once_under_way(world, mishap)


def the_relay_fails(world):
    once_under_way(world, lambda *_: world.stop_the_relay(90))


def the_host_dies_as_it_names_the_winner(world):
    once_under_way(world, lambda host, *_: world.after_the_next_result(host, kill), target=1)


def everyone_is_cut_off_from_everyone(world):
    def mishap(*computers):
        for side, computer in enumerate(computers):
            computer.side = side
        world._later(240, world._heal)

    once_under_way(world, mishap, target=40)


def the_host_stays_away(world):
    once_under_way(world, lambda host, *_: kill(host), target=40)


def the_first_heir_has_no_room(world):
    def mishap(host, *guests):
        first = min(guests, key=lambda each: each.client.table.you)
        # A lone heir hosts once it has room.
        world.fill_disk(first, 600 if len(guests) > 1 else 90)
        kill(host)
        world.clock.after(120, someone_hosts, host, guests)

    def someone_hosts(host, guests):
        tables = [each.own_table.host for each in guests if each.own_table]
        is_hosted = tables and not any(each.stalled for each in tables)
        require(is_hosted or not host.is_dead, "all stood still")

    once_under_way(world, mishap, target=40)


@pytest.mark.parametrize(
    ("mishap", "happens", "takeovers"),
    [
        (the_relay_fails, "relay down", 0),
        (the_host_dies_as_it_names_the_winner, "result in flight", 1),
        (the_host_stays_away, "host returned after the end", 1),
        (the_first_heir_has_no_room, "an heir had no room", 1),
    ],
)
def test_one_mishap(mishap, happens, takeovers):
    harm = sum((simulate_takeovers(seed, mishap).harm for seed in range(4)), Counter())
    assert harm[happens] and harm["taken over"] == 4 * takeovers


def test_the_tally_counts_a_result_that_was_in_flight():
    tallies = []

    def prepare(world):
        the_host_dies_as_it_names_the_winner(world)
        world._return_after_the_end = lambda host: None

    for seed in range(4):
        guest = simulate_takeovers(seed, prepare).computers[-1]
        tallies += guest.client.table.tally
    assert {each.matches for each in tallies} == {1}


def test_an_heir_that_blames_the_host_for_the_relay_is_caught(monkeypatch):
    step = GuestTakeover.step
    monkeypatch.setattr(GuestTakeover, "step", lambda self, now, is_online: step(self, now))
    is_caught("the relay's silence", the_relay_fails)


def test_a_result_that_comes_without_its_record_is_caught(monkeypatch):
    monkeypatch.setattr(Host, "_with_the_record", lambda self, update, room: update)
    is_caught("a result that was shown did not stand", the_host_dies_as_it_names_the_winner)


@pytest.mark.parametrize("is_too_long", [False, True])
def test_a_result_whose_record_nobody_got_is_not_lost_in_silence(monkeypatch, is_too_long):
    if is_too_long:
        monkeypatch.setattr(UpdateWindow, "spare_bytes", 0)
        monkeypatch.setattr(TakeoverAudit, "gathered", lambda self, gathering, table: None)
    for seed in range(3):
        world = simulate_takeovers(seed, the_host_dies_as_it_names_the_winner)
        guests = len(world.computers) - 1
        assert world.harm["told of result_lost"] == guests * is_too_long


def test_a_host_that_reopens_a_finished_match_is_caught(monkeypatch):
    monkeypatch.setattr(rivals.Witnesses, "is_kept_out", lambda self, join: False)
    is_caught("a finished match reopened", the_host_stays_away)


def test_an_heir_that_hosts_with_a_full_disk_is_caught(monkeypatch):
    monkeypatch.setattr(Computer, "has_room", lambda self: True)
    is_caught("all stood still", the_first_heir_has_no_room)


def test_an_old_host_that_plays_on_is_caught(monkeypatch):
    def forgetting(host, is_done=MovableHost.is_done.fget):
        if is_done(host):
            host.table.saved.retirement, host.state = None, HostState.SERVING
        return False

    monkeypatch.setattr(MovableHost, "is_done", property(forgetting))
    monkeypatch.setattr(rivals, "possible_rivals", lambda table: rivals.Rivals())
    is_caught("a table had two hosts", the_host_hands_over)


def test_a_host_that_sends_the_round_before_its_retirement_is_on_the_disk_is_caught(monkeypatch):
    def hasty(host, save, real=Host._save):
        real(host, (lambda table: True) if host.table.saved.retirement else save)

    monkeypatch.setattr(Host, "_save", hasty)
    is_caught("secrets leaked")


def test_an_heir_that_ignores_the_others_records_is_caught(monkeypatch):
    monkeypatch.setattr(gathering.Gathering, "_awaited", lambda self, now: [])
    is_caught("a finished round was lost", the_host_dies, likeliest=21)


def test_an_heir_that_gives_a_seat_another_key_is_caught(monkeypatch):
    def keyless(seat, member=gathering._member):
        made = member(seat)
        made.key = made.key if seat.name != "Guest 0" else bytes(32)
        return made

    monkeypatch.setattr(gathering, "_member", keyless)
    is_caught("a seat changed its key")


def test_an_heir_that_takes_any_signature_is_caught(monkeypatch):
    hosts_but = gathering.Gathering._hosts_but
    monkeypatch.setattr(
        gathering.Gathering, "_hosts_but", lambda self, sender: hosts_but(self, b"")
    )
    is_caught("a forged record was adopted", a_guest_forges_a_round)


def test_a_guest_that_holds_the_old_deal_against_a_new_host_is_caught(monkeypatch):
    def keeping_the_audit(client, table):
        client._heard = 0

    monkeypatch.setattr("uno_tui.client.client.Client._start_again", keeping_the_audit)
    is_caught("a false alarm", the_host_dies)


def test_hosts_that_never_stand_down_are_caught(monkeypatch):
    monkeypatch.setattr(rivals, "possible_rivals", lambda table: rivals.Rivals())
    monkeypatch.setattr("tests.faults.takeovers.LONGEST_MATCH_S", 600)
    is_caught("more or less than one host")
