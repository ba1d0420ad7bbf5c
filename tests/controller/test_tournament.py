"""What people see of a tournament, and how they open, enter and follow one."""

import pytest

from tools.harness.hall import ClubRoom
from tools.harness.visitors import Visitor
from uno_protocol.hall import HALL
from uno_protocol.requests import SignUp
from uno_tui.controller.effects import Bell, Copy
from uno_tui.controller.keyboard import is_text
from uno_tui.controller.profile import Medium
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.text.lines import text_of


def banner(visitor):
    return [text_of(each) for each in visitor.look(after_s=2).hall.banner]


def opened(others=2, medium=Medium.TERMINAL):
    """Ann has opened a tournament of one match, and so many others have signed up."""
    room = ClubRoom(pace_s=0)
    ann = Visitor(room.join("Ann").go_to(HALL), medium)
    form = ann.do("tournament").question
    ann.act(Answer(form.id, "matches", "1"), Answer(form.id, "limit_s", "no such"))
    ann.answer("use")
    for number in range(others):
        room.join(f"P{number}").ask(SignUp(True))
    return room, ann


def tournament(room):
    return room.club_host.hall.saved.tournament


@pytest.mark.parametrize("medium", Medium)
def test_enter_leads_from_the_sign_up_to_the_table_and_to_the_result(medium):
    room, ann = opened(1, medium)
    bob = Visitor(room.join("Bob"), medium)
    assert banner(bob) == ["Tournament · Signed up: 2", "1 match and a final · Classic · to 1"]
    bob.press("enter")
    assert banner(bob)[-1] == "You are signed up." and "taken to your table" in bob.said

    ann.look(after_s=2)
    assert "Signed up: 3" in ann.press("enter").question.text
    ann.answer("start")
    shown = bob.look(after_s=1)
    assert (shown.stage, shown.title_parts[0]) == ("play", "Match 1 of 1")
    assert Bell(False) in bob.take_effects()
    bob.do("menu")
    assert len(bob.answer("tournament").question.standings.rows) == 3
    bob.act(Back(bob.look().question.id))
    bob.act(Back(bob.look().question.id))

    room.play(lambda: bob.member.table.stage == "over")
    assert "Back to the hall in a moment." in bob.said
    assert bob.press("enter").stage == "hall"
    assert banner(bob)[0] == "Tournament · The final · in a moment"
    assert banner(bob)[1].startswith("You are in place")
    assert bob.look().standings[0].columns == ("Points", "Wins")
    assert bob.look().hall.heats == ("done", "now") and not bob.look().standings[0].has_podium

    room.play(lambda: tournament(room).is_over and bob.member.hall)
    winner = room.club.scoreboard.rows[0].name
    assert banner(bob)[0] == f"{winner} wins the tournament"
    result = bob.press("enter").question
    assert result.standings.rows[result.standings.own_row][0] == "Bob"
    assert result.standings.has_podium
    assert text_of(result.paragraphs[0].line).startswith(
        f"The final decided the places of {winner}"
    )
    assert any("Ties go to more wins" in text_of(each.line) for each in result.paragraphs)
    assert not is_text(result.buttons[0].key)
    bob.answer("copy")
    (copied,) = (each.text for each in bob.take_effects() if isinstance(each, Copy))
    assert f"\n1. {winner} · " in copied and copied == result.buttons[0].copies

    room.wait(601)
    assert banner(ann) == []
    ann.do("club")
    (past,) = ann.answer("tournaments").question.options
    assert past.hint == f"{winner} wins the tournament"
    assert ann.answer(past.id).question.title == result.title


def test_a_latecomer_watches_and_sees_the_standings_change():
    room, ann = opened(5)
    ann.do("tournament")
    ann.answer("start")
    late = Visitor(room.join("Late"))
    assert banner(late)[0] == "Tournament · Match 1 of 1 · 2 tables playing"
    assert late.look().hall.heats == ("now", "ahead")
    late.do("tournament")
    assert [each.id for each in late.look().question.options] == ["standings"]
    assert {row[1] for row in late.answer("standings").question.standings.rows} == {"0"}
    room.play(lambda: not tournament(room).unfinished)
    board = late.look(after_s=2).question
    assert board.standings.rows[0][1] == "24"
    assert "by signing up first" in text_of(board.paragraphs[0].line)

    room.play(lambda: tournament(room).has_final)
    room.wait(2)
    waiting = Visitor(next(each for each in room.players[:6] if each.hall))
    waiting.look(after_s=2)
    assert waiting.press("enter").title_parts[0] == "The final"
    assert waiting.member.table.seat is None


def test_the_way_back_to_a_match_and_withdrawing_and_calling_it_off():
    room, ann = opened()
    ann.do("tournament")
    ann.answer("withdraw")
    assert "Play in the tournament?" in ann.said
    ann.press("enter")
    ann.press("enter")
    ann.answer("start")
    ann.member.go_to(HALL)
    assert "Your match is on." in ann.said
    assert ann.press("enter").stage == "play"
    ann.member.go_to(HALL)
    ann.do("tournament")
    assert "nobody wins" in ann.answer("off").question.text
    ann.answer("off")
    assert banner(ann) == [] and tournament(room) is None


def test_those_who_sit_at_a_table_are_shown_the_way_to_a_sign_up():
    room = ClubRoom(pace_s=0)
    owner, bob = Visitor(room.join("Ann")), Visitor(room.join("Bob"))
    assert "to_hall" not in {each.id for each in (*owner.look().actions, *bob.look().actions)}
    cyd = Visitor(room.join("Cyd").go_to(HALL))
    cyd.do("tournament")
    cyd.answer("use")
    offered = {each.id: each.focused for each in owner.look(after_s=2).actions}
    assert offered["start"] and "to_hall" in offered
    bob.look(after_s=2)
    assert bob.press("enter").stage == "hall"
    bob.look(after_s=2)
    bob.press("enter")
    assert banner(bob)[-1] == "You are signed up."
