"""What a club asks about one of its tables: who is there, and whether there is room."""

from uno_protocol.hall import ListedSeat, Listing
from uno_protocol.limits import MAX_SEATS
from uno_protocol.rules import PRESETS
from uno_tui.host import seating, stages
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table


def occupants(table: Table) -> list[Member]:
    """The guests who have a place and have not left it, whether or not they are connected."""
    return [each for each in table.members if each.key and not each.gone]


def place_of(table: Table, key: bytes) -> Member | None:
    """The place that a person holds, on any of their devices. They may have left its seat."""
    keys = table.keys_of(key)
    return next((each for each in table.members if each.key in keys), None)


def holds_a_place(table: Table, key: bytes) -> bool:
    member = place_of(table, key)
    return member is not None and not member.gone


def is_empty(table: Table) -> bool:
    """Whether nobody is at the table, and nobody is expected back for its match."""
    if table.saved.tournament:
        return False  # Its tournament closes it.
    if table.in_match and any(each.key and not each.stand_in for each in table.saved.seats):
        return not table.heard_at and seating.is_deserted(table)
    return not occupants(table) or (not table.heard_at and seating.is_deserted(table))


def has_room(table: Table) -> bool:
    """Whether a newcomer would be dealt in next, without waiting for a match to end."""
    saved = table.saved
    if seating.is_deserted(table):
        return True
    if table.in_match or saved.closed or saved.retirement:
        return False
    if saved.stage == "over" and table.policies.rematch == "never":
        return False
    taken = sum(not each.gone for each in saved.seats) + len(seating.waiting(table))
    coming = sum(not table.is_away(each) for each in saved.seats) + len(seating.waiting(table))
    # A table that is due to start may still be waiting for its owner, or for partners.
    is_complete = saved.stage == "over" and coming >= (stages.starts_with(table) or MAX_SEATS)
    return taken < MAX_SEATS and not is_complete


def listing_of(table: Table) -> Listing:
    saved, owner = table.saved, table.member(table.saved.owner)
    if saved.stage == "lobby":
        round, scores = 0, (0,) * len(saved.seats)
    else:
        round = table.match.round.number
        is_scored = table.state and table.state.result
        scores = (
            table.state.scores if table.state and is_scored else table.match.round.scores_before
        )
    seats = zip(saved.seats, scores, strict=True)
    return Listing(
        saved.id,
        saved.number,
        saved.preset,
        "play" if table.in_match else saved.stage,
        tuple(ListedSeat(each.name, each.kind, score) for each, score in seats),
        rules=None if saved.rules == PRESETS[saved.preset] else saved.rules,
        owner=owner.name if owner else "",
        round=round,
        watchers=len(saved.spectators),
        has_room=has_room(table),
        closed=saved.closed,
        paused=table.paused,
        is_of_tournament=saved.tournament is not None,
    )
