"""Plain mode decides by the display's facts, whatever the language, the styles and the names."""

import pytest
from msgspec.structs import replace

from tests.plain.listener import listening
from tools.harness.seated import seated
from uno_protocol.cards import Card
from uno_protocol.requests import Say
from uno_protocol.text import plain
from uno_tui.controller.controller import Controller
from uno_tui.controller.profile import Medium
from uno_tui.controller.situation import Situation
from uno_tui.languages import LANGUAGES
from uno_tui.plain.narrator import Narrator
from uno_tui.text.cards import card_name
from uno_tui.text.language import _, ngettext, speak
from uno_tui.text.plain import labelled

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


@pytest.fixture(autouse=True)
def spoken(language):
    speak(language)


def unstyled(display):
    def bare(line):
        return [(text, "text") for text, _role in line]

    lines = {name: bare(getattr(display, name)) for name in ("prompt", "note", "alert")}
    log = tuple(replace(entry, line=bare(entry.line)) for entry in display.log)
    return replace(display, log=log, **lines)


def told(displays):
    narrator = Narrator()
    return [
        line for each in displays for line in narrator.news(each) + narrator.offer(each) if line
    ]


async def test_what_is_said_owes_nothing_to_styles(language):
    more = {"medium": Medium.LINES, "language": language, "set": {"jump_in": True}}
    async with seated("R1 Y1 B2 B4", **more) as table:
        displays = [table.display]
        for step in ("0 play R1", "1 play Y1"):
            await table.move(step)
            displays.append(table.display)
        view, controller = table.guests[0].table, Controller(table.profile)
    lobby = replace(view, stage="lobby", view=None)
    for situation in (
        Situation(view, waiting="host"),
        Situation(view),
        Situation(replace(view, stage="promise")),
        Situation(replace(view, paused=True, wait_ms=9000), deadline=9),
        Situation(lobby),
    ):
        controller.update(situation, [], 0)
        displays.append(controller.display(0))
    said = told(displays)
    assert told(map(unstyled, displays)) == said
    assert _("The game goes on.") in said and _("Dealing…") not in said
    assert labelled(1, _("start")) in said
    for words in (
        ngettext("{n} second", "{n} seconds", 9),
        _("You can jump in with {cards}", cards=card_name(Card("Y1"))),
    ):
        assert any(words in line for line in said)


@pytest.mark.parametrize("is_called", [False, True])
async def test_only_a_call_stands_for_the_warning_of_a_last_card(language, is_called):
    names, rules = ["Di", "UNO", "Bo"], {} if is_called else {"uno_check": "off"}
    more = {"names": names, "set": rules, "language": language}
    async with listening("R1 B2 B4", others=("Y1 Y2", "G1 G2 G4"), **more) as table:
        await table.type("1")
        await table.ask(2, Say("I love UNO"))
        said = await table.after("1 play Y1 uno" if is_called else "1 play Y1")
    assert (plain(_("Down to one card: {names}.", names="UNO")) in said) != is_called


async def test_a_comma_in_a_name_parts_no_choice(language):
    names = ["Di", "Li, Jr，三", "Wu, Jr，三"]
    async with listening(
        "R7 B2 B4", names=names, set={"seven_zero": True}, language=language
    ) as table:
        said = await table.type("1")
    assert said[:2] == [
        plain(labelled(n, _("swap hands with {name}", name=names[n]))) for n in (1, 2)
    ]


async def test_a_new_hand_is_said_though_the_players_are_named_like_its_cards(language):
    red, blue, green = (card_name(Card(each)) for each in ("R2", "B4", "G5"))
    names = [blue, green, "Bo"]
    more = {"names": names, "set": {"seven_zero": True}, "language": language}
    async with listening("R1 R2 B4", others=("R7 R2 G5", "G1 G2"), **more) as table:
        await table.type("1")
        said = await table.after("1 play R7 swap 0")
    assert red in said[-1] and green in said[-1]
