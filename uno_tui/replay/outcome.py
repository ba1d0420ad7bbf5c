"""How each seat did in a match, which only playing its record again can tell."""

from typing import NamedTuple

from uno_protocol.events import MissedUno
from uno_protocol.record import MatchRecord
from uno_tui.engine import view_of
from uno_tui.replay.checking import positions


class Outcome(NamedTuple):
    """Each field is by seat."""

    places: tuple[int, ...]
    """How many did better. Empty if the match is unfinished."""
    rounds_won: list[int]
    missed_unos: list[int]


def outcome_of(record: MatchRecord, first_round: int = 1) -> Outcome:
    """Counted from `first_round` on. Raises Flaw for a record that does not add up."""
    seats = len(record.players)
    rounds_won, missed_unos = [0] * seats, [0] * seats
    for number in range(first_round, len(record.rounds) + 1):
        for state, events in positions(record, number):
            for event in events:
                if isinstance(event, MissedUno):
                    missed_unos[event.seat] += 1
            for seat in record.rules.side(state.round_winner, seats) if state.result else ():
                rounds_won[seat] += 1
    return Outcome(view_of(state, None).places() if record.winners else (), rounds_won, missed_unos)
