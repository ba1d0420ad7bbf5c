"""A tournament in a club's hall, with the real hosts and clients on a fake clock."""

import pytest
from msgspec.structs import replace

from tools.harness.hall import ClubRoom
from tools.harness.table import NAMES, ONE_ROUND
from uno_protocol.club_queries import OverviewQuery, TournamentQuery
from uno_protocol.hall import HALL
from uno_protocol.handshake import operator_key
from uno_protocol.requests import (
    AskForSeat,
    BeginTournament,
    CancelTournament,
    CloseTable,
    HandOver,
    JoinMembers,
    OpenTournament,
    RemoveMember,
    Rename,
    SignUp,
    ToLobby,
)
from uno_protocol.rules import Rules
from uno_protocol.takeover import Standby
from uno_protocol.tournament import Terms
from uno_tui.club.tournament import progress
from uno_tui.club.tournament.director import BREAK_S
from uno_tui.club.tournament.state import Plan
from uno_tui.host.policies import ONE_MATCH

TERMS = Terms("classic", ONE_ROUND, matches=2)


def in_hall(room, *names, **kind):
    return [room.join(name, **kind).go_to(HALL) for name in names]


def operator(room):
    return in_hall(room, "Op", operator_key=operator_key(room.host_key))[0]


def signed_up(entrants, terms=TERMS, room=None):
    room = room or ClubRoom(pace_s=0)
    people = in_hall(room, *NAMES[:entrants])
    assert people[0].ask(OpenTournament(terms)) is None
    assert [each.ask(SignUp(True)) for each in people] == [None] * entrants
    return room, *people


def begun(entrants, terms=TERMS):
    room, *people = signed_up(entrants, terms)
    assert people[0].ask(BeginTournament()) is None
    room.wait(1)
    return room, *people


def tournament(room):
    return room.club_host.hall.saved.tournament


def play_heat(room):
    """Until everyone is back in the hall."""
    room.play(lambda: not tournament(room).unfinished and len(room.tables.by_id) == 1)
    room.wait(1)


def play_out(room):
    room.play(lambda: tournament(room).is_over and len(room.tables.by_id) == 1)
    room.wait(1)
    return {row.name: row for row in room.club.ledger.tournament(tournament(room).id).rows}


def fetch(player, query):
    player.client.downloads.ask(query)
    player.room.settle()
    return player.news[-1].answer


def test_people_are_taken_to_their_tables_and_back_and_the_final_decides():
    room, *people = begun(9)
    assert sorted(len(each.table.seats) for each in people) == [4] * 4 + [5] * 5
    assert {(each.table.heat.number, each.table.stage) for each in people} == {(1, "play")}
    play_heat(room)
    brief = people[3].hall.tournament
    assert (brief.stage, brief.heat, brief.you.name, brief.you.matches) == ("break", 1, "Dee", 1)
    room.play(lambda: tournament(room).has_final)
    room.wait(1)
    waiting = [each for each in people if each.hall]
    best = [row.name for row in fetch(waiting[0], TournamentQuery(brief.id)).rows[:4]]
    (final,) = waiting[0].hall.tables
    assert sorted(each.name for each in final.seats) == sorted(best)
    watcher = waiting[0].go_to(final.id, watch=True)
    room.play(lambda: watcher.table.stage == "over")
    winner = watcher.table.names[watcher.view.result.winners[0]]

    rows = play_out(room)
    assert next(iter(rows)) == winner and set(list(rows)[:4]) == set(best)
    assert [row.matches for row in rows.values()] == [3] * 4 + [2] * 5
    assert sum(row.points for row in rows.values()) == 2 * 9 * 12
    assert len(list(room.ledger.results())) == 5
    for each in people:
        assert each.hall.tournament.leaders[0].name == winner and each.problems == []
        assert ("tournament_won", winner) in each.notices

    room.wait(601)
    room.restart_host()
    room.wait(10)
    assert people[1].hall.tournament is None
    (past,) = fetch(people[1], OverviewQuery()).tournaments
    board = fetch(people[1], TournamentQuery(past.id))
    assert (past.winner, past.entrants, board.rows[board.own_row].name) == (winner, 9, "Bob")


def test_a_match_is_still_to_come_for_its_players_until_their_table_is_saved():
    room, ann, *_ = signed_up(3)
    room.full_disks.add(2)
    assert ann.ask(BeginTournament()) is None
    room.wait(1)
    brief = ann.hall.tournament
    assert (brief.stage, brief.heat, brief.your_table) == ("break", 0, HALL)
    room.full_disks.clear()
    room.wait(10)
    assert (ann.table.heat.number, ann.problems) == (1, [])


