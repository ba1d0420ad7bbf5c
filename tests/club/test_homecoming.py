"""A match that ended under an heir comes home, counts once, and is rated on two members' word."""

import asyncio
from contextlib import suppress
from random import Random
from threading import Event

import pytest
from msgspec.structs import replace

from tests.faults.takeovers import forged_round
from tests.takeover.test_hostile import key_of, match_with_a_roster
from tests.takeover.test_results import returns_having_finished
from tests.takeover.test_runtime import all_at, lose_the_host, short_linger
from tools.harness.clubs import account, arrive, asked_for, open_club, standings
from tools.harness.running import play, until
from tools.harness.table import Room, replay_in
from tools.harness.terminal import PATIENCE_S
from uno_protocol.club_queries import OverviewQuery
from uno_protocol.deal import RoundRecord
from uno_protocol.handshake import prove_seat
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.messages import Bring, Fetch, FetchPart, Part
from uno_protocol.problem import Problem
from uno_protocol.requests import HandOver, Say, SetLastRound, TakeBack
from uno_protocol.takeover import MatchCopy, MatchEnd, SignedRounds
from uno_protocol.takeover_keys import attest, is_attested, sign_rounds, standby_key
from uno_protocol.transfer import part_of
from uno_protocol.wire import pack, unpack
from uno_tui.club import homecoming
from uno_tui.club.ratings import NEWCOMER
from uno_tui.host.match import record_page
from uno_tui.runtime.hosting.results import PlaceReporter
from uno_tui.runtime.playing.session import host_table
from uno_tui.takeover import rivals
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.handover import packed_for_heir
from uno_tui.takeover.match_ends import MatchEnds
from uno_tui.takeover.roster import roster_of

__all__ = ["lose_the_host", "short_linger"]

LONG = ["--set", "target=10000", "--set", "hand_size=2", "--pace", "0", "--players", "3"]


def after_one_round():
    room, *players = match_with_a_roster(club=True)
    room.play(until=lambda: room.stage == "scores")
    room.wait(3)
    return room, *players


def ending(room, signer, seed=0, keeps=None, source=None):
    """The match played on to an end, as if under this heir, who had it from the club."""
    own = tuple(unpack(each, RoundRecord) for each in room.table.records[:keeps])
    copy, dice = MatchCopy(roster_of(room.table), SignedRounds(own)), Random(seed)
    while round := forged_round(copy, dice):
        copy = replace(copy, finished=SignedRounds((*copy.finished.rounds, round)))
    return signed_by(signer, copy.roster.match.id, copy.finished.rounds, source)


def signed_by(signer, match, rounds, source=None):
    key, packed = standby_key(signer.client.identity.seat_key), [pack(each) for each in rounds]
    attestation = attest(key, match, packed, source or signer.room.table.invite.code)
    return MatchEnd(match, SignedRounds(rounds, sign_rounds(key, match, packed), attestation), 0)


def code_as_heir(player):
    return code_of(public_key(standby_key(player.client.identity.seat_key)))


def offer(player, match, part):
    channel = player.client.connection.channel
    proof = prove_seat(channel, player.client.identity.seat_key)
    return channel, Bring(key_of(player), proof, match, part)


def bring(room, player, end):
    """The club's last word."""
    part = Part(0, len(pack(end)), b"")
    while (receipt := room.club.homecoming.hear(*offer(player, end.match, part))).answer == "more":
        part = part_of(pack(end), FetchPart(receipt.offset))
    return receipt.answer


def counts(club):
    """Each member's matches, and whether any rating has moved."""
    totals = [each for _, each in club.standings()]
    return [each.matches for each in totals], any(each.rating != NEWCOMER for each in totals)


def is_the_result(room, end):
    return tuple(replay_in(room.ledger, end.match).rounds) == end.signed.rounds


def test_an_heirs_own_word_counts_unrated_until_another_player_confirms_it():
    room, ann, bob, cyd = after_one_round()
    end, other = ending(room, bob), ending(room, cyd, seed=1)

    def shown():
        return [each.rated for each in room.club.answer(key_of(ann), OverviewQuery()).matches]

    assert [bring(room, bob, end), bring(room, bob, end)] == ["settled"] * 2
    assert counts(room.club) == ([1, 1, 1], False) and shown() == [False]
    room.restart_host()
    assert bring(room, cyd, end) == "settled"
    assert counts(room.club) == ([1, 1, 1], True) and shown() == [True]
    before = room.club.standings()
    assert [bring(room, each, other) for each in (ann, bob)] == ["settled"] * 2
    assert room.club.standings() == before and is_the_result(room, end)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_table_learns_that_an_ending_is_confirmed_without_reading_the_ledger(restarts):
    room, _, bob, cyd = after_one_round()
    end = ending(room, bob)
    bring(room, bob, end)
    assert not room.club.is_confirmed(end.match)
    bring(room, cyd, end)
    if restarts:
        room.restart_host()
    room.ledger.close()
    assert room.club.is_confirmed(end.match)


