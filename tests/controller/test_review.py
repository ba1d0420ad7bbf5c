"""The review as a player goes through it. The test stands in for the process that does the work."""

import pytest

from tools.harness.chance import random_match
from tools.harness.running import until
from tools.harness.scenes import play_round
from tools.harness.seated import Seated
from uno_protocol.moves import Draw, Play
from uno_protocol.requests import Start
from uno_tui.coach.mistakes import Mistake
from uno_tui.coach.review import Review, Subject, choices_in
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Leave
from uno_tui.controller.intents import Do, Press
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.storage.settings import Settings
from uno_tui.text.cards import card_name, label
from uno_tui.text.lines import text_of

RECORD = random_match(1)
CHOICE = next(each for each in choices_in(Subject(RECORD, 2, 1)) if isinstance(each.advised, Play))
BETTER = CHOICE.advised.cards[0]
CLEAN = Review(4, (), (1.0, -2.0, 0.1))
FAULTY = Review(5, (Mistake(2, CHOICE.step, Draw(), CHOICE.advised, 0.25, 0.5, 200),), CLEAN.luck)


class Reviewing:
    def __init__(self, name="Boris", medium=Medium.TERMINAL):
        self.controller = Controller(Profile(Settings(name=name, language="en"), medium))
        self.controller.looking_back.review(RECORD)

    def send(self, intent):
        self.controller.handle(intent, 0)
        self.controller.update(Situation(), [], 0)

    def answer(self, place):
        self.send(Answer(self.question.id, self.question.options[place].id))

    def hear(self, *news):
        for each in news:
            self.controller.looking_back.hear_of_review(each)

    @property
    def display(self):
        return self.controller.display(0)

    @property
    def question(self):
        return self.display.question

    @property
    def wanted(self):
        subject = self.controller.looking_back.wanted_review()
        return subject and (subject.round, subject.seat)


def test_it_shows_progress_and_then_each_mistake_opens_the_replay_before_that_move():
    review = Reviewing()
    review.hear(CLEAN, 0.5)
    assert review.wanted == (2, 1) and review.question.progress.done == 0.5
    review.hear(FAULTY, CLEAN)
    question = review.question
    assert review.wanted is None and question.progress is None
    assert (question.title, question.text) == ("Review: Boris", "13 choices, 1 mistake")
    assert [(bar.name, bar.figure, bar.is_own) for bar in question.balance.bars] == [
        ("Ana", "+3", False),
        ("Chloé", "0", False),
        ("Boris", "-6", True),
    ]
    assert question.options[0].label == f"Round 2, move {CHOICE.step + 1}: draw"
    assert card_name(BETTER) in question.options[0].hint

    review.answer(0)
    display = review.display
    assert (display.replay.round, display.replay.step, display.replay.seat) == (2, CHOICE.step, 1)
    assert display.question is None and label(BETTER) in text_of(display.prompt)
    assert display.board.hand[display.board.cursor].face.code == BETTER
    assert text_of(display.note) == "That wins 50% of rounds, not 25%."
    review.send(Press("right"))
    assert text_of(review.display.prompt) == "As Boris saw it"

    review.send(Press("escape"))
    assert review.question.text == question.text
    assert Leave() not in review.controller.take_effects()
    review.send(Back(review.question.id))
    assert review.controller.take_effects() == [Leave()]


def test_one_that_is_left_stops_and_goes_on_where_it_stopped():
    review = Reviewing()
    review.controller.looking_back.replay(RECORD)
    review.controller.update(Situation(), [], 0)
    review.send(Do(ActionId.REVIEW))
    review.hear(CLEAN)
    review.send(Back(review.question.id))
    assert review.wanted is None and review.display.replay
    review.send(Do(ActionId.REVIEW))
    assert review.wanted == (2, 1)


def test_one_who_did_not_play_is_asked_whose_and_anyone_can_see_another_s():
    review = Reviewing(name="Zoe")
    assert review.wanted is None and review.question.title == "Whose play?"
    review.answer(2)
    assert review.wanted == (1, 2)
    review.hear(CLEAN, CLEAN, CLEAN)
    assert review.question.text == "12 choices, no mistakes"
    review.answer(-1)
    review.answer(0)
    assert review.wanted == (1, 0) and review.question.title == "Review: Ana"


def test_a_failure_is_told_and_not_tried_again_unasked():
    review = Reviewing()
    review.hear(None)
    assert review.wanted is None and "stopped" in review.question.error
    assert review.question.text == ""


@pytest.mark.parametrize("medium", Medium)
def test_only_a_listener_waits_for_the_whole_list(medium):
    review = Reviewing(medium=medium)
    review.hear(CLEAN, FAULTY)
    assert len(review.question.options) == (medium is not Medium.LINES)


async def test_it_is_offered_on_a_result_and_gives_way_to_the_next_match():
    async with Seated(seats=3, set={"scoring": "none"}).running() as table:
        assert ActionId.REVIEW not in table.offered
        await play_round(table)
        await table.send(Do(ActionId.REVIEW))
        assert table.display.question.title == f"Review: {table.names[0]}"
        await table.send(Back(table.display.question.id))
        assert table.display.stage == "over" and table.display.replay is None
        await table.press("f8")
        assert table.display.replay
        await table.ask(0, Start())
        await until(lambda: table.display.stage == "play" and not table.display.replay)
        assert table.display.question is None