def test_an_operator_opens_one_or_a_member_if_none_is_here():
    room = ClubRoom()
    (ann, bob), op = in_hall(room, "Ann", "Bob"), operator(room)
    room.wait(2)
    assert (op.hall.may_organise, ann.hall.may_organise) == (True, False)
    assert ann.ask(OpenTournament(TERMS)) == "not_operator"
    assert ann.ask(SignUp(True)) == "no_tournament"
    op.leave()
    assert ann.ask(OpenTournament(replace(TERMS, rules=Rules(teams=True)))) == "teams_seats"
    assert ann.ask(OpenTournament(TERMS)) is None
    assert bob.ask(OpenTournament(TERMS)) == "tournament_is_on"
    assert bob.ask(BeginTournament()) == bob.ask(CancelTournament()) == "not_organiser"
    ann.leave()
    assert bob.ask(BeginTournament()) is None
    assert bob.ask(CancelTournament()) == "not_organiser"


def test_those_at_tables_hear_of_it_and_newcomers_come_to_the_hall():
    room = ClubRoom()
    seated = room.join("Zed")
    signed_up(1, room=room)
    assert ("tournament_opened", "Ann") in seated.notices
    assert seated.ask(SignUp(True)) == "not_now"
    assert room.join("New").hall.tournament.may_enter


def test_an_entrant_is_fetched_from_another_table_and_bots_make_up_three():
    room, ann, bob = signed_up(2)
    bob.go_to(None)
    assert bob.table.stage == "lobby"
    ann.ask(BeginTournament())
    room.wait(1)
    assert bob.table.heat and sorted(bob.table.names) == ["Ann", "Bob", "Pixel"]
    assert bob.problems == [] and not room.table.members


def test_a_bot_plays_for_a_drop_out_who_can_come_back():
    room, ann, _bob, cyd, _dee = begun(4, replace(TERMS, matches=3))
    cyd.online = False
    play_heat(room)
    room.play(lambda: ann.table and ann.table.stage == "play")
    assert next(each for each in ann.table.seats if each.name == "Cyd").stand_in
    back = cyd.restart()
    assert back.table.heat.number == 2 and back.view.hand
    assert play_out(room)["Cyd"].matches >= 3


def test_one_who_walks_out_is_shown_the_way_back():
    _room, ann, *_ = begun(3)
    table = ann.table.id
    assert ann.go_to(HALL).hall.tournament.your_table == table
    assert ann.go_to(table).table.me.stand_in and ann.table.seat is not None


def test_the_first_deal_waits_a_little_for_everyone():
    room, ann, _bob, cyd = signed_up(3)
    cyd.online = False
    ann.ask(BeginTournament())
    room.wait(15)
    assert ann.table.stage == "promise"
    room.wait(7)
    assert ann.table.stage != "promise" and ("stand_in", "Cyd") in ann.notices


def test_latecomers_join_at_the_next_heat_and_those_who_withdraw_keep_their_points():
    room, ann, *_ = begun(4)
    late, later = room.join("Late"), room.join("Later")
    assert late.ask(SignUp(True)) is None and late.hall
    play_heat(room)
    assert ann.ask(SignUp(False)) is None
    room.play(lambda: late.table)
    assert late.table.heat.number == 2 and "Ann" not in late.table.names
    assert later.ask(SignUp(True)) == "too_late_to_enter"
    rows = play_out(room)
    assert rows["Ann"].matches == 1 and "Later" not in rows


def test_a_full_tournament_says_so(monkeypatch):
    monkeypatch.setattr(progress, "MAX_ENTRANTS", 3)
    monkeypatch.setattr("uno_tui.club.tournament.requests.MAX_ENTRANTS", 3)
    room, *_ = signed_up(3)
    assert room.join("Zed").ask(SignUp(True)) == "tournament_full"


def test_at_the_time_limit_the_round_in_play_is_the_last_and_an_outage_does_not_count():
    room, ann, *_ = begun(3, Terms("classic", Rules(target=5000), 1, limit_s=100))
    room.now += 1000
    room.restart_host()
    room.wait(70)
    assert not ann.table.last_round and ann.table.heat.minutes_left == 1
    room.wait(65)
    assert ann.table.last_round and ("time_is_up", "") in ann.notices
    room.play(lambda: ann.table.stage == "over")
    assert ann.table.round == 1


