"""A tournament's seating, points and standings, for any number of entrants."""

from collections import Counter
from itertools import combinations, pairwise, product
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from uno_protocol.rules import PRESETS, Rules
from uno_protocol.tournament import Terms, short_rules
from uno_tui.club.tournament.progress import draw_heat, takes, withdraw
from uno_tui.club.tournament.seating import seat, table_sizes
from uno_tui.club.tournament.standings import points_for, standings
from uno_tui.club.tournament.state import Entrant, Fixture, Tournament


def tournament_of(entrants, matches=3, heats=()):
    people = [Entrant(id, f"P{id}") for id in range(1, entrants + 1)]
    played = [[Fixture(*each) for each in heat] for heat in heats]
    return Tournament(1, 0, Terms("classic", Rules(), matches), entrants=people, heats=played)


def places_of(scores):
    return [sum(other > own for other in scores) for own in scores]


def finish(tournament, dice):
    for fixture in tournament.unfinished:
        fixture.places = places_of([dice.randrange(6) for _ in fixture.entrants])


def pairs(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def repeats(tables, earlier):
    met = pairs(earlier)
    return sum(met[pair] for pair in pairs(tables))


def order(tournament):
    return [row.score.entrant.id for row in standings(tournament)]


def every_seating(players, sizes):
    if not sizes:
        yield []
        return
    for table in combinations(players, sizes[0]):
        for rest in every_seating([each for each in players if each not in table], sizes[1:]):
            yield [table, *rest]


def test_tables_are_even_and_seat_three_to_five():
    for players in range(3, 201):
        sizes = table_sizes(players)
        assert sum(sizes) == players and 3 <= min(sizes) <= max(sizes) <= min(5, min(sizes) + 1)
    assert table_sizes(12) == [4, 4, 4]


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_points_go_by_place_and_favour_no_size_of_table(seats):
    for scores in product(range(seats), repeat=seats):
        points = points_for(places_of(scores))
        assert sum(points) == 12 * seats
        assert places_of(points) == places_of(scores)
    assert points_for(range(seats)) == list(range(24, -1, -24 // (seats - 1)))


@settings(max_examples=40, deadline=None)
@given(st.integers(3, 100), st.integers(1, 5), st.integers(0, 999), st.sampled_from([0, 0.1, 0.7]))
@example(3, 2, 0, 0.7)
@example(100, 5, 0, 0.1)
def test_any_tournament_with_drop_outs_and_latecomers(entrants, matches, seed, unrest):
    dice, tournament = Random(seed), tournament_of(entrants, matches)
    sat = Counter()
    for heat in range(matches + 1):
        for each in list(tournament.entrants):
            if each.level is None and dice.random() < unrest:
                each.dropped_out = True
                if each.withdrawn:
                    each.withdrawn = False
                elif dice.random() < 0.5:
                    withdraw(tournament, each)
        assert takes(tournament, None) == (heat < matches)
        if unrest and takes(tournament, None):
            tournament.entrants.append(Entrant(1000 + heat, "Late"))
        before = order(tournament)
        draw_heat(tournament, (), dice)
        tables = [each.entrants for each in tournament.heats[-1]]
        seated, sizes = [id for table in tables for id in table], list(map(len, tables))
        assert 3 <= min(sizes) <= max(sizes) <= min(5, min(sizes) + 1)
        if heat < matches:
            assert sorted(seated) == sorted(each.id for each in tournament.active)
        else:
            able = {each.id for each in tournament.active if not each.dropped_out}
            best = [id for id in before if id in able][: len(seated)]
            assert len(tables) == 1 and set(best) <= set(seated) <= able
        sat.update(seated)
        finish(tournament, dice)

    scores = [row.score for row in standings(tournament)]
    assert {each.entrant.id: each.matches for each in scores} == sat
    assert sum(each.points for each in scores) == 12 * (sat.total() - len(seated))
    finalists, rest = scores[: len(seated)], scores[len(seated) :]
    assert [each.final_place for each in finalists] == sorted(tournament.heats[-1][0].places)
    assert all(one.points >= below.points for one, below in pairwise(rest))
    for row, below in pairwise(standings(tournament)[len(seated) :]):
        assert (row.tie_break is not None) == (row.score.points == below.score.points)


@pytest.mark.parametrize("entrants", [16, 19, 20, 25, 37, 64, 100])
def test_nobody_meets_twice_in_three_heats_where_there_are_enough_to_meet(entrants):
    for seed in range(3):
        dice, tournament = Random(seed), tournament_of(entrants)
        for _ in range(3):
            draw_heat(tournament, (), dice)
            finish(tournament, dice)
        met = pairs(each.entrants for heat in tournament.heats for each in heat)
        assert set(met.values()) == {1}


@pytest.mark.parametrize("entrants", range(6, 11))
def test_in_a_small_field_no_seating_has_fewer_repeats(entrants):
    dice, players, earlier = Random(entrants), list(range(entrants)), []
    possible = [pairs(each) for each in every_seating(players, table_sizes(entrants))]
    for _ in range(4):
        tables, met = seat(dice.sample(players, entrants), earlier, dice), pairs(earlier)
        assert repeats(tables, earlier) == min(sum(map(met.__getitem__, each)) for each in possible)
        earlier += tables


def test_leaders_meet_leaders_unless_they_have_met():
    ranked = list(range(40))
    by_rank = [ranked[first : first + 4] for first in range(0, 40, 4)]
    assert list(map(sorted, seat(ranked, [], Random(0)))) == by_rank
    parted = list(map(sorted, seat(ranked, [[0, 3, 39]], Random(0))))
    assert parted == [[0, 1, 2, 4], [3, 5, 6, 7], *by_rank[2:]]


def test_later_heats_go_by_standing_and_the_same_dice_seat_alike():
    dice, tournament = Random(1), tournament_of(100)
    for _ in range(2):
        draw_heat(tournament, (), dice)
        finish(tournament, dice)
    ranked = order(tournament)
    draw_heat(tournament, (), dice)
    first, *_, last = tournament.heats[-1]
    assert set(first.entrants) <= set(ranked[:12]) and set(last.entrants) <= set(ranked[-12:])
    earlier = [each.entrants for each in tournament.heats[0]]
    assert seat(ranked, earlier, Random(5)) == seat(ranked, earlier, Random(5))


def test_ties_go_to_more_wins_then_stronger_opponents_then_the_earlier_sign_up():
    first = [([1, 2, 3], [1, 0, 2]), ([4, 5, 6], [0, 1, 2])]
    second = [([1, 2, 4], [1, 2, 0]), ([3, 5, 6], [0, 1, 2])]
    rows = standings(tournament_of(6, heats=[first, second]))
    assert [(row.score.entrant.id, row.score.points, row.tie_break) for row in rows] == [
        (4, 48, None),
        (2, 24, "opponents"),
        (3, 24, "wins"),
        (1, 24, "opponents"),
        (5, 24, None),
        (6, 0, None),
    ]
    rows = standings(tournament_of(6, heats=[first]))
    assert [(row.score.entrant.id, row.tie_break) for row in rows[:2]] == [
        (2, "sign_up"),
        (4, None),
    ]


def test_a_drop_out_who_is_back_in_time_plays_the_final():
    for here, finalists in (((), {2, 3, 4}), ((1,), {1, 2, 3})):
        tournament = tournament_of(5, matches=1, heats=[[([1, 2, 3, 4, 5], [0, 1, 2, 3, 4])]])
        tournament.entrant(1).dropped_out = True
        draw_heat(tournament, here, Random(0))
        assert set(tournament.heats[-1][0].entrants) == finalists


def test_matches_are_short_and_can_be_played_by_three_to_five():
    assert short_rules("classic", Rules()).target == 200
    assert short_rules("classic", Rules(target=300, teams=True)) == Rules(target=300)
    for (preset, rules), seats in product(PRESETS.items(), (3, 4, 5)):
        short = short_rules(preset, rules)
        assert not (short.clash(seats) or short.forfeit)
