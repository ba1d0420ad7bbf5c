"""Random rules and random rounds, from a seed."""

from random import Random

from msgspec.structs import replace

from uno_protocol.deal import HOST, Promises, RoundRecord, promise, seed_of
from uno_protocol.events import seen_by
from uno_protocol.moves import Play, Timeout
from uno_protocol.notation import write_step
from uno_protocol.options import OPTIONS
from uno_protocol.record import MatchRecord, Player
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import MatchTag
from uno_tui.bots.plays import sensible_plays
from uno_tui.engine import apply, deal, judge, view_of


def random_rules(dice, **fixed):
    """Rules, and a number of seats that can play them. Each deck is as likely as any other."""
    fixed = {"deck": dice.choice(OPTIONS["deck"])} | fixed
    while True:
        chosen = {option: dice.choice(values) for option, values in OPTIONS.items()}
        # Knock-outs rule out several old options, which would otherwise hardly ever come up.
        chosen["knock_out"] = dice.choice([0, 0, 0, 15, chosen["knock_out"]])
        rules = Rules(**chosen | fixed)
        if not rules.clash(seats := dice.randint(2, 10)):
            return rules, seats


def random_step(state, dice):
    """Legal, and more often a play than not, so that rounds end."""
    if judge(state, Timeout()) is None and dice.random() < 0.3:
        return Timeout()
    seat = dice.randrange(len(state.hands))
    if not (moves := view_of(state, seat).legal_moves()):
        seat, moves = state.turn, view_of(state, state.turn).legal_moves()
    plays = [move for move in moves if isinstance(move, Play)]
    move = dice.choice(plays if plays and dice.random() < 0.9 else moves)
    return seat, replace(move, uno=dice.random() < 0.7) if isinstance(move, Play) else move


def random_bot(view, events, dice):
    """Any move. It plays if it can once its hand is long, so that rounds end."""
    plays = [*sensible_plays(view)]
    return dice.choice(plays if plays and len(view.hand) > 10 else [*plays, *view.actions])


def _bots_step(bots, state, news, seen, dice):
    """Each seat's list in `seen` takes in the news, and the bot in turn moves."""
    for seat, known in enumerate(seen):
        known += seen_by(seat, news)
    seat = state.turn
    return seat, bots[seat](view_of(state, seat), seen[seat], dice)


def random_match(
    seed,
    names=("Ana", "Boris", "Chloé"),
    rules=None,
    preset="classic",
    kinds=None,
    seed_of_later_rounds=None,
    bots=None,
):
    """The record of a whole match, with honest promises. Any `bots` play it, each in its turn."""
    dice, seats = Random(seed), len(names)
    players = tuple(map(Player, names, kinds or ["person"] * seats))
    tag = MatchTag(dice.randbytes(16), 1_790_000_000 + 60 * seed, seats - 1)
    record = MatchRecord(tag, preset, rules or replace(PRESETS[preset], target=150), players)
    while not record.winners:
        if len(record.rounds) == 1 and seed_of_later_rounds is not None:
            dice = Random(seed_of_later_rounds)
        number, host_secret = len(record.rounds) + 1, dice.randbytes(32)
        secrets = tuple(None if player.kind == "bot" else dice.randbytes(32) for player in players)
        given = tuple(
            secret and promise(tag.id, number, seat, secret) for seat, secret in enumerate(secrets)
        )
        state, news = deal(
            record.rules,
            record.scores_before(number),
            tag.dealer(number, seats),
            seed_of(host_secret, secrets),
        )
        steps, seen = [], [[] for _seat in players]
        while not state.result:
            step = _bots_step(bots, state, news, seen, dice) if bots else random_step(state, dice)
            state, news = apply(state, step)
            steps.append(write_step(step))
        promises = Promises(promise(tag.id, number, HOST, host_secret), given)
        record.rounds.append(
            RoundRecord(
                promises, host_secret, secrets, "\n".join(steps), state.scores, state.result.winners
            )
        )
    return record