def test_it_waits_while_nobody_is_here_but_not_for_ever():
    room, *people = begun(3)
    (host,) = (each for each in room.tables if each.table.saved.tournament)
    for each in people:
        each.online = False
    room.wait(500)
    assert host.table.paused and not host.table.match.round.steps
    room.players.clear()
    assert len(play_out(room)) >= 3


@pytest.mark.parametrize("kept_by", [None, "organiser", "entrant", "outage"])
def test_a_sign_up_ends_ten_minutes_after_its_people_have_gone(kept_by):
    room, ann, bob = signed_up(2)
    (passer_by,), bot = in_hall(room, "Cyd"), room.join("Bot", bot=True)
    assert bot.ask(SignUp(True)) is ann.ask(SignUp(False)) is None
    for role, person in {"organiser": ann, "entrant": bob}.items():
        if role != kept_by:
            person.leave()
    room.host.set_cut_off(kept_by == "outage", room.now)
    room.wait(590)
    assert tournament(room)
    room.wait(20)
    assert bool(tournament(room)) == bool(kept_by)
    assert (("tournament_abandoned", "") in passer_by.notices) == (not kept_by)


def test_its_tables_have_no_owner_and_cannot_be_taken_over():
    room, ann, bob, cyd = signed_up(3)
    op = operator(room)
    for each in (ann, bob, cyd):
        each.client.standby = Standby()
    room.table.invite = "an invite"
    ann.ask(BeginTournament())
    room.wait(1)
    assert (ann.table.owner, ann.table.roster) == (None, 0)
    assert ann.ask(ToLobby()) == "not_owner"
    assert op.ask(CloseTable(ann.table.id)) == "tournament_table"
    assert op.go_to(ann.table.id).ask(AskForSeat()) == "not_now"
    assert op.table.owner is None and op.ask(HandOver(bob.id)) is not None
    for each in (ann, bob, cyd):
        each.client.finished_matches = (each.table.match.id,)
    room.restart_host()
    room.wait(10)
    assert [each.table.stage for each in (ann, bob, cyd)] == ["play"] * 3


def test_calling_it_off_brings_everyone_back_and_leaves_no_result():
    room, *people = begun(6)
    assert operator(room).ask(CancelTournament()) is None
    room.wait(2)
    assert all(each.hall and each.hall.tournament is None for each in people)
    assert len(room.tables.by_id) == 1 and room.ledger.recent_tournaments(5) == []


def test_entrants_are_renamed_removed_and_joined_with_their_members():
    room, ann, bob, cyd, dee = signed_up(4)
    op, ids = operator(room), [each.hall.you.member for each in (ann, bob, cyd, dee)]
    ann.ask(Rename("Anna"))
    op.ask(RemoveMember(ids[1]))
    op.ask(JoinMembers(ids[3], into=ids[2]))
    room.wait(2)
    assert [each.name for each in tournament(room).entrants] == ["Anna", "Cyd"]


def test_two_who_are_joined_just_as_a_break_ends_get_one_seat():
    room, ann, bob, *_ = begun(4)
    op = operator(room)
    play_heat(room)
    room.full_disks.add(HALL)
    op.client.ask(JoinMembers(bob.hall.you.member, into=ann.hall.you.member))
    room.wait(BREAK_S)
    room.full_disks.clear()
    room.wait(5)
    assert sorted(ann.table.names) == ["Ann", "Cyd", "Dee"]


def test_a_match_whose_table_is_lost_is_played_again():
    room, *_ = begun(3)
    del room.stores[2]
    room.restart_host()
    room.wait(10)
    assert {row.matches for row in play_out(room).values()} == {3}


def fail(room):
    """End the tournament's table as the runtime does after a fault. Returns that table."""
    (host,) = (each for each in room.tables if each.table.saved.tournament)
    room.tables.close(host, room.now)
    return host.table


def test_a_match_is_dealt_again_after_a_fault_but_the_third_calls_the_tournament_off():
    room, ann, *_ = begun(3)
    for _ in range(3):
        assert ann.table.stage == "play"
        fail(room)
        room.wait(2)
    assert len(room.tables.by_id) == 1 and ann.hall.tournament is None
    assert ("tournament_failed", "") in ann.notices
    assert room.ledger.recent_tournaments(5) == []


def test_bots_do_not_begin_their_one_tournament_again_after_it_has_failed():
    room = ClubRoom(policies=ONE_MATCH)
    room.club_host.hall.tournament_plan = Plan(matches=1, players=3, bots=3, level="easy")
    for _ in range(3):
        room.wait(2)
        fail(room)
    room.wait(2)
    assert room.club_host.director.is_done and len(room.tables.by_id) == 1