def test_a_second_device_of_the_heir_confirms_nothing():
    room, _, bob, _ = after_one_round()
    phone = room.join("Phone", watch=True)
    room.club.join(key_of(phone), key_of(bob))
    bring(room, phone, ending(room, bob))
    assert counts(room.club) == ([1, 1, 1], False)


def test_after_a_second_heir_it_takes_the_games_of_two_players():
    room, ann, bob, cyd = after_one_round()
    end = ending(room, cyd, source=code_as_heir(bob))
    bring(room, bob, end)
    assert counts(room.club) == ([1, 1, 1], False)
    bring(room, ann, end)
    assert counts(room.club) == ([1, 1, 1], True)


def test_an_heirs_word_for_one_ending_is_none_for_another():
    room, _, bob, cyd = after_one_round()
    true, other = ending(room, cyd), ending(room, cyd, seed=1, source=code_as_heir(bob))
    signed = replace(other.signed, attestation=true.signed.attestation)
    bring(room, bob, replace(other, signed=signed))
    assert counts(room.club) == ([1, 1, 1], False)


def test_a_guest_keeps_the_word_of_the_heir_who_ended_the_match():
    room, ann, bob, cyd = after_one_round()
    first, ends = ending(room, bob), MatchEnds(ann.client, ())
    again = signed_by(cyd, first.match, first.signed.rounds, source=code_as_heir(bob))
    for end in (first, again):
        ends.keep(MatchCopy(roster_of(room.table), end.signed))
    assert ends.kept[first.match].signed == first.signed


def test_a_confirmed_ending_replaces_a_forged_one_that_came_first():
    room, ann, bob, cyd = after_one_round()
    bring(room, bob, ending(room, bob, seed=1))
    bring(room, ann, true := ending(room, cyd, seed=2))
    assert counts(room.club) == ([1, 1, 1], True) and is_the_result(room, true)


def test_one_who_had_no_part_in_the_heirs_deals_does_not_vouch_for_them():
    room, _, bob, cyd = after_one_round()
    forged, ends = ending(room, bob), MatchEnds(cyd.client, ())
    assert ends.keep(MatchCopy(roster_of(room.table), forged.signed))
    assert bring(room, cyd, *ends.kept.values()) == "settled"
    assert counts(room.club) == ([1, 1, 1], False)


@pytest.mark.parametrize("confirmed", [False, True])
def test_the_clubs_own_ending_wins(confirmed):
    room, _, bob, cyd = after_one_round()
    bring(room, cyd if confirmed else bob, ending(room, bob))
    room.table.match.last_round = True
    room.play()
    recorded = replay_in(room.ledger, room.table.match.tag.id)
    assert [pack(each) for each in recorded.rounds] == room.table.records
    assert counts(room.club) == ([1, 1, 1], True)
    assert all(len(room.ledger.ratings_of(id, 5)) == 1 for id in (1, 2, 3))


@pytest.mark.parametrize(
    "fault", ["another first round", "unfinished", "scores", "signature", "seats", "too long"]
)
def test_a_record_that_is_not_the_clubs_match_is_refused(fault, monkeypatch):
    room, _, bob, cyd = after_one_round()
    end = ending(room, bob, keeps=0 if fault == "another first round" else None)
    *rounds, last = end.signed.rounds
    match fault:
        case "unfinished":
            end = signed_by(bob, end.match, tuple(rounds))
        case "scores":
            end = signed_by(bob, end.match, (*rounds, replace(last, scores=(600, 600, 600))))
        case "seats":
            end = signed_by(bob, end.match, (*rounds, replace(last, secrets=(None,) * 4)))
        case "signature":
            end = replace(end, signed=replace(end.signed, signature=bytes(96)))
        case "too long":
            monkeypatch.setattr(homecoming, "MOST_BYTES", 100)
    assert bring(room, cyd, end) == "refused"
    assert counts(room.club) == ([], False)


