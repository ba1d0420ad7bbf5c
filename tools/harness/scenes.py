"""Moments of a game, set up for snapshots and for the README's picture."""

from random import Random

from tools.harness.running import until
from tools.harness.seated import PILE
from tools.harness.stage import Stage, see
from uno_protocol.decks import DECKS
from uno_protocol.events import seen_by
from uno_protocol.requests import MakeMove, Ready, Say
from uno_tui.bots.easy import easy
from uno_tui.controller.intents import Press
from uno_tui.engine import view_of

MID_ROUND = {
    "hands": ["R2 R9 YS G1 G+2 B5 BR W W+4", "R5 Y1 Y3 B7 B8", "G5 B1", "R7 R8 Y4 Y5 G7 G9"],
    "draw": PILE,
    "scores": [88, 310, 245, 120],
    "turn": 3,
    "direction": 1,
}


async def play_to_mid_round(table):
    await table.move("3 play R7", "0 play R9", "1 play R5", "2 play G5 uno", "3 play G7")
    await table.ask(1, Say("no more reds, anyone?"))


def stop_the_clock(stage, at=1e6):
    """What shows only for a moment then stays."""
    stage.app.clock = lambda: at


def mid_round(**more):
    stage = Stage(**MID_ROUND | more)

    async def play(pilot):
        await stage.deal()
        stop_the_clock(stage)
        await play_to_mid_round(stage)
        stop_the_clock(stage, 1e6 + 1)
        await pilot.press("home", "right", "right", "right")

    return stage, play


def crowded(**more):
    """Ten players, and forty cards in hand."""
    deck = list(DECKS["classic"].cards["light"])
    Random(3).shuffle(deck)
    hands = [
        " ".join(deck[:40]),
        *(" ".join(deck[40 + 7 * seat :][: 1 + seat % 7]) for seat in range(9)),
    ]
    stage = Stage(hands, draw=PILE, scores=[seat * 47 for seat in range(10)], **more)

    async def play(pilot):
        await stage.deal()
        await pilot.press("home", "right", "right")

    return stage, play


def flipped(moves=("3 play RF", "0 play T1", "1 play T3", "2 play T5 uno", "3 draw"), **more):
    """Flip, by default just after the turn to the dark side."""
    hands = [
        "R2/T1 R+1/PE YS/P3 G1/O+5 GF/VF B5/T8 W/W+C W+2/W",
        "R5/T+5 Y1/O2 Y3/P7 B7/VR B8/V4 G4/W G9/PF Y+1/O9 BS/OE R1/T3",
        "G5/T5 B1/P1",
        "RF/O3 R8/V6 Y4/V2 Y5/P9 G7/TR",
    ]
    draw = "Y7/P2 B9/O4 G8/V5 R6/T6 " * 2
    case = {"discard": "B4/T4 R3/P6", "scores": [88, 310, 245, 120], "turn": 3}
    stage = Stage(hands, "flip", draw=draw, **case, **more)

    async def play(pilot):
        await stage.deal()
        await stage.move(*moves)

    return stage, play


def merciless(**more):
    """No Mercy, with 24 cards in hand and a debt that would be the end."""
    hand = "R0 R4 R7 RS R+2 R+4 RA Y1 Y5 Y9 YR YE G2 G3 G8 G+2 GA B6 B7 BE WR+4 W+6 W+10 W?"
    hands = [hand, "R5 Y1 Y3 B7 B8", "", "R+4 R8 Y4 Y5 G7 G9"]
    stage = Stage(hands, "no-mercy", draw=PILE, knocked_out=[2], turn=3, **more)

    async def play(pilot):
        await stage.deal()
        await stage.move("3 play R+4")
        await pilot.press("tab")

    return stage, play


def duel(**more):
    stage = Stage(["R2 YS G1 G+2 W", "R5 Y1 Y3 B7 B8 G4 G6"], draw=PILE, turn=1, **more)

    async def play(pilot):
        await stage.deal()
        await stage.move("1 play Y3")

    return stage, play


def moment(move="2 play R5 uno", **more):
    """A banner in full, after the card has landed."""
    hands = ["R2 YS G1 G+2 B5 W", "R+2 Y1 Y3 B7 B8", "R5 B1"]
    stage = Stage(hands, draw=PILE, turn=2, animations=True, **more)

    async def play(pilot):
        await stage.deal()
        stop_the_clock(stage)
        await stage.move(move)
        await pilot.pause()
        stop_the_clock(stage, 1e6 + 0.5)
        await until(lambda: not stage.screen.query_one("TableCanvas")._flights.flying)

    return stage, play


def moves_of_a_round(table):
    """An easy bot's move for each seat in turn. The caller makes them."""
    dice = Random(1)
    while table.saved.stage == "play":
        seat = table.state.turn
        yield seat, easy(view_of(table.state, seat), seen_by(seat, table.events), dice)


async def moves_of_a_match(stage):
    while True:
        for move in moves_of_a_round(stage.table):
            yield move
        if stage.table.saved.stage == "over":
            return
        await next_round(stage)


async def next_round(stage):
    number = stage.table.match.round.number
    for seat in range(len(stage.names)):
        await stage.ask(seat, Ready(number))
    await until(lambda: stage.table.saved.stage == "play")
    await stage.settle()


async def play_round(stage):
    table = stage.table
    for seat, move in moves_of_a_round(table):
        await stage.ask(seat, MakeMove(table.saved.decision, move))
    await until(
        lambda: (
            stage.guests[0].verdict and stage.guests[0].verdict.round == table.match.round.number
        )
    )


def after_rounds(rounds, **more):
    stage = Stage(**{"seats": 4} | more)

    async def play(pilot):
        await stage.deal()
        stage.guests[0].seconds_left = lambda: 24.5 if stage.table.saved.stage == "scores" else None
        for number in range(1, rounds + 1):
            await play_round(stage)
            if number == rounds or stage.table.saved.stage == "over":
                break
            await next_round(stage)
        stop_the_clock(stage)
        stage.screen.send(Press(""))
        await see(stage.app, "Deal checked")

    return stage, play