def test_a_match_whose_table_fails_just_after_its_last_save_counts_once(monkeypatch):
    room, *_ = begun(3)
    run, failed = room.run, []

    def run_and_fail_at_the_end(host, happen):
        run(host, happen)
        if host.table.saved.stage == "over" and not failed:
            failed.append(fail(room))

    monkeypatch.setattr(room, "run", run_and_fail_at_the_end)
    play_out(room)
    results = list(room.ledger.results())
    assert len(results) == 3 and results[0].match == failed[0].match.tag.id
    assert tournament(room).heats[0][0].places == [each.place for each in results[0].placings]


class Killed(Exception):
    pass


class MortalRoom(ClubRoom):
    """Its host is killed at once after each save that moves the tournament on."""

    kills, _last = 0, None

    def _die_if(self, has_moved_on):
        if has_moved_on:
            self.kills += 1
            raise Killed

    def _save(self, table):
        before = self.stores.get(table.saved.number)
        self.club.save()
        self._keep(table)
        self._die_if(table.saved.tournament and (before is None or self._is_newly_over(table)))
        self.club.take_results(table)
        return True

    def _save_hall(self, saved):
        before = self.saved_hall
        super()._save_hall(saved)
        self._die_if(saved.tournament and saved.tournament.heats and before != self.saved_hall)
        return True

    def _keep(self, table):
        take, self.club.take_results = self.club.take_results, lambda table: None
        ClubRoom._save(self, table)
        self.club.take_results = take

    def _is_newly_over(self, table):
        is_new = table.saved.stage == "over" and table.match.tag.id not in self.ended
        self.ended |= {table.match.tag.id} if is_new else set()
        return is_new

    ended = frozenset()

    def settle(self):
        """Those who were waiting for an answer get it once they have found the host again."""
        while True:
            try:
                super().settle()
            except Killed:
                self.restart_host()
            else:
                if all(each.client.joined and not each.client.requests for each in self.players):
                    return
            self.now += 1


def test_each_match_counts_once_wherever_the_host_is_killed():
    room, ann, *_ = signed_up(6, room=MortalRoom(pace_s=0))
    ann.client.ask(BeginTournament())
    rows = play_out(room)
    assert room.kills >= 16 and len(room.ended) == 5
    assert [row.matches for row in rows.values()] == [3] * 3 + [2] * 3
    assert sum(row.points for row in rows.values()) == 2 * 6 * 12
    assert len(room.ledger.recent_tournaments(5)) == 1


def test_nothing_follows_from_what_the_hall_cannot_save():
    room, ann, *_ = signed_up(3)
    room.full_disks.add(HALL)
    ann.client.ask(BeginTournament())
    room.wait(5)
    assert len(room.tables.by_id) == 1
    room.full_disks.clear()
    room.wait(5)
    assert ann.table.heat.number == 1


@pytest.mark.parametrize("once", [False, True])
def test_a_planned_one_starts_with_enough_entrants_and_another_follows_unless_once(once):
    room = ClubRoom(pace_s=0, **{"policies": ONE_MATCH} if once else {})
    room.club_host.hall.tournament_plan = Plan(matches=1, players=4, bots=1, level="easy")
    ann, gone = room.join("Ann"), room.join("Gone", bot=True, sees_hall=False)
    assert ann.ask(SignUp(True)) is gone.ask(SignUp(True)) is None
    assert ann.ask(BeginTournament()) == "not_organiser"
    gone.leave()
    for name in ("Bot", "Bob"):
        room.wait(2)
        assert ann.hall.tournament.stage == "sign_up"
        room.join(name, bot=name == "Bot", sees_hall=name != "Bot").ask(SignUp(True))
    room.wait(2)
    assert sorted(play_out(room)) == ["Ann", "Bob", "Bot", "Pixel"]
    room.wait(31)
    assert (ann.hall.tournament and ann.hall.tournament.stage) == (None if once else "sign_up")


def test_the_result_waits_for_finalists_who_are_on_their_way_to_the_hall():
    room = ClubRoom(pace_s=0, policies=ONE_MATCH)
    room.club_host.hall.tournament_plan = Plan(matches=1, players=3, bots=2, level="easy")
    ann = room.join("Ann")
    ann.ask(SignUp(True))
    room.play(lambda: tournament(room).is_over)
    room.wait(2)
    assert ann.table
    room.players.remove(ann)
    room.wait(20)
    assert len(room.tables.by_id) == 1 and not room.club_host.director.is_done
    back = room.enter(ann.client.identity)
    assert back.hall.tournament.stage == "over"
    back.leave()
    room.wait(1)
    assert room.club_host.director.is_done
