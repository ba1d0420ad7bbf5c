"""Requests, races, limits and what follows a match."""

import pytest

from tools.harness.table import Room
from uno_protocol.cards import Card
from uno_protocol.events import MissedUno, Opened
from uno_protocol.limits import PACKET_BYTES
from uno_protocol.messages import Ask, Ping
from uno_protocol.moves import CallUno, Catch, Draw, Play
from uno_protocol.requests import AddBot, MakeMove, PickDare, Say, Start
from uno_protocol.rules import Rules
from uno_protocol.wire import pack
from uno_tui.client.client import WAITING_REQUESTS, Client
from uno_tui.client.identity import Identity
from uno_tui.host.channels import HANDSHAKES


def test_a_refused_move_says_why_and_changes_nothing():
    room, ann, bob = Room.playing()
    room.arrange("G1 R2", "R1 B2")
    before = room.table.state, bob.table
    assert ann.move(Play((Card.G1,))) == "no_match"
    assert ann.move(Play((Card.R1,))) == "not_held"
    assert (room.table.state, bob.table) == before
    assert bob.move(Play((Card.R1,))) == "not_your_turn"


def test_drawing_and_then_playing_are_two_decisions():
    room, ann, _ = Room.playing()
    room.arrange("G1 G2", "B1 B2", draw_pile=(Card.R1, Card.R2))
    decision = ann.table.decision
    ann.move(Draw())
    assert ann.ask(MakeMove(decision, Play((Card.R1,)))) == "stale"
    assert ann.move(Play((Card.R1,))) is None


@pytest.mark.parametrize("meanwhile", ["chat", "call", "catch"])
def test_chat_calls_and_catches_do_not_make_a_move_stale(meanwhile):
    room, ann, bob, cyd = Room.playing(3)
    room.arrange("R1 G1", "R2 B2 B3", "Y1 Y2")
    ann.move(Play((Card.R1,)))
    move = MakeMove(bob.table.decision, Play((Card.R2,)))
    refusal = {
        "chat": lambda: cyd.ask(Say("hi")),
        "call": lambda: ann.move(CallUno()),
        "catch": lambda: cyd.move(Catch()),
    }[meanwhile]()
    assert refusal is bob.ask(move) is None


def test_a_repeated_request_counts_once():
    room = Room()
    ann = room.join("Ann")
    ann.ask(AddBot("easy"))
    ann.send(Ask(1, AddBot("easy")))
    ann.restart().send(Ask(1, AddBot("easy")))
    assert len(room.table.saved.seats) == 2


@pytest.mark.parametrize("quicker", [1, 2])
def test_of_a_jump_in_and_the_move_in_turn_the_first_counts_and_the_other_is_stale(quicker):
    room, *players = Room.playing(3, Rules(jump_in=True))
    room.arrange("G1 G2", "R2 B2 B3", "R5 Y1 Y2", turn=1)
    cards, decision = {1: Card.R2, 2: Card.R5}, players[0].table.decision
    answers = [
        players[seat].ask(MakeMove(decision, Play((cards[seat],))))
        for seat in (quicker, 3 - quicker)
    ]
    assert answers == [None, "stale"]
    assert room.steps == [f"{quicker} play {cards[quicker]}"]


@pytest.mark.parametrize("check", ["caught", "forgotten", "either"])
def test_no_bot_is_asked_in_the_first_two_seconds_of_a_persons_uno_window(check):
    room, ann = Room.playing(1, Rules(uno_check=check), bots=2, pace_s=0)
    room.arrange("R1 G1", "R2 B2 B3", "Y1 Y2")
    ann.move(Play((Card.R1,)))
    assert room.host.bots.due_at() == room.now + 2
    room.wait(1.99)
    assert room.steps == ["0 play R1"]
    room.wait(0.02)
    assert " 1 play R2" in room.steps
    assert (MissedUno(0) in ann.log) == (check != "caught")


def test_a_late_call_within_the_window_costs_nothing():
    room, ann, _ = Room.playing(rules=Rules(uno_check="forgotten"))
    room.arrange("R1 G1", "R2 B2 B3")
    decision = ann.table.decision
    ann.move(Play((Card.R1,)))
    room.wait(1.9)
    assert ann.ask(MakeMove(decision, CallUno())) is None
    room.wait(5)
    assert ann.view.hand == (Card.G1,)


def test_bots_keep_the_pace():
    room, _ = Room.playing(1, bots=1, pace_s=3)
    room.arrange("G1 G2", "R1 B2 B3", turn=1)
    room.wait(2.9)
    assert room.steps == []
    room.wait(0.2)
    assert room.steps == [" 1 play R1"]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("in_turn", "jumper"), [(1, 2), (2, 1)])
def test_a_bot_that_could_jump_in_is_asked_before_the_bot_in_turn(in_turn, jumper, direction):
    room, _ = Room.playing(1, Rules(jump_in=True), bots=2)
    hands = {in_turn: "R2 B2 B3", jumper: "R5 Y1 Y2"}
    room.arrange("G1 G2", hands[1], hands[2], turn=in_turn, direction=direction)
    room.table.now = room.host.bots.due_at()
    assert room.host.bots.due().seat == jumper


def test_the_deal_moves_on_from_round_to_round_and_into_a_rematch():
    room, ann, *_ = Room.playing(3, Rules(hand_size=1, target=60))
    for _ in range(2):
        room.play()
        assert ann.ask(Start()) is None
    dealers = [what.seat for what in ann.log if isinstance(what, Opened)]
    assert len(dealers) > 3
    assert dealers == [(2 + round) % 3 for round in range(len(dealers))]
    assert ann.view.scores == (0, 0, 0)


