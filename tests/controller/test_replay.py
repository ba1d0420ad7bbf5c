"""The one controller of replays: on its own, and at a table between two matches."""

from random import Random

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_match
from tools.harness.running import until
from tools.harness.scenes import play_round
from tools.harness.seated import Seated
from tools.harness.visitors import Onlooker, hall_of
from uno_protocol.requests import Say, Start, ToLobby
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import CardsDrawn, CardsPlayed, Leave, OpenChat
from uno_tui.controller.intents import Do, Press, Seek
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.replay import STEP_S, Position
from uno_tui.controller.situation import Door, Situation
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.replay.playback import frames
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of

RECORD = random_match(1)


class Watching:
    """A replay away from any table."""

    def __init__(self, at=None, medium=Medium.TERMINAL):
        self.controller, self.now = Controller(Profile(Settings(language="en"), medium)), 0
        self.controller.looking_back.replay(RECORD, at)

    def send(self, *intents):
        for intent in intents:
            self.controller.handle(intent, self.now)
            self.wait(0)
        return self.position

    def wait(self, seconds):
        self.now += seconds
        self.controller.update(Situation(), [], self.now)

    @property
    def display(self):
        return self.controller.display(self.now)

    @property
    def position(self):
        shown = self.display.replay
        return shown and Position(shown.round, shown.step, shown.seat)


def codes(cards):
    return [card.code for card in cards]


def test_a_replay_opens_at_a_position_and_shows_a_seat_only_what_it_saw():
    watching, frame = Watching(Position(2, 5, seat=1)), frames(RECORD, 2, 1)[5]
    display = watching.display
    assert watching.position == (2, 5, 1) and text_of(display.prompt) == "As Boris saw it"
    assert codes(card.face for card in display.board.hand) == [*frame.view.hand]
    assert display.replay.hands == ()
    assert watching.send(Press("v"), Press("м")) == (2, 5, None)
    assert [*map(codes, watching.display.replay.hands)] == [*map(list, frame.hands)]


def test_steps_cross_the_rounds_and_stop_at_both_ends():
    watching, rounds = Watching(), len(RECORD.rounds)
    last = len(frames(RECORD, 1, None)) - 1
    assert watching.send(Press("left")) == (1, 0, None)
    assert watching.send(Press("end")) == (1, last, None) and watching.display.scores
    assert watching.send(Press("right")) == (2, 0, None)
    assert watching.send(Press("left")) == (1, last, None)
    end = watching.send(*[Press("pagedown")] * (rounds + 1), Press("end"))
    assert end.round == rounds and watching.send(Press("right")) == end
    assert watching.display.scores.ends_match


@pytest.mark.parametrize("step", [-1, 10**6, 10**30])
def test_a_step_that_there_is_not_is_not_sought(step):
    assert Watching().send(Seek(3), Seek(step)) == (1, 3, None)


def test_it_runs_by_the_clock_with_its_cards_flying_until_the_end_or_a_question():
    watching = Watching()
    watching.send(Press("space"))
    assert watching.controller.wake_at() == STEP_S
    watching.wait(STEP_S)
    assert watching.position.step == 1
    assert any(
        isinstance(each, CardsPlayed | CardsDrawn) for each in watching.controller.take_effects()
    )
    watching.send(Press("m"))
    assert watching.controller.wake_at() is None
    question = watching.display.question
    watching.send(Answer(question.id, question.options[-1].id), Press("left"), Press("space"))
    watching.wait(STEP_S)
    assert watching.display.scores.ends_match and not watching.display.replay.is_running
    assert watching.send(Press("space")) == (1, 0, None)


@pytest.mark.parametrize("medium", Medium)
def test_no_intent_breaks_it_and_only_closing_ends_it(medium):
    watching, dice = Watching(medium=medium), Random(1)
    keys = ["left", "right", "home", "end", "pageup", "pagedown", "space", "tab", *"vnrmc?x1"]
    intents = [*map(Press, keys), *(Do(each) for each in ActionId if each is not ActionId.LEAVE)]
    for _ in range(400):
        question = watching.display.question
        watching.send(
            Back(question.id) if question else dice.choice([*intents, Seek(dice.randrange(99))])
        )
        watching.wait(dice.random())
    assert Leave() not in watching.controller.take_effects()
    assert watching.controller.take_requests() == []
    if question := watching.display.question:
        watching.send(Back(question.id))
    watching.send(Press("escape"))
    assert watching.controller.take_effects() == [Leave()]


def one_round(**more):
    return Seated(seats=3, set={"scoring": "none"}, **more).running()


@pytest.mark.parametrize("door", [None, Door("ssh", "ssh back"), Door("web", "http://back")])
async def test_the_match_just_played_is_offered_on_its_result_and_in_the_lobby(door):
    async with one_round(door=door) as table:
        assert ActionId.REPLAY not in table.offered
        await play_round(table)
        await table.send(Do(ActionId.REPLAY), Press("right"))
        assert table.display.replay.step == 1 and len(table.display.replay.hands) == 3
        await table.ask(0, ToLobby())
        assert table.display.replay.step == 1
        await table.send(Press("escape"))
        assert table.display.lobby and table.guests[0].table.seat == 0
        await table.send(Do(ActionId.REPLAY))
        assert table.display.replay.step == 0
        assert not any(isinstance(each, Leave) for each in table.effects)


async def test_a_guest_who_comes_back_to_the_result_can_watch_it_too():
    async with one_round() as table:
        await play_round(table)
        guest = await table.join("Eve", watch=True)
        await until(lambda: guest.record)
        binding = table.controller_for(guest)
        binding.send(Do(ActionId.REPLAY))
        assert binding.display().replay.steps == len(table.steps)
        binding.stop()


async def test_the_next_match_takes_the_place_of_a_replay_and_of_its_questions():
    async with one_round() as table:
        await play_round(table)
        await table.send(Do(ActionId.REPLAY), Do(ActionId.MOMENTS))
        await table.ask(0, Start())
        await until(lambda: table.display.stage == "play" and not table.display.replay)
        assert table.display.question is None and len(table.display.board.hand) >= 7
        await table.send(Do(ActionId.REPLAY))
        assert table.display.replay is None


async def test_at_a_table_letters_stay_chat_and_the_chat_goes_on():
    async with one_round() as table:
        await play_round(table)
        await table.send(Do(ActionId.REPLAY), *map(Press, "vqn"))
        assert [each.text for each in table.effects if isinstance(each, OpenChat)] == [*"vqn"]
        table.now = 1e6
        await table.ask(1, Say("look at move 3"))
        display = table.display
        assert (display.replay.step, display.replay.seat) == (0, None)
        assert display.board.seats[1].says == "look at move 3"
        assert table.logged[-1] == "Chloé: look at move 3"


def test_in_the_hall_no_button_names_a_letter_that_would_open_the_chat():
    onlooker = Onlooker(hall_of(2), Profile(Settings(language="en"), Medium.TERMINAL))
    onlooker.replay(RECORD)
    keys = {each.id: each.key for each in onlooker.display().actions}
    assert keys[ActionId.MOMENTS] == keys[ActionId.NEXT_SEAT] == ""


async def test_a_record_that_does_not_add_up_is_refused_with_its_flaw():
    async with one_round() as table:
        await play_round(table)
        rounds = table.guests[0].record.rounds
        rounds[0] = replace(rounds[0], steps="0 pass")
        await table.send(Do(ActionId.REPLAY))
        assert table.display.replay is None and "0 pass" in table.said
