"""With every deck, each message holds only what its reader may know, at one length."""

from collections import Counter
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol.cards import in_order
from uno_protocol.decks import DECKS
from uno_protocol.events import Flipped, Secret
from uno_protocol.messages import Update
from uno_protocol.requests import Start
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.sealing import Channel, packet_bytes, update_bytes
from uno_protocol.watching import table_to_show
from uno_tui.host import views


def updates_of_a_round(rules, seed=0):
    """Each update that a host seals during a round, with its packet and the true position."""
    room, *_ = Room.playing(3, replace(rules, target=1), seed=seed)
    room.join("Wes", watch=True)
    sent, seal = [], Channel.seal

    def noting(channel, message, *size):
        packet = seal(channel, message, *size)
        if isinstance(message, Update):
            sent.append((message, packet, room.table.state))
        return packet

    with patch.object(Channel, "seal", noting):
        room.play(until=lambda: room.table.saved.stage == "over" or len(room.steps) >= 80)
    assert not any(player.client.dropped for player in room.players)
    return sent


@pytest.mark.parametrize("deck", DECKS)
def test_an_update_has_one_length_and_no_cards_but_its_readers(deck):
    sent = updates_of_a_round(replace(PRESETS["no-mercy"], deck=deck))
    assert {len(packet) for _, packet, _ in sent} == {packet_bytes(update_bytes(4, deck))}
    assert len({len(table_to_show(update).view.hand) for update, _, _ in sent}) > 5
    for update, _packet, state in sent:
        seat = update.table.seat
        assert table_to_show(update).view.hand == (() if seat is None else state.hands[seat])
        assert all(
            entry.what.seat == seat for entry in update.log if isinstance(entry.what, Secret)
        )


def test_your_own_idle_faces_are_in_no_message_to_you():
    """Of the idle side, a seat is sent the others' backs and the pile's, and a spectator none."""
    rules = Rules(deck="flip", hand_size=10, seven_zero=True)
    sent = [each for seed in range(3) for each in updates_of_a_round(rules, seed)]
    assert {state.side for _, _, state in sent} == {"light", "dark"}
    for update, _packet, state in sent:
        seat, view = update.table.seat, table_to_show(update).view
        if view.result or seat is None:
            assert (view.backs, view.draw_back) == ((), None)
        else:
            backs = [in_order(back for _face, back in hand) for hand in state.backs.hands]
            assert list(view.backs) == [() if each == seat else backs[each] for each in range(3)]

        idle = set(DECKS["flip"].copies)
        idle -= set(DECKS["flip"].cards[state.side])
        allowed = Counter([*sum(view.backs, ()), *state.backs.draw_pile[: bool(view.backs)]])
        if any(isinstance(entry.what, Flipped) for entry in update.log):
            allowed[state.backs.discards[0]] += 1  # The Flip, as it was played.
        found = Counter(word for word in words_in(update) if word in idle)
        assert found <= allowed


@pytest.mark.parametrize("sent", ["no backs", "backs, as by 2.0", "a key that is not known"])
def test_a_spectator_of_flip_is_shown_no_backs_and_accuses_nobody(sent, monkeypatch):
    set_aside = views.set_view_aside
    ways = {
        "no backs": set_aside,
        "backs, as by 2.0": lambda update, _promise: update,
        "a key that is not known": lambda *given: replace(set_aside(*given), watched=None),
    }
    monkeypatch.setattr(views, "set_view_aside", ways[sent])
    room = Room(Rules(deck="flip", hand_size=3, target=1))
    ann, _bob, early = room.join("Ann"), room.join("Bob"), room.join("Early", watch=True)
    ann.ask(Start())
    late, shown = room.join("Ann", watch=True), []
    room.play(until=lambda: shown.append(late.view) or room.stage == "over")
    assert not any(view and (view.backs or view.draw_back) for view in shown)
    assert all(shown) == (sent != "a key that is not known")
    for spectator in (early, late):
        (verdict,) = spectator.verdicts
        assert (verdict.flaw, verdict.begun_again, spectator.client.dropped) == (None, False, 0)


def words_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for part in value:
            yield from words_in(part)
    else:
        for field in getattr(value, "__struct_fields__", ()):
            yield from words_in(getattr(value, field))