@pytest.mark.parametrize(("dare", "shown"), [(3, 3), (" Sing\x1b\n loudly", "Sing loudly")])
def test_the_winner_alone_picks_the_dare_and_a_rematch_waits_for_it(dare, shown):
    room, ann, bob = Room.playing(rules=Rules(target=1, forfeit=True))
    assert bob.ask(PickDare(1)) == "not_now"
    room.arrange("G1 G2", "R9", turn=1)
    bob.move(Play((Card.R9,)))
    assert (ann.ask(PickDare(1)), ann.ask(Start())) == ("not_winner", "not_now")
    assert (bob.ask(PickDare("")), bob.ask(PickDare("x" * 201))) == ("empty_line", "line_too_long")
    assert bob.ask(PickDare(dare)) is None
    assert ann.table.dare == shown
    assert (bob.ask(PickDare(2)), ann.ask(Start())) == ("not_now", None)


def test_a_chat_line_has_two_hundred_characters():
    _, ann, bob = Room.playing()
    answers = [ann.ask(Say(text)) for text in ("я" * 200, "я" * 201, " \x07")]
    assert answers == [None, "line_too_long", "empty_line"]
    assert bob.chat == ["я" * 200]


def test_five_chat_lines_in_ten_seconds_even_across_a_reconnect():
    room, ann, bob = Room.playing()
    assert [ann.ask(Say("hi")) for _ in range(6)] == [None] * 5 + ["chat_too_fast"]
    assert bob.ask(Say("hush")) is None
    room.wait(9.9)
    ann = ann.restart()
    assert ann.ask(Say("hi")) == "chat_too_fast"
    room.wait(0.2)
    assert ann.ask(Say("hi")) is None


def test_a_packet_over_64_kib_is_dropped_on_either_side():
    room, ann, _ = Room.playing()
    packet = ann.client.connection.channel.seal(Ask(99, Say("big")), block=PACKET_BYTES)
    room.host.receive(packet, room.now)
    channel = room.host._connections.by_member[ann.id].channel
    ann.client.receive(channel.seal({"is": "bye", "why": "removed"}, PACKET_BYTES), room.now)
    room.settle()
    assert (room.host.dropped, ann.client.dropped, ann.chat, ann.farewell) == (1, 1, [], None)


@pytest.mark.parametrize("flood", ["pings", "a legal move under a spent number"])
def test_a_flood_is_throttled_but_a_move_in_turn_never_is(flood):
    room, ann, bob = Room.playing()
    room.arrange("R1 R2 R3", "B1 B2")
    move, before = Play((Card.R1,)), len(room.to_guests)
    for _ in range(300):
        ann.send(Ping(0, 0, 0) if flood == "pings" else Ask(0, MakeMove(ann.table.decision, move)))
    assert len(room.to_guests) - before <= 60
    assert ann.move(move) is bob.ask(Say("still here")) is None


def test_a_legal_move_under_the_number_last_answered_is_throttled_too():
    room, ann, _ = Room.playing()
    room.arrange("R1 R2 R3", "B1 B2")
    repeat = Ask(len(ann.answers), MakeMove(ann.table.decision, Play((Card.R1,))))
    before = len(room.to_guests)
    for _ in range(100):
        ann.send(repeat)
    assert len(room.to_guests) - before <= 60
    assert room.steps == []


def test_a_flood_of_hellos_costs_bounded_memory_and_no_seat():
    room, ann, _ = Room.playing()
    for number in range(3 * HANDSHAKES):
        stranger = Client(room.code, Identity(bytes(32), "X"), room.dice.randbytes, room.now)
        room.host.receive(stranger.flush(room.now)[0], room.now + number / 100)
    room.now += 4
    assert room.host.dropped > 0
    assert len(room.host.channels._by_channel) == HANDSHAKES + 2
    assert ann.ask(Say("still here")) is None


def test_replaying_a_hello_does_not_keep_its_guest_out():
    room = Room()
    client = Client(room.code, Identity(bytes(32), "Ann"), room.dice.randbytes, room.now)
    (hello,) = client.flush(room.now)
    for _ in range(200):
        room.host.receive(hello, room.now)
    room.settle()
    assert len(room.to_guests) <= 11
    client.receive(room.to_guests[0].packet, room.now)
    room.host.receive(*client.flush(room.now), room.now)
    assert [member.name for member in room.table.members] == ["Ann"]


def test_a_guest_keeps_only_so_many_requests_waiting():
    room, ann, _ = Room.playing()
    ann.online = False
    for _ in range(WAITING_REQUESTS + 1):
        ann.client.ask(Say("hello?"))
    room.settle()
    assert ann.answers[-1] == (Say("hello?"), "not_now")
    assert len(ann.client.requests) == WAITING_REQUESTS


def test_a_table_at_which_nothing_happens_is_not_saved_again():
    room, _, _ = Room.playing()
    room.saved = None
    room.wait(30)
    assert room.saved is None


def test_the_saved_table_does_not_grow_with_the_match():
    room, _, _ = Room.playing(rules=Rules(hand_size=1, target=10_000))
    sizes = []
    for rounds in (30, 60):
        room.play(until=lambda rounds=rounds: room.table.match.round.number == rounds)
        sizes.append(len(pack(room.table.saved)))
    assert sizes[1] < 1.2 * sizes[0]
