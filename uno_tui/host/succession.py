"""A table's part in being taken over: its line, the offer to an heir, its rank, and retiring."""

from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from uno_protocol.address import read_broker
from uno_protocol.invite import Invite, read_invite
from uno_protocol.messages import FetchPart, Join, LineUpdate, Moved, Part, ToHost
from uno_protocol.problem import BadInput
from uno_protocol.requests import Refusal
from uno_protocol.succession import EARLIER_TABLES, Line, LineSeat, Rank, Standby
from uno_protocol.transfer import part_of
from uno_protocol.wire import pack
from uno_tui.host import presence, stages
from uno_tui.host.connections import Handshake
from uno_tui.host.saved_table import Member, Retirement, SavedTable
from uno_tui.host.seating import admits, holder
from uno_tui.host.table import Offer, Table

OFFER_S = 60.0
_LOG_HANDED_OVER = 40


class Handover(Struct, frozen=True):
    """What a retired host sends its heir: the table as it is stored, live round and all."""

    table: bytes
    rounds: list[bytes]


def line_of(table: Table) -> Line | None:
    """The table's line, if anyone could follow it anywhere."""
    saved = table.saved
    if table.invite is None or not any(each.standby for each in table.members):
        return None
    match = None if saved.stage == "lobby" else table.match
    return Line(
        tables=(*saved.earlier_tables, str(table.invite)),
        lasting=table.brokers_last,
        seats=tuple(_line_seat(table, member) for member in saved.seats),
        preset=saved.preset,
        rules=saved.rules,
        timing=table.timing,
        match=match.tag if match else None,
        players=match.players if match else (),
        closed=saved.closed,
        last_round=bool(match and match.last_round),
        stay_behind=tuple(
            each.name for each in table.members if each.key and not (each.standby or each.gone)
        ),
        rounds=len(table.records) if match else 0,
    )


def line_update(table: Table) -> LineUpdate | None:
    """The line, under a number by which a guest can tell whether it has this one."""
    return LineUpdate(crc32(pack(line)) or 1, line) if (line := line_of(table)) else None


def checked(table: Table, member: Member, standby: Standby | None) -> Standby | None:
    """A guest's standby, less a code or an address that makes a bad invite or hides another's."""
    if standby is None or not standby.code:
        return None if standby is None else Standby()
    if any(
        each.standby and each.standby.code == standby.code
        for each in table.members
        if each is not member
    ):
        return Standby()
    try:
        address = read_broker(f"mqtt://{standby.address or 'localhost'}")._replace(user=None)
        read_invite(str(Invite(read_broker(str(address)), standby.code)))
    except BadInput:
        return Standby()
    return Standby(standby.code, str(address) if standby.address else "")


def _line_seat(table: Table, member: Member) -> LineSeat:
    removed = member.key in table.saved.removed
    return LineSeat(
        member.id,
        member.name,
        member.kind,
        member.key,
        member.level,
        member.standby,
        removed,
        member.score,
        member.operator,
    )


def invite_of(table: Table, member: Member) -> Invite | None:
    """Where a member's table would be, if they could host one that the others can reach."""
    line = line_of(table)
    heirs = [heir for heir in line.heirs if heir.id == member.id] if line else []
    return line.invite_of(heirs[0]) if line and heirs else None


def offer_table(table: Table, host: Member, heir_id: int | None) -> Refusal | None:
    """The host asks someone to take the table over, or with None takes that back."""
    if not (host.operator and table.peers[host.id].in_process):
        return "not_the_host"
    if heir_id is None:
        withdraw_offer(table)
        return None
    heir = table.member(heir_id)
    if heir is None or heir is host or not table.is_here(heir):
        return "no_such_person"
    if (invite := invite_of(table, heir)) is None:
        return "cannot_host"
    table.offer = Offer(heir, invite, table.now + OFFER_S)
    table.announce("offered_table", heir)
    return None


