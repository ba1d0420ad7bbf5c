"""Dishonest hosts, each caught. All run the real host with one part bent."""

import pytest
from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol.cards import Card
from uno_protocol.deal import RoundRecord, promise, seed_of
from uno_protocol.messages import Promise, Reveal
from uno_protocol.moves import Draw, Play
from uno_protocol.requests import Start
from uno_protocol.rules import Rules
from uno_tui import engine
from uno_tui.bots.cautious import least_harmful
from uno_tui.engine import turn, view_of
from uno_tui.host import match, requests, stages
from uno_tui.replay.checking import Verdict


def lobby():
    room = Room()
    return room, room.join("Ann"), room.join("Bob")


def flaw_seen_by(player):
    player.room.play()
    (verdict,) = player.verdicts
    return verdict.flaw and verdict.flaw.code


def withholding(player, kind, monkeypatch):
    send = player.client.connection.send
    monkeypatch.setattr(
        player.client.connection, "send", lambda message: isinstance(message, kind) or send(message)
    )


def test_an_honest_deal_checks_out_in_full_for_everyone():
    room, *players = Room.playing(3, Rules(hand_size=2, target=80), bots=1)
    room.play()
    rounds = players[0].client.audit.record.rounds
    counts = [len(round.steps.splitlines()) + 1 for round in rounds]
    for player in players:
        assert player.verdicts == [
            Verdict(number, None, count, count, witnessed=True)
            for number, count in enumerate(counts, 1)
        ]
    assert all(None not in round.secrets[:3] for round in rounds)


def test_no_secret_is_given_before_the_final_list_nor_the_hosts_before_the_end(monkeypatch):
    room, ann, bob = lobby()
    withholding(bob, Promise, monkeypatch)
    ann.ask(Start())
    assert ann.table.promises.seats[0] is not None
    assert ann.client.audit.part_in_the_deal(ann.table) is None
    room.wait(3)
    assert room.stage == "play"
    before = len(room.to_guests)
    ann.send({"is": "fetch", "round": 1, "offset": 0})
    assert len(room.to_guests) == before


def test_a_promise_meant_for_another_deal_is_not_listed(monkeypatch):
    room, ann, bob = lobby()
    with monkeypatch.context() as patch:
        withholding(bob, Promise, patch)
        ann.ask(Start())
    bob.send(Promise(bytes(32), bytes(32)))
    assert (room.stage, ann.table.promises.seats[1]) == ("promise", None)


def test_a_promise_that_comes_after_the_final_list_is_not_listed(monkeypatch):
    room, ann, bob = lobby()
    withholding(ann, Reveal, monkeypatch)
    with monkeypatch.context() as patch:
        withholding(bob, Promise, patch)
        ann.ask(Start())
        room.wait(3)
    final = ann.table.promises
    bob.send(Promise(final.host, bytes(32)))
    assert (room.stage, ann.table.promises) == ("reveal", final)


def test_a_stacked_deck(monkeypatch):
    monkeypatch.setattr(match, "seed_of", lambda *secrets: b"one that suits the host")
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) in ("shown_other_hand", "illegal_step")


def test_a_stacked_deck_behind_a_secret_chosen_afterwards(monkeypatch):
    promised, deal = match.promises, stages.deal

    def deal_with_another_secret(table):
        kept = promised(table)
        monkeypatch.setattr(match, "promises", lambda table: kept)
        table.match.round.host_secret = b"s" * 32
        deal(table)

    monkeypatch.setattr(stages, "deal", deal_with_another_secret)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) == "host_promise_broken"


def test_a_swapped_draw():
    room, ann, bob = Room.playing()
    player, pile = ann if ann.view.my_turn else bob, room.table.state.draw_pile
    assert pile[0] != pile[-1]
    room.table.state = replace(room.table.state, draw_pile=(pile[-1], *pile[1:-1], pile[0]))
    assert player.move(Draw()) is None
    assert flaw_seen_by(player) == "shown_other_hand"
    assert player.verdicts[0].flaw.fields["step"] == 1


def test_a_players_randomness_ignored_in_secret(monkeypatch):
    monkeypatch.setattr(match, "seed_of", lambda host, seats: seed_of(host, [seats[0], None]))
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) == "shown_other_hand"


def test_a_players_randomness_replaced(monkeypatch):
    take = match.take_secret

    def take_another(table, seat, secret):
        take(table, seat, secret)
        table.match.round.secrets[1] = b"s" * 32

    monkeypatch.setattr(match, "take_secret", take_another)
    _, ann, _ = Room.playing()
    assert flaw_seen_by(ann) == "promise_broken"
    assert ann.verdicts[0].flaw.fields["name"] == "Bob"


def test_a_players_promise_left_off_the_list_is_shown_to_that_player(monkeypatch):
    _room, ann, bob = lobby()
    withholding(bob, Promise, monkeypatch)
    ann.ask(Start())
    assert flaw_seen_by(bob) is None
    assert (ann.verdicts[0].left_out, bob.verdicts[0].left_out) == (False, True)


def test_a_seat_of_the_hosts_that_chooses_last(monkeypatch):
    deal = stages.deal

    def deal_after_choosing(table):
        round, chosen = table.match.round, b"s" * 32
        round.promises[0], round.secrets[0] = promise(table.match.tag.id, 1, 0, chosen), chosen
        deal(table)

    monkeypatch.setattr(stages, "deal", deal_after_choosing)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) == "promises_changed"


