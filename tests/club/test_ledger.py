"""What a ledger stores beside the facts equals a recount, and damage in it is never passed on."""

from collections import Counter
from contextlib import closing
from itertools import permutations
from random import Random

import pytest

from tools.harness.chance import random_match
from uno_protocol.club import prove_club
from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_tui.club.club import Club
from uno_tui.host.saved_table import FinishedMatch
from uno_tui.storage.club_ledger import ClubLedger

KEYS = [bytes([number]) * 32 for number in range(1, 7)]
PROOF = prove_club(bytes(32), "Friday", bytes(32))
PAGE = 4096


def finished(seed, keys):
    """A short match, in teams if the seed is odd. An empty key is a bot's seat."""
    rules = Rules(teams=bool(seed % 2), target=1, hand_size=2)
    kinds = ["person" if key else "bot" for key in keys]
    record = random_match(seed, "ABCD", rules, kinds=kinds)
    return FinishedMatch(record, tuple(keys), tuple(None if key else "hard" for key in keys))


MATCHES = [finished(seed, Random(seed).sample([*KEYS, b"", b""], 4)) for seed in range(24)]


@pytest.fixture
def club(tmp_path):
    with closing(ClubLedger.create(tmp_path / "club.sqlite")) as ledger:
        club = Club(PROOF, ledger)
        for match in MATCHES[:-1]:
            club.record(match)
        yield club


def counts(club):
    ledger = club.ledger
    return {
        each.id: (
            club.totals_of(each),
            sorted(ledger.rivalries(each.id, 99)),
            ledger.ratings_of(each.id, 99),
        )
        for each in club.members.present
    }


@pytest.mark.parametrize("joined", [False, True])
def test_what_is_stored_equals_a_recount(club, joined):
    if joined:
        club.join(KEYS[0], into=KEYS[1])
        club.save()
    club.record(MATCHES[-1])
    stored = counts(Club(PROOF, club.ledger))
    assert stored == counts(club) and len(stored) == len(KEYS) - joined
    with club._writing() as totals:
        club._count_again(totals)
    assert counts(club) == stored
    for id, (totals, _, course) in stored.items():
        played = [each for each in MATCHES if set(each.keys) & set(club.member(id).keys)]
        assert totals.matches == len(played) == len(course) and totals.rating == course[-1]


def test_wins_and_rivalries_are_those_of_the_records(club):
    wins, met = Counter(), Counter()
    for match in MATCHES[:-1]:
        ids = {seat: club.members.with_key(key).id for seat, key in enumerate(match.keys) if key}
        wins.update(ids[seat] for seat in match.record.winners if seat in ids)
        for one, other in permutations(ids, 2):
            met[ids[one], ids[other]] += other != match.record.rules.partner(one, 4)
    stored = counts(club).items()
    assert Counter({id: totals.wins for id, (totals, _, _) in stored}) == wins
    assert {(id, each.rival): each.matches for id, (_, rows, _) in stored for each in rows} == +met


def test_one_lucky_match_does_not_top_a_long_record(club):
    veteran = club.members.with_key(KEYS[0])
    seed = next(n for n in range(100, 200, 2) if 0 in finished(n, [b""] * 4).record.winners)
    club.record(finished(seed, [b"new" * 8, b"", b"", b""]))
    order = [member.id for member, _ in club.standings()]
    lucky = club.members.with_key(b"new" * 8)
    assert club.totals_of(lucky).rating.mu > club.totals_of(veteran).rating.mu
    assert club.totals_of(veteran).wins > 1 and order.index(veteran.id) < order.index(lucky.id)


def test_damage_in_any_page_is_reported_or_harmless_and_changes_no_byte(club, tmp_path):
    def read(club):
        replays = [club.ledger.replay_text(each.record.tag.id) for each in MATCHES]
        return counts(club), list(club.ledger.results(rated_only=True)), replays

    whole, expected, path = club.ledger.path.read_bytes(), read(club), tmp_path / "damaged"
    reported = Counter()
    for start in range(PAGE, len(whole), PAGE):
        for use in (read, lambda club: club.record(MATCHES[-1])):
            path.write_bytes(damaged := whole[:start] + b"\xaa" * PAGE + whole[start + PAGE :])
            try:
                with closing(ClubLedger.open(path)) as ledger:
                    assert use(Club(PROOF, ledger)) in (expected, None)
            except Problem as problem:
                assert (problem.code, problem.fields["path"]) == ("store_damaged", path)
                assert path.read_bytes() == damaged
                reported[use is read] += 1
    assert min(reported[True], reported[False]) >= 8
