"""The parts of a match that do not change its stage: promises, secrets, the position, the dare."""

from msgspec import msgpack
from msgspec.structs import replace

from uno_protocol.deal import HOST, Promises, RoundRecord, promise, seed_of
from uno_protocol.events import Event
from uno_protocol.limits import DARES
from uno_protocol.messages import Fetch, RecordPage
from uno_protocol.notation import read_step
from uno_protocol.record import MatchRecord
from uno_protocol.takeover_keys import attest, sign_rounds
from uno_protocol.transfer import PART_BYTES
from uno_protocol.wire import pack
from uno_tui import engine
from uno_tui.host.saved_table import FinishedMatch, Match, Member
from uno_tui.host.table import Table


def promises(table: Table) -> Promises:
    match, round = table.match, table.match.round
    own = promise(match.tag.id, round.number, HOST, round.host_secret)
    return Promises(own, tuple(round.promises))


def take_promise(table: Table, seat: int, host_promise: bytes, promised: bytes) -> None:
    """Accept a seat's first promise for the deal that is being prepared."""
    if table.saved.stage == "promise" and host_promise == promises(table).host:
        round = table.match.round
        if round.promises[seat] is None:
            round.promises[seat] = promised
            table.touch()


def take_secret(table: Table, seat: int, secret: bytes) -> None:
    """Accept a seat's secret, if it is the one that was promised."""
    if table.saved.stage == "reveal":
        round = table.match.round
        if round.promises[seat] == promise(table.match.tag.id, round.number, seat, secret):
            round.secrets[seat] = secret


def rebuild_position(table: Table) -> None:
    """Set the table's position, which is not saved, from its round's secrets and steps."""
    table.state, table.events = position_of(table.match)
    if table.saved.stage == "over":
        table.state = engine.end_match(table.state)


def position_of(match: Match) -> tuple[engine.State, list[Event]]:
    """Deal the match's present round and play its steps. Returns the position and all events."""
    state, events = _dealt(match)
    for written in match.round.steps:
        state, more = engine.apply(state, read_step(written))
        events += more
    return state, events


def _dealt(match: Match) -> tuple[engine.State, list[Event]]:
    round = match.round
    dealer = match.tag.dealer(round.number, len(match.players))
    seed = seed_of(round.host_secret, round.secrets)
    return engine.deal(match.rules, round.scores_before, dealer, seed)


def end_round(table: Table) -> bytes:
    """Name the winners if the owner made this round the last, and return the round's record."""
    assert table.state is not None and table.state.result is not None
    round, winners = table.match.round, table.state.result.winners
    early_winners: tuple[int, ...] = ()
    if table.match.last_round and not winners:
        table.state = engine.end_match(table.state)
        assert table.state.result is not None
        early_winners = table.state.result.winners
    else:
        table.match.last_round = False
    steps, secrets, scores = "\n".join(round.steps), tuple(round.secrets), table.state.scores
    record = RoundRecord(
        promises(table), round.host_secret, secrets, steps, scores, winners, early_winners
    )
    return pack(replace(record, hinted=table.match.hinted))


def record_page(
    table: Table, fetch: Fetch, signing_key: bytes, size: int = PART_BYTES
) -> RecordPage | None:
    """A page of a finished round's record. The last one is signed."""
    if not 1 <= fetch.round <= len(table.records):
        return None
    match_id, record = table.match.tag.id, table.records[fetch.round - 1]
    data = record[fetch.offset : fetch.offset + size]
    page = RecordPage(match_id, fetch.round, fetch.offset, len(record), data)
    if fetch.offset + len(data) < len(record):
        return page
    rounds, source = table.records[: fetch.round], table.match.source
    return replace(
        page,
        signature=sign_rounds(signing_key, match_id, rounds),
        attestation=attest(signing_key, match_id, rounds, source) if source else b"",
    )


def dare_pickers(table: Table) -> list[Member]:
    """The winners, as long as a dare is due and not chosen."""
    result = table.state and table.state.result
    if result and result.losers and table.match.rules.forfeit and table.match.dare is None:
        return [table.saved.seats[seat] for seat in result.winners]
    return []


def set_dare(table: Table, dare: int | str) -> None:
    table.match.dare = dare
    table.start_waiting()


def draw_dare(table: Table) -> None:
    set_dare(table, int.from_bytes(table.entropy(8)) % DARES)


def note_finished(table: Table) -> None:
    """Keep the match that has just ended for a club: the table's own, or one that it may become."""
    record, seats = record_of(table), table.saved.seats
    assert record is not None
    keys, levels = tuple(each.key for each in seats), tuple(each.level for each in seats)
    finished = FinishedMatch(record, keys, levels, table.match.rounds_carried_over)
    table.finished[record.tag.id] = pack(finished)


def record_of(table: Table) -> MatchRecord | None:
    """The finished rounds of the table's match, if it has any."""
    if not table.records:
        return None
    match, rounds = table.match, [msgpack.decode(each, type=RoundRecord) for each in table.records]
    return MatchRecord(match.tag, match.preset, match.rules, match.players, rounds)
