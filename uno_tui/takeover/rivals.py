"""Two tables with one match, as after a split: finding the other, and which of them goes on."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.handshake import check_seat
from uno_protocol.invite import Invite, read_invite
from uno_protocol.messages import Inquiry, Join, TableFound
from uno_protocol.sealing import Channel
from uno_protocol.takeover import Rank
from uno_protocol.wire import Unreadable
from uno_tui.host import presence, stages
from uno_tui.host.saved_table import Member
from uno_tui.host.seating import admits, known_as
from uno_tui.host.table import Table
from uno_tui.takeover.roster import checked_standby, invite_of

RETURN_S = 8.0
"""How long after an outage the players of a club's match may take to be back."""


class Rivals(NamedTuple):
    """The other tables at which a match could be, and how many people have a seat in it."""

    match: bytes = b""
    invites: tuple[Invite, ...] = ()
    people: int = 0


def rank_of(table: Table) -> Rank:
    assert table.invite is not None
    saved = table.saved
    people = sum(table.is_here(member) for member in saved.seats)
    return Rank(
        people,
        saved.match.tag.started if saved.match else 0,
        len(table.records),
        saved.takeovers,
        -saved.place,
        table.invite.code,
    )


def gives_way_to(table: Table, rival: TableFound, people: int) -> bool:
    """Whether a rival that has answered is the greater, as far as this table can believe it."""
    if rival.playing and not table.in_match:
        return False  # A finished match never reopens.
    own = rank_of(table)
    # Whoever is connected here is not connected there, whatever the rival claims.
    others = people - own.people
    return rival.come and rival.rank._replace(people=min(rival.rank.people, others)) > own


def has_match(table: Table, match_id: bytes) -> bool:
    """Whether those who look for a match belong here. A rematch counts, but not a club's."""
    is_the_same = table.saved.stage != "lobby" and table.match.tag.id == match_id
    return table.invite is not None and (is_the_same or table.policies.rematch != "by_itself")


def possible_rivals(table: Table) -> Rivals:
    """Where another host of this match could be: with an heir who is away, or a lost host."""
    saved = table.saved
    if saved.stage == "lobby" or table.invite is None:
        return Rivals()
    away = [each for each in saved.seats if table.is_away(each) and each.standby and not each.gone]
    heirs = [invite for member in away if (invite := invite_of(table, member))]
    lost = [read_invite(each) for each in saved.earlier_tables if saved.lineage]
    invites = {each.code: each for each in lost + heirs if each.code != table.invite.code}
    people = sum(bool(each.key) for each in saved.seats)
    return Rivals(table.match.tag.id, tuple(invites.values()), people)


def note_rival(table: Table, channel: Channel, inquiry: Inquiry) -> None:
    """Look for a player who is away at the table from which they ask.

    A standby changes with each match, so the one that they last gave here may be out of date.
    """
    member = next((each for each in table.saved.seats if each.key == inquiry.key), None)
    if not (inquiry.rank and member and member.standby and table.is_away(member)):
        return
    standby = checked_standby(table, member.key, replace(member.standby, code=inquiry.rank.code))
    if standby and standby.code and standby != member.standby:
        with suppress(Unreadable):
            check_seat(channel, inquiry)
            member.standby = standby
            table.touch()


class Witnesses:
    """The players who have seen a table's match end at another, which may be gone by now.

    Their word proves nothing, so no result is taken from it. As between two tables, people decide:
    the match is dropped once as many of its players have finished it as are playing it here. At a
    club or an heir's table, one player's word never stops a match that another is playing.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._heard: set[tuple[bytes, bytes]] = set()
        """A match's id, and a seat's key."""
        self.dropped = Rivals()
        """Those of the match that was dropped, whose other players may be sitting at one."""

    def must_wait(self, join: Join) -> bool:
        """Whether this guest alone would end a match whose players may be on their way back."""
        table = self._table
        is_early = table.empty and table.now < table.empty_since + RETURN_S
        return self._has_finished(join) and is_early and self._is_alone(join.key)

    def is_kept_out(self, join: Join) -> bool:
        """Hear a guest who joins. Whether they have finished a match that still goes on here."""
        table = self._table
        if not self._has_finished(join):
            return False
        if (member := known_as(table, join.key)) and member in table.saved.seats:
            self._hear(member, table.match.tag.id)
        return table.in_match

    def _has_finished(self, join: Join) -> bool:
        table = self._table
        can_have_moved = table.in_match and not table.saved.tournament
        return can_have_moved and table.match.tag.id in join.finished and admits(table, join.key)

    def _is_alone(self, key: bytes) -> bool:
        """Whether the match may be a club's, and nobody bears out the player with this key."""
        table, match_id = self._table, self._table.match.tag.id
        others = (id == match_id and other not in table.keys_of(key) for id, other in self._heard)
        is_borne_out = any(others) or (table.club and table.club.is_confirmed(match_id))
        return bool(table.club or table.saved.takeovers) and not is_borne_out

    def _hear(self, member: Member, match_id: bytes) -> None:
        table, seats = self._table, self._table.saved.seats
        if (match_id, member.key) not in self._heard:
            self._heard.add((match_id, member.key))
            table.announce("finished_elsewhere", member)
        done = [each for each in seats if (match_id, each.key) in self._heard]
        playing = [each for each in seats if table.is_here(each) and each not in done]
        if not playing or (len(done) >= len(playing) and not self._is_alone(member.key)):
            if not table.club and table.policies.rematch != "by_itself":
                self.dropped = possible_rivals(table)
            stages.drop_match(table)
        elif table.has_hall and not member.gone:
            presence.give_up_seat(table, member)
        elif not member.stand_in:
            presence.hand_to_bot(table, member)
