"""The stages of a table, as a state machine. Nothing outside this file changes the stage.

    lobby --begin_match--> promise --close_promises--> reveal --deal--> play
      ^                       ^                                          |
      |                       +-------next_round------- scores <--play---+
      +---------to_lobby-------------------------------- over  <--play---+

Each arrow is a function below. Members' requests follow some of them, and `stage_deadline` says
which one the host follows by itself, and when.
"""

from uno_protocol.deal import AUTOMATIC
from uno_protocol.events import Event
from uno_protocol.moves import CallUno, Catch, Step, Timeout
from uno_protocol.notation import write_step
from uno_protocol.record import Player
from uno_protocol.table import MatchTag, Notice
from uno_tui import engine
from uno_tui.bots.cautious import least_harmful
from uno_tui.host import match, presence, seating, tally
from uno_tui.host.saved_table import Match, Member, Round
from uno_tui.host.table import Action, Deadline, Table

DEAL_STEP_S = 2.5
ARRIVAL_S = 20.0
"""How long a tournament's first deal waits for players who are on their way."""
SCORES_S = 30.0
DARE_S = 60.0
RANKING_S = 60.0
_ROUND_TRIPS_A_DEAL_STEP = 3
"""One for an update that is already on its way, one for the step, and one for a loss."""


def begin_match(table: Table) -> None:
    """lobby → promise. The last seat deals first; in a rematch the deal moves on."""
    saved = table.saved
    seats, previous = len(saved.seats), saved.match
    players = _players(table)
    if previous and previous.players == players:
        dealer = previous.tag.dealer(previous.round.number + 1, seats)
    else:
        dealer = seats - 1
    tag = MatchTag(table.entropy(16), int(table.calendar()), dealer)
    saved.match = Match(tag, saved.preset, saved.rules, players, new_round(table, 1, (0,) * seats))
    # A table that was handed over in its lobby has warrants for its first match.
    saved.warrants = [each for each in saved.warrants if saved.earlier_tables and not each.match]
    table.records, saved.earlier_tables = [], []
    for member in table.members:
        member.standby, member.next_standby = member.next_standby or member.standby, None
    table.restart_clocks()


def close_promises(table: Table) -> None:
    """promise → reveal."""
    table.saved.stage = "reveal"
    table.start_waiting()


def deal(table: Table) -> None:
    """reveal → play."""
    table.saved.stage = "play"
    table.saved.decision += 1
    match.rebuild_position(table)
    _log(table, table.events)
    table.start_waiting()


def play(table: Table, step: Step, is_automatic: bool = False) -> None:
    """play → play, scores or over. Raises Illegal, and then nothing has changed."""
    assert table.state is not None
    table.state, events = engine.apply(table.state, step)
    table.events += events
    table.match.round.steps.append((AUTOMATIC if is_automatic else "") + write_step(step))
    _log(table, events)
    table.stepped_at = table.now
    _keep_time(table)
    if not isinstance(step, Timeout) and not isinstance(step[1], CallUno | Catch):
        table.saved.decision += 1
        table.start_waiting()
    if table.state.result:
        # A seat may have changed hands or names. A result names who holds it now.
        table.match.players = _players(table)
        table.records.append(match.end_round(table))
        tally.count_round(table)
        table.saved.stage = "over" if table.state.result.winners else "scores"
        if table.state.result.winners:
            match.note_finished(table)


def next_round(table: Table) -> None:
    """scores → promise."""
    assert table.state is not None
    table.match.round = new_round(table, table.match.round.number + 1, table.state.scores)


def deal_again(table: Table) -> None:
    """promise, reveal or play → promise, for a round whose last moves the disk has lost."""
    round = table.match.round
    table.saved.log = [entry for entry in table.saved.log if entry.round != round.number]
    table.match.round = new_round(table, round.number, round.scores_before)


def resume_as_over(table: Table) -> None:
    """→ over, for a new host who finds that the match's last round was finished."""
    table.saved.stage = "over"
    match.rebuild_position(table)


def to_lobby(table: Table) -> None:
    """Any stage → lobby. The seats of those who have gone are freed."""
    saved = table.saved
    saved.stage, table.state = "lobby", None
    if table.club:
        saved.preset, saved.rules = table.options.preset, table.options.rules
    # The game's events name seats, and seats are about to change hands.
    saved.log = [entry for entry in saved.log if not entry.round]
    for member in list(saved.seats):
        member.stand_in = member.ready = False
        if member.gone:
            seating.let_go(table, member)
    saved.absent_owners = [id for id in saved.absent_owners if table.member(id)]
    seating.reseat(table)
    table.restart_clocks()


def drop_match(table: Table) -> None:
    """Any stage → lobby, as if the match had never begun here: another table has finished it."""
    to_lobby(table)
    table.saved.match, table.records = None, []


def start_afresh(table: Table) -> None:
    """Any stage → lobby: the table as its options have it, with whoever is watching."""
    saved, options = table.saved, table.options
    for member in list(saved.seats):
        seating.let_go(table, member)
    saved.preset, saved.rules, saved.closed = options.preset, options.rules, False
    saved.timing, saved.hints_allowed = None, False
    for _ in range(options.bots):
        seating.add_bot(table, options.level)
    to_lobby(table)


