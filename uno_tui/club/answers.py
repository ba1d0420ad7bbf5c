"""What a club shows to a member who asks."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec.structs import replace

from uno_protocol.club_queries import (
    ClubAnswer,
    ClubQuery,
    ClubStanding,
    HeadToHead,
    MemberList,
    MemberRow,
    MembersQuery,
    Overview,
    OverviewQuery,
    OwnRating,
    PastMatch,
    PastTournament,
    PersonalQuery,
    RatingQuery,
    ReplayQuery,
    ReplayText,
    Scoreboard,
    ShownRating,
    TournamentQuery,
)
from uno_tui.club.devices import Devices
from uno_tui.club.ledger import Ledger, Totals
from uno_tui.club.members import ClubMember, Members
from uno_tui.club.ratings import NEWCOMER, Rating
from uno_tui.club.results import Result

STANDINGS, RIVALS, RATINGS, MATCHES = 50, 20, 60, 20
"""How many of each an overview has."""


class Records(Protocol):
    """The part of a `Club` that answers are read from."""

    members: Members
    devices: Devices | None
    ledger: Ledger
    scoreboard: Scoreboard | None

    def totals_of(self, member: ClubMember) -> Totals: ...

    def standings(self) -> Sequence[tuple[ClubMember, Totals]]: ...


def answer(club: Records, asker: ClubMember, query: ClubQuery) -> ClubAnswer:
    """Raises a Problem if the ledger fails."""
    match query:
        case PersonalQuery():
            return club.devices.ways_of(asker) if club.devices else None
        case OverviewQuery():
            return _overview(club, asker)
        case RatingQuery(match):
            return _own_rating(club, asker, match)
        case ReplayQuery(match) if text := club.ledger.replay_text(match):
            return ReplayText(text)
        case TournamentQuery(id):
            return _scoreboard(club, asker, id)
        case MembersQuery() if asker.is_operator:
            return MemberList(tuple(_member_rows(club, asker)))
    return None


def _overview(club: Records, asker: ClubMember) -> Overview:
    standings = (
        ClubStanding(place, each.name, _shown(totals.rating), *totals[:2], each is asker)
        for place, (each, totals) in enumerate(club.standings(), 1)
        if place <= STANDINGS or each is asker
    )
    rivals = (
        HeadToHead(club.members.with_id(rival).name, *counts)
        for rival, *counts in club.ledger.rivalries(asker.id, RIVALS)
    )
    return Overview(
        tuple(standings),
        tuple(rivals),
        tuple(_course(club, asker, RATINGS)),
        tuple(_past_match(club, each) for each in club.ledger.recent_results(MATCHES)),
        asker.is_operator,
        tuple(
            PastTournament(each.id, each.opened, each.rows[0].name, len(each.rows))
            for each in club.ledger.recent_tournaments(MATCHES)
        ),
    )


def _scoreboard(club: Records, asker: ClubMember, id: int) -> Scoreboard | None:
    is_on = club.scoreboard and club.scoreboard.id == id
    if (board := club.scoreboard if is_on else club.ledger.tournament(id)) is None:
        return None
    members = [each.member and club.members.with_id(each.member) for each in board.rows]
    return replace(board, own_row=members.index(asker) if asker in members else None)


def _own_rating(club: Records, asker: ClubMember, match: bytes) -> OwnRating | None:
    if not (last := club.ledger.last_rated_match(asker.id)):
        return None
    before, after = _course(club, asker, 2)
    change = after - before if last == match else None
    return OwnRating(_shown(club.totals_of(asker).rating), change)


def _course(club: Records, member: ClubMember, most: int) -> list[int]:
    """A member's latest ratings. The first of all is the one that they came with."""
    return [each.shown for each in [NEWCOMER, *club.ledger.ratings_of(member.id, most)][-most:]]


def _shown(rating: Rating) -> ShownRating:
    return ShownRating(rating.shown, rating.is_guess)


def _past_match(club: Records, result: Result) -> PastMatch:
    """Members are called what they are called today."""
    names: dict[bool, list[str]] = {True: [], False: []}
    for each in sorted(result.placings, key=lambda placing: placing.place):
        names[each.won].append(club.members.with_id(each.member).name if each.member else each.name)
    winners, others = tuple(names[True]), tuple(names[False])
    is_rated = club.ledger.is_rated(result.match)
    return PastMatch(result.match, result.started, result.preset, winners, others, is_rated)


def _member_rows(club: Records, asker: ClubMember) -> Iterator[MemberRow]:
    for each in club.members.present:
        matches = club.totals_of(each).matches
        yield MemberRow(
            each.id, each.name, each.kind, each.role, each.removed, matches, each is asker
        )