def test_only_a_player_brings_a_match_home_and_only_one_that_the_club_dealt():
    room, _, bob, cyd = after_one_round()
    end = ending(room, bob)
    bring(room, room.join("Dee", watch=True), end)
    assert bring(room, cyd, replace(end, match=bytes(16))) == "later"
    channel, as_bob = offer(bob, end.match, part_of(pack(end), FetchPart(0)))
    assert room.club.homecoming.hear(channel, replace(as_bob, key=key_of(cyd))) is None
    assert counts(room.club) == ([], False)


def test_a_round_that_never_left_the_club_does_not_stand_in_the_way():
    room, ann, bob, cyd = match_with_a_roster(club=True)
    for each in (bob, cyd):
        room.table.member(each.id).stand_in, each.online = True, False
    room.table.member(ann.id).operator = True
    room.play(until=lambda: room.stage == "scores")
    room.wait(3)
    assert bring(room, cyd, ending(room, bob, keeps=0)) == "settled"
    assert counts(room.club) == ([1, 1, 1], True)


def test_one_players_word_stops_no_match_that_another_is_playing():
    room, ann, bob, cyd = after_one_round()
    cyd.online = False
    room.wait(10)
    bring(room, bob, ending(room, bob))
    assert returns_having_finished(room, bob).farewell == "finished_elsewhere"
    assert room.table.in_match and ann.table.stage != "lobby"


def test_nor_one_at_an_heirs_table():
    room, _, bob, cyd = match_with_a_roster()
    room.table.saved.takeovers, cyd.online = 1, False
    room.wait(10)
    assert returns_having_finished(room, bob).farewell == "finished_elsewhere"
    assert room.table.in_match


def test_nor_one_whose_players_are_on_their_way_back():
    room, ann, bob, cyd = after_one_round()
    ann.online = cyd.online = False
    room.restart_host()
    bob = returns_having_finished(room, bob)
    assert room.table.in_match and not (bob.farewell or bob.table)
    room.wait(rivals.RETURN_S + 6)
    assert bob.table.stage == "lobby"


async def second_round_at(running, club, *sessions):
    sessions = [*sessions]
    sessions += [
        await arrive(running, club, name) for name in ("Ann", "Bob", "Cyd")[len(sessions) :]
    ]
    await play([each.guest for each in sessions], lambda: club.table.host.table.records)
    await until(lambda: all(each.takeover.machine.copy for each in sessions))
    await until(lambda: all(each.takeover.machine.copy.finished.rounds for each in sessions))
    return sessions


async def end_it_and_go_home(*sessions):
    guests = [each.guest for each in sessions]
    for guest in guests:
        guest.ask(TakeBack())
        guest.ask(SetLastRound(True))
    await play(guests, lambda: all(each.record and each.record.winners for each in guests))
    for each in reversed(sessions):
        await each.end("for_good")


@pytest.mark.parametrize("flags", [[], ["--new-invite"]])
async def test_a_match_comes_home_to_a_club_that_died(running, lose_the_host, flags):
    club = await open_club(running, *LONG)
    ann, bob, cyd = await second_round_at(running, club)
    await club.close("broken_off")
    await lose_the_host(ann)
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: all_at(bob, cyd))
    await end_it_and_go_home(bob, cyd)

    club, lines = await open_club(running, *flags), []
    reporter = PlaceReporter(club, lambda *_: None, lines.append)
    reporter.tell_of_takeovers(lines.append, lambda record, table: lines.append(record))
    for name in ("Cyd", "Bob"):
        back = await arrive(running, club, name)
        assert back.guest.table.stage == "lobby" and back.seat.read_ends() == ()
        assert counts(club.club) == ([1, 1, 1], True)
    assert [each.rounds for each in lines] == [cyd.guest.record.rounds]


@pytest.mark.parametrize("slow", ["check_match", "record_testimony"])
async def test_a_slow_homecoming_holds_up_nobody_else(running, lose_the_host, monkeypatch, slow):
    club = await open_club(running, *LONG)
    ann, bob, cyd = await second_round_at(running, club)
    await club.close("broken_off")
    await lose_the_host(ann, cyd)
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: all_at(bob))
    await end_it_and_go_home(bob)

    club, began, done = await open_club(running), Event(), Event()
    dee = await arrive(running, club, "Dee")
    running.callback(done.set)
    real = getattr(owner := homecoming if slow == "check_match" else club.club, slow)
    monkeypatch.setattr(
        owner, slow, lambda *it: (began.set(), done.wait(PATIENCE_S), real(*it))[-1]
    )
    arriving = asyncio.create_task(arrive(running, club, "Bob"))
    await until(began.is_set)
    dee.guest.ask(Say("Hello"))
    await until(lambda: not dee.guest.client.requests)
    assert not standings(club.club)
    done.set()
    await until(lambda: standings(club.club))
    arriving.cancel()
    await asyncio.gather(arriving, return_exceptions=True)