@pytest.mark.parametrize("decoy", [{"id": bytes(16)}, {"started": 1}])
def test_a_guest_cannot_be_made_to_forget_the_list_by_a_glimpse_of_another_match(decoy):
    room, ann, bob = lobby()
    ann.client.ask(Start())
    with pytest.MonkeyPatch.context() as patch:
        withholding(ann, Reveal, patch)
        room.settle()
        table, tag = room.table, room.table.match.tag
        assert table.match.round.secrets[1] is not None
        table.match.round.promises[0] = promise(tag.id, 1, 0, b"s" * 32)
        for shown in (replace(tag, **decoy), tag):
            table.match.tag = shown
            table.touch()
            room.settle()
    table.match.round.secrets[0] = b"s" * 32
    room.wait(1)
    while room.stage != "over":
        stages.play(
            table, (table.state.turn, least_harmful(view_of(table.state, table.state.turn)))
        )
    room.wait(1)
    assert bob.client.dropped > 0
    assert not any(verdict.flaw is None for verdict in bob.verdicts)
    assert bob.table.rounds_played == len(bob.verdicts)


def test_an_illegal_move_accepted(monkeypatch):
    _room, ann, bob = Room.playing()
    waiting = bob if ann.view.my_turn else ann
    card = next(card for card in waiting.view.hand if card.is_number)
    with monkeypatch.context() as patch:
        for module in (requests, turn):
            patch.setattr(module, "judge", lambda state, step: None)
        assert waiting.move(Play((card,))) is None
    assert flaw_seen_by(ann) == flaw_seen_by(bob) == "illegal_step"


def test_a_wrong_score(monkeypatch):
    apply = engine.apply

    def padding_the_score(state, step):
        state, events = apply(state, step)
        bonus = 10 if state.result else 0
        return replace(state, scores=(state.scores[0] + bonus, state.scores[1])), events

    monkeypatch.setattr(engine, "apply", padding_the_score)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) == "shown_other_scores"


def test_a_wrong_score_in_the_record_alone(monkeypatch):
    monkeypatch.setattr(
        match, "RoundRecord", lambda *fields: replace(RoundRecord(*fields), scores=(999, 0))
    )
    monkeypatch.setattr(match, "note_finished", lambda table: None)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) == "wrong_scores"


def test_a_wrong_score_shown_after_the_check():
    room, _, bob = Room.playing()
    assert flaw_seen_by(bob) is None
    checked = bob.view
    room.table.state = replace(room.table.state, scores=(999, 0))
    room.table.touch()
    room.settle()
    assert (bob.view, bob.client.dropped) == (checked, 1)


def test_an_event_that_never_happened():
    room, _, bob = Room.playing()
    room.table.note(replace(room.table.events[0], card=Card.W4), round=1)
    assert flaw_seen_by(bob) == "shown_other_events"


@pytest.mark.parametrize("as_a_new_match", [False, True])
def test_a_deal_begun_again_is_shown_as_such(as_a_new_match, monkeypatch):
    deal = stages.deal

    def peek_and_begin_again(table):
        monkeypatch.setattr(stages, "deal", deal)
        if as_a_new_match:
            stages.begin_match(table)
        else:
            table.match.round = stages.new_round(table, 1, (0, 0))

    monkeypatch.setattr(stages, "deal", peek_and_begin_again)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) is None
    assert bob.verdicts[0].begun_again


def test_a_deal_made_without_a_promised_opening_is_shown_as_such(monkeypatch):
    room, ann, bob = lobby()
    withholding(bob, Reveal, monkeypatch)
    ann.ask(Start())
    room.wait(3)
    assert room.stage == "play"
    assert flaw_seen_by(ann) is None
    assert ann.verdicts[0].unrevealed == bob.verdicts[0].unrevealed == ("Bob",)
    assert bob.verdicts[0].left_out


def test_a_host_resumed_in_mid_deal_waits_for_the_openings(monkeypatch):
    room, ann, bob = lobby()
    with monkeypatch.context() as patch:
        withholding(bob, Reveal, patch)
        ann.ask(Start())
    room.restart_host()
    ann = ann.restart()
    room.wait(1)
    bob = bob.restart()
    assert flaw_seen_by(bob) is None
    assert bob.verdicts[0][4:] == (True, False, (), False)


def test_a_guest_who_missed_part_says_what_it_could_check():
    room, ann, _ = Room.playing(rules=Rules(target=1))
    room.play(until=lambda: len(room.steps) == 5)
    late = room.join("Cyd")
    assert flaw_seen_by(late) is None
    verdict = late.verdicts[0]
    assert (verdict.positions - verdict.seen, verdict.witnessed) == (5, False)
    assert ann.verdicts[0].seen == verdict.positions


def test_a_latecomer_fetches_the_record_of_every_earlier_round():
    room, *_ = Room.playing(rules=Rules(hand_size=1, target=5000))
    room.play(until=lambda: len(room.table.records) == 3)
    assert [verdict.flaw for verdict in room.join("Cyd").verdicts] == [None] * 3


def test_a_record_of_many_pages_arrives_whole(monkeypatch):
    monkeypatch.setattr("uno_tui.host.match.PART_BYTES", 50)
    _, _, bob = Room.playing()
    assert flaw_seen_by(bob) is None
