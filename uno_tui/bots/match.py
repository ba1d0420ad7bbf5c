"""One match between bots, played straight on the engine."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple

from uno_protocol.events import Event, Secret
from uno_protocol.moves import CallUno, Catch, Draw, Move, Pass, Play, Step, Timeout
from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_protocol.view import View
from uno_tui.bots import Bot
from uno_tui.bots.pacing import has_a_move
from uno_tui.engine import Illegal, State, apply, deal, judge, view_of

MAX_STEPS = 50_000
"""In one round. Ten hard bots under `draw_until_playable` can need several thousand."""
MAX_DRAWS_BY_CHOICE = 500
"""In a row, by one bot. One that never plays unless it must can keep a round going for ever."""


class Outcome(NamedTuple):
    """Who won. Players are numbered by their place in the list of bots, wherever they sat."""

    match_winners: list[int]
    round_winners: list[int]
    places: list[int]
    """For each player, how many did better."""


@dataclass
class Player:
    """A bot in its seat for one round, with the events that the seat has seen."""

    name: str
    bot: Bot
    dice: Random
    seen: list[Event]
    draws_by_choice: int = 0

    def choose(self, view: View) -> Move | None:
        move = self.bot(view, self.seen, self.dice)
        if view.fits and isinstance(move, Draw | Pass):
            self.draws_by_choice += 1
            if self.draws_by_choice >= MAX_DRAWS_BY_CHOICE:
                raise Problem("bot_only_draws", bot=self.name, times=MAX_DRAWS_BY_CHOICE)
        elif isinstance(move, Play) and (Draw() in view.actions or Pass() in view.actions):
            self.draws_by_choice = 0
        return move


def play_match(rules: Rules, bots: Sequence[tuple[str, Bot]], seed: int, number: int) -> Outcome:
    """Play the match of this number. From one number to the next, everyone moves on a seat."""
    seats = len(bots)
    sitting = [(seat + number) % seats for seat in range(seats)]
    # Separate dice keep the deals the same whichever bots play them.
    deals, races, *dice = (Random(f"{seed} {number} {use}") for use in range(seats + 2))
    scores = (0,) * seats
    round_winners: list[int] = []
    for dealer in count(seats - 1):
        players = [Player(*bots[place], dice[place], []) for place in sitting]
        dealt = deal(rules, scores, dealer % seats, deals.randbytes(32))
        state = deque(play_round(*dealt, players, races), maxlen=1).pop()
        assert state.result is not None
        round_winners += (sitting[seat] for seat in rules.side(state.round_winner, seats))
        if winners := state.result.winners:
            break
        scores = state.scores
    places = view_of(state, None).places()
    by_player = [places[sitting.index(player)] for player in range(seats)]
    return Outcome([sitting[seat] for seat in winners], round_winners, by_player)


def play_round(
    state: State, events: list[Event], players: list[Player], races: Random
) -> Iterator[State]:
    """Play a dealt round, yielding each position before the bots see it, and then the last."""
    for _ in range(MAX_STEPS):
        yield state
        for event in events:
            for player in (players[event.seat],) if isinstance(event, Secret) else players:
                player.seen.append(event)
        step = _next_step(state, players, races)
        try:
            state, events = apply(state, step)
        except Illegal as illegal:
            assert not isinstance(step, Timeout)
            name, move = players[step[0]].name, repr(step[1])
            raise Problem("bot_illegal", bot=name, move=move, refusal=illegal.foul) from None
        if state.result:
            yield state
            return
    names = ", ".join(dict.fromkeys(player.name for player in players))
    raise Problem("bots_stalled", bots=names, steps=MAX_STEPS)


def _next_step(state: State, players: list[Player], races: Random) -> Step:
    """Ask the bots, and choose the step that comes first.

    Calls, catches and jump-ins race in random order. Then time runs out, then the turn goes.
    """
    seats = [state.turn]
    if state.exposed is not None or state.rules.jump_in:
        seats = races.sample(range(len(players)), len(players))
    in_turn: Move | None = None
    for seat in seats:
        view = view_of(state, seat)
        move = players[seat].choose(view) if has_a_move(view) else None
        if seat == state.turn and not isinstance(move, CallUno | Catch):
            in_turn = move
        elif move is not None:
            return seat, move
    if in_turn is None:
        raise Problem("bot_gave_no_move", bot=players[state.turn].name, answer=None)
    if state.exposed is not None and judge(state, Timeout()) is None:
        return Timeout()
    return state.turn, in_turn
