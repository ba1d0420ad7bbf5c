"""A match moves to another player's machine, by the players' own keys and answers."""

from itertools import count

import pytest
from msgspec.structs import replace

from tests.takeover.test_runtime import all_at, in_a_later_round, lose_the_host, short_linger
from tools.harness.running import until
from uno_tui.controller.binding import Binding
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell, Leave
from uno_tui.controller.intents import Do
from uno_tui.controller.local_requests import AcceptTable
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Hosting, Situation, TakeoverFacts
from uno_tui.dialogs.answers import Answer
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of

__all__ = ["lose_the_host", "short_linger"]

RELAY = "mqtt://127.0.0.1:9"


def profile():
    return Profile(Settings(language="en", relays=(RELAY,)), Medium.TERMINAL)


async def three_players(running):
    sessions = await in_a_later_round(running)
    await until(lambda: all(each.takeover.machine.roster for each in sessions))
    await until(lambda: len(sessions[0].takeover.machine.roster.heirs) == 3)
    bindings = [Binding(each, profile(), clock=count().__next__) for each in sessions]
    for each in bindings:
        each.start(lambda: None)
    return bindings


def choose(binding, *labels):
    for label in labels:
        question = binding.display().question
        binding.send(Answer(question.id, {o.label: o.id for o in question.options}[label]))


@pytest.mark.parametrize(("action", "leaves"), [(ActionId.MENU, False), (ActionId.LEAVE, True)])
async def test_the_host_hands_over_from_the_menu_or_on_leaving(running, action, leaves):
    ann, bob, cyd = await three_players(running)
    hands = [each.display().board.hand for each in (ann, bob, cyd)]
    ann.send(Do(action))
    choose(ann, "Hand the table to…", "Bob")
    assert "sees every hand" in ann.display().question.text
    choose(ann, "Hand the table to Bob")
    await until(lambda: bob.display().question)
    assert Bell(insistent=True) in bob.take_effects()
    choose(bob, "Host from here")
    await until(lambda: all_at(bob.session, ann.session, cyd.session))
    assert [each.display().board.hand for each in (ann, bob, cyd)] == hands
    assert (Leave("for_now") in ann.take_effects()) == leaves


async def test_an_offer_can_be_put_off_and_declined(running):
    ann, bob, _cyd = await three_players(running)
    ann.send(Do(ActionId.LEAVE))
    choose(ann, "Hand the table to…", "Bob", "Hand the table to Bob")
    await until(lambda: bob.display().question)
    assert bob.display().question.highlighted == 0
    choose(bob, "Not now")
    bob.send(Do(ActionId.HOST_HERE))
    choose(bob, "Decline")
    await until(lambda: "Bob does not take" in text_of(ann.display().log[-1].line))
    assert ann.session.hosted and Leave not in map(type, ann.take_effects())


async def test_a_guest_hosts_in_place_of_a_host_who_is_gone(running, lose_the_host):
    ann, bob, cyd = await three_players(running)
    scores = [seat.score for seat in cyd.display().board.seats]
    await lose_the_host(ann.session)
    await until(lambda: "host the match from here" in text_of(bob.display().alert))
    bob.send(Do(ActionId.HOST_HERE))
    address = bob.session.takeover.machine.place.standby.address
    assert f"A port opens on this machine, at {address}." in bob.display().question.text
    choose(bob, "Host from here")
    assert text_of(bob.display().alert) == "Taking the table over…"
    await until(lambda: all_at(bob.session, cyd.session) and not cyd.display().alert)
    board = cyd.display().board
    assert [seat.score for seat in board.seats] == scores
    assert [card.face.code for card in board.hand] == list(cyd.session.guest.table.view.hand)


async def test_those_who_cannot_host_or_be_reached_are_told_what_can_be_done(running):
    _ann, bob, _cyd = await three_players(running)
    machine = bob.session.takeover.machine
    controller = Controller(profile())
    controller.update(Situation(waiting="host", takeover=TakeoverFacts(machine.roster)), [], 100)
    assert "Waiting for the host" in text_of(controller.display(129).alert)
    gone = TakeoverFacts(machine.roster, host_is_gone=True)
    controller.update(Situation(waiting="host", takeover=gone), [], 130)
    assert "Another player can" in text_of(controller.display(130).alert)

    hidden = replace(machine.place, standby=replace(machine.place.standby, address=""))
    orphaned = TakeoverFacts(machine.roster, hidden, "orphaned")
    controller.update(Situation(waiting="host", takeover=orphaned), [], 140)
    controller.handle(Do(ActionId.HOST_HERE), 140)
    for option in ("yes", "use"):
        assert controller.take_requests() == []
        controller.handle(Answer(controller.display(140).question.id, option), 140)
    assert controller.take_requests() == [AcceptTable((RELAY,))]
    controller.update(Situation(invite=bob.session.invite, hosting=Hosting(False, 0)), [], 141)
    assert str(bob.session.invite) in text_of(controller.display(141).question.paragraphs[1].line)
