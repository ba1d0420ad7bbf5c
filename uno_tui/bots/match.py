"""One match between bots, played straight on the engine."""

from collections.abc import Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from uno_protocol.events import Event, Secret
from uno_protocol.moves import CallUno, Catch, Move, Step, Timeout
from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_tui.bots import Bot
from uno_tui.bots.pacing import has_a_move
from uno_tui.engine import Illegal, State, apply, deal, judge, view_of

MAX_STEPS = 50_000
"""In one round. Ten hard bots under `draw_until_playable` can need several thousand."""


class Outcome(NamedTuple):
    """Players by their place in the list that was given, wherever they sat."""

    match_winners: list[int]
    round_winners: list[int]


class _Player(NamedTuple):
    name: str
    bot: Bot
    dice: Random
    seen: list[Event]


def play_match(rules: Rules, bots: Sequence[tuple[str, Bot]], seed: int, number: int) -> Outcome:
    """Everyone moves on by a seat from one number to the next."""
    seats = len(bots)
    sitting = [(seat + number) % seats for seat in range(seats)]
    # Separate dice keep the deals the same whichever bots play them.
    deals, races, *dice = (Random(f"{seed} {number} {use}") for use in range(seats + 2))
    scores = (0,) * seats
    round_winners: list[int] = []
    for dealer in count(seats - 1):
        players = [_Player(*bots[place], dice[place], []) for place in sitting]
        state = _play_round(
            *deal(rules, scores, dealer % seats, deals.randbytes(32)), players, races
        )
        assert state.result is not None
        round_winners += (sitting[seat] for seat in rules.side(state.out[0], seats))
        if winners := state.result.winners:
            break
        scores = state.scores
    return Outcome([sitting[seat] for seat in winners], round_winners)


def _play_round(state: State, events: list[Event], players: list[_Player], races: Random) -> State:
    for _ in range(MAX_STEPS):
        for event in events:
            for player in (players[event.seat],) if isinstance(event, Secret) else players:
                player.seen.append(event)
        step = _next_step(state, players, races)
        try:
            state, events = apply(state, step)
        except Illegal:
            assert not isinstance(step, Timeout)
            raise Problem("bot_illegal", bot=players[step[0]].name, move=repr(step[1])) from None
        if state.result:
            return state
    raise Problem("bots_stalled", steps=MAX_STEPS)


def _next_step(state: State, players: list[_Player], races: Random) -> Step:
    """Calls, catches and jump-ins race in random order. Then time runs out, then the turn goes."""
    seats = [state.turn]
    if state.exposed is not None or state.rules.jump_in:
        seats = races.sample(range(len(players)), len(players))
    in_turn: Move | None = None
    for seat in seats:
        _, bot, dice, seen = players[seat]
        view = view_of(state, seat)
        move = bot(view, seen, dice) if has_a_move(view) else None
        if seat == state.turn and not isinstance(move, CallUno | Catch):
            in_turn = move
        elif move is not None:
            return seat, move
    if in_turn is None:
        raise Problem("bot_illegal", bot=players[state.turn].name, move=repr(None))
    if state.exposed is not None and judge(state, Timeout()) is None:
        return Timeout()
    return state.turn, in_turn