def answer_offer(table: Table, member: Member, accepts: bool) -> Refusal | None:
    if table.offer is None or table.offer.heir is not member:
        return "not_now"
    if accepts:
        table.offer = table.offer._replace(accepted=True)
    else:
        let_offer_lapse(table)
    return None


def let_offer_lapse(table: Table) -> None:
    assert table.offer is not None
    table.announce("declined_table", table.offer.heir)
    withdraw_offer(table)


def withdraw_offer(table: Table) -> None:
    if table.offer:
        table.offer = None
        table.touch()


def retire(table: Table, successor: Invite, heir: Member | None) -> None:
    """End this table for good in favour of another. Only an `heir` may fetch the live round."""
    table.saved.retirement = Retirement(str(successor), heir.key if heir else b"")
    table.offer = None
    table.touch()


def answer_as_retired(
    table: Table, handshake: Handshake, message: ToHost | None
) -> Part | Moved | None:
    """All that a retired table says: the live round to its heir, and the way there to the rest."""
    retirement, key = table.saved.retirement, handshake.key
    assert retirement is not None
    if not (key and admits(table, key)):
        return None
    if isinstance(message, FetchPart) and key == retirement.heir:
        return part_of(_handover(table), message)
    return Moved(retirement.successor) if handshake.bucket.take(table.now) else None


def _handover(table: Table) -> bytes:
    """A retired table, packed for its heir. It is the same whenever it is asked for."""
    saved = table.saved
    older, log = saved.log[:-_LOG_HANDED_OVER], saved.log[-_LOG_HANDED_OVER:]
    forgotten = older[-1].number if older else saved.forgotten
    handed = replace(saved, log=log, forgotten=forgotten, timing=table.timing, retirement=None)
    return pack(Handover(pack(handed), table.records))


def note_earlier_tables(saved: SavedTable, invites: tuple[str, ...]) -> None:
    """Note the tables that the match has had, so that their hosts' signatures stay good."""
    saved.earlier_tables = list(invites[-EARLIER_TABLES:])
    saved.takeovers += 1


def is_done_with_the_match(table: Table, join: Join) -> bool:
    """Hear a guest who has seen this table's match end elsewhere. Whether it goes on without them.

    Their word proves nothing, so no result is taken from it. As between two hosts, people decide:
    the match is dropped once as many of its players have finished it as are playing it here.
    """
    if not (table.in_match and table.match.tag.id in join.finished and admits(table, join.key)):
        return False
    match_id, seats = table.match.tag.id, table.saved.seats
    if (member := holder(seats, join.key)) and (match_id, member.key) not in table.saw_the_end:
        table.saw_the_end.add((match_id, member.key))
        table.announce("finished_elsewhere", member)
    done = [each for each in seats if (match_id, each.key) in table.saw_the_end]
    playing = [each for each in seats if table.is_here(each) and each not in done]
    if member and len(done) >= len(playing):
        stages.drop_match(table)
    elif member and not member.stand_in:
        presence.hand_to_bot(table, member)
    return table.in_match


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


def has_match(table: Table, match_id: bytes) -> bool:
    """Whether those who look for a match belong here. A rematch counts, but not a club's."""
    is_the_same = table.saved.stage != "lobby" and table.match.tag.id == match_id
    return table.invite is not None and (is_the_same or not table.policies.lasts)


def possible_rivals(table: Table) -> list[Invite]:
    """Where another host of this match could be: with an heir who is away, or a lost host."""
    saved = table.saved
    if saved.stage == "lobby" or table.invite is None:
        return []
    away = [each for each in saved.seats if table.is_away(each) and each.standby and not each.gone]
    heirs = [invite for member in away if (invite := invite_of(table, member))]
    lost = [read_invite(each) for each in saved.earlier_tables if saved.lineage]
    return list(
        {each.code: each for each in lost + heirs if each.code != table.invite.code}.values()
    )