def stage_deadline(table: Table) -> Deadline | None:
    """When the host stops waiting for what the present stage is about, and what it does then."""
    match table.saved.stage:
        case "lobby":
            return _after(table, 0, _start_by_itself) if _enough_to_start(table) else None
        case "promise" if _on_their_way(table):
            return _after(table, ARRIVAL_S, _start_without_them)
        case "promise":
            return _deal_step(table, _awaited_promises(table), close_promises)
        case "reveal":
            return _deal_step(table, _awaited_secrets(table), deal)
        case "play":
            return _turn_time(table)
        case "scores":
            return _after_reading(table, SCORES_S, next_round)
        case "over":
            return _after_the_match(table)


def starts_with(table: Table) -> int | None:
    """The number of seats at which a match starts by itself, if it does.

    A host with a screen who goes back to the lobby does so to change something.
    """
    first = table.saved.match is None
    return table.options.starts_with if first or table.policies.rematch == "by_itself" else None


def new_round(table: Table, number: int, scores: tuple[int, ...]) -> Round:
    """Enter `promise`, and return the round that it prepares."""
    table.saved.stage, table.state = "promise", None
    for member in table.saved.seats:
        member.ready = False
    table.start_waiting()
    return Round(number, scores, table.entropy(32), [None for _ in scores], [None for _ in scores])


def _players(table: Table) -> tuple[Player, ...]:
    return tuple(Player(member.name, member.kind) for member in table.saved.seats)


def _log(table: Table, events: list[Event]) -> None:
    round = table.match.round
    for event in events:
        table.note(event, round.number, len(round.steps))


def _after(table: Table, seconds: float, act: Action, grace_s: float = 0.0) -> Deadline:
    return Deadline(table.waiting_since + seconds + grace_s, act, grace_s)


def _keep_time(table: Table) -> None:
    """A tournament's match that has reached its time limit ends with the round in play."""
    if timed := table.saved.tournament:
        timed.played_s += table.now - table.timed_at
        table.timed_at = table.now
        if timed.played_s >= timed.limit_s and not table.match.last_round:
            table.match.last_round = True
            table.note(Notice("time_is_up", ""))


def _on_their_way(table: Table) -> list[Member]:
    seats = table.saved.seats if table.is_assembling else []
    return [each for each in seats if table.is_away(each) and not each.stand_in]


def _start_without_them(table: Table) -> None:
    for member in _on_their_way(table):
        presence.hand_to_bot(table, member)


def _awaited_promises(table: Table) -> list[int]:
    promised = zip(table.saved.seats, table.match.round.promises, strict=True)
    return [member.id for member, promise in promised if table.is_here(member) and not promise]


def _awaited_secrets(table: Table) -> list[int]:
    """Whoever promised was here a moment ago, even if a host that was resumed has yet to hear."""
    round = table.match.round
    parts = zip(table.saved.seats, round.promises, round.secrets, strict=True)
    return [
        member.id for member, promise, secret in parts if promise and not (secret or member.gone)
    ]


def _deal_step(table: Table, awaited: list[int], act: Action) -> Deadline:
    if not awaited:
        return _after(table, 0, act)
    peers = (table.peers[member] for member in awaited if member in table.peers)
    slowest_s = max((peer.window.expected_round_trip_s for peer in peers), default=0.0)
    return _after(table, DEAL_STEP_S + _ROUND_TRIPS_A_DEAL_STEP * slowest_s, act)


def _turn_time(table: Table) -> Deadline | None:
    assert table.state is not None
    player, turn_s = table.saved.seats[table.state.turn], table.timing.turn_s
    if not turn_s or player.kind == "bot" or player.stand_in or table.cut_off:
        return None
    if player.id in table.held_moves:
        return None
    return _after(table, turn_s, _move_for_player, grace_s=table.round_trip_s(player))


def _after_the_match(table: Table) -> Deadline | None:
    pickers = match.dare_pickers(table)
    if any(each.kind == "person" and not each.stand_in for each in pickers):
        is_here = any(map(table.is_here, pickers))
        return (_for_people if is_here else _after)(table, DARE_S, match.draw_dare)
    if pickers:
        return _after(table, 0, match.draw_dare)
    goes_on = table.policies.rematch == "by_itself"
    return _after_reading(table, RANKING_S, to_lobby) if goes_on else None


def _for_people(table: Table, longest_s: float, act: Action) -> Deadline | None:
    return None if table.options.patient else _after(table, longest_s, act)


def _after_reading(table: Table, longest_s: float, act: Action) -> Deadline | None:
    """Scores stay up until all have read them, or for a bot's pause if only bots play."""
    playing = [each for each in table.saved.seats if table.is_here(each) and not each.stand_in]
    if not all(each.ready for each in playing):
        return _for_people(table, longest_s, act)
    with_people = any(each.kind == "person" for each in playing)
    return _after(table, 0 if with_people else min(table.timing.pace_s, longest_s), act)


def _enough_to_start(table: Table) -> bool:
    wanted = starts_with(table)
    taken = sum(not table.is_away(member) for member in table.saved.seats)
    enough = wanted is not None and taken >= wanted
    return enough and _is_wanted(table) and not table.saved.rules.clash(taken)


def _is_wanted(table: Table) -> bool:
    """Whether someone is here for a match. Bots alone play one, but not one after another."""
    if table.policies.host_at_screen:
        return table.saved.owner in table.heard_at
    return table.policies.rematch == "never" or bool(table.heard_at)


def _start_by_itself(table: Table) -> None:
    for member in list(table.saved.seats):
        if table.is_away(member):
            seating.drop(table, member)
    begin_match(table)


def _move_for_player(table: Table) -> None:
    assert table.state is not None
    seat = table.state.turn
    table.announce("late", table.saved.seats[seat])
    play(table, (seat, least_harmful(engine.view_of(table.state, seat))), is_automatic=True)