@pytest.mark.parametrize("poses_as_the_club", [False, True])
async def test_an_honest_heir_does_not_bear_out_the_forger_whose_rounds_it_took_over(
    running, lose_the_host, monkeypatch, poses_as_the_club
):
    club = await open_club(running, *LONG)
    ann, forger, heir = await second_round_at(running, club)
    await club.close("broken_off")
    await lose_the_host(ann, forger)
    copy, machine = heir.takeover.machine.copy, forger.takeover.machine
    rounds = (*copy.finished.rounds, forged_round(copy, Random(0)))
    key, match = machine.standbys.host_key(machine.place), copy.roster.match.id
    signature = sign_rounds(key, match, [pack(each) for each in rounds])
    if poses_as_the_club:
        signature = copy.finished.signature[:32] + signature[32:]
    heir.takeover.machine.copy = replace(copy, finished=SignedRounds(rounds, signature))
    await until(lambda: heir.takeover.machine.chance)
    heir.takeover.accept()
    await until(lambda: all_at(heir))
    await end_it_and_go_home(heir)
    forger.seat.save_ends(tuple(replace(end, missed=0) for end in heir.seat.read_ends()))

    monkeypatch.setattr(rivals, "RETURN_S", 0)
    club = await open_club(running)
    for name in ("Bob", "Cyd"):
        with suppress(Problem):  # The first is turned away if the match still stands.
            await arrive(running, club, name)
    assert len(club.club.ledger.testimonies(match)) == 2
    assert rounds[-1] in replay_in(club.club.ledger, match).rounds
    assert counts(club.club) == ([1, 1, 1], False)


async def test_a_match_that_was_handed_over_comes_home_with_the_host(running):
    async def at_the_screen(*flags):
        with account("Ann"):
            session = await host_table(asked_for("--club", "Friday", *flags), "Ann", None, None)
        running.push_async_callback(session.end, "broken_off")
        return session

    ann = await at_the_screen(*LONG)
    club = ann.hosted
    _, bob, cyd = await second_round_at(running, club, ann)
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: all_at(bob, ann, cyd) and club.is_closed)
    await end_it_and_go_home(bob, ann, cyd)
    club = (await at_the_screen()).hosted.club
    assert standings(club) == {"Ann": 1, "Bob": 1, "Cyd": 1} and counts(club)[1]


@pytest.mark.parametrize("source", ["club", "heir"])
def test_a_table_that_is_handed_over_is_had_on_the_word_of_its_sender(source):
    room, _, bob, cyd = after_one_round()
    room.table.match.source, heirs = room.table.invite.code, Room().table
    sender = room.table.invite.code if source == "club" else code_as_heir(bob)
    gathering = Gathering(MatchCopy(roster_of(room.table)), key_of(cyd))
    gathering.inherit(packed_for_heir(room.table), sender)
    gathering.finish(heirs)
    page = record_page(heirs, Fetch(1, 0), bytes(32), size=1 << 20)
    signed = SignedRounds((unpack(page.data, RoundRecord),), page.signature, page.attestation)
    assert is_attested(signed, page.match, room.table.invite.code) == (source == "club")


async def test_a_club_with_no_screen_says_where_its_match_went(running, lose_the_host):
    club = await open_club(running, *LONG)
    ann, bob, cyd = await second_round_at(running, club)
    await club.close("broken_off")
    await lose_the_host()
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: all_at(bob, ann, cyd))

    club, lines, warnings = await open_club(running), [], []
    reporter = PlaceReporter(club, lambda *_: None, warnings.append)
    reporter.tell_of_takeovers(lines.append, lambda record, table: lines.append(record.winners))
    await until(lambda: lines and club.table.host.table.saved.stage == "lobby")
    await end_it_and_go_home(bob, ann, cyd)
    await arrive(running, club, "Ann")
    await until(lambda: len(lines) > 1)
    assert lines == [str(bob.invite), ann.guest.record.winners]
    assert warnings == []
