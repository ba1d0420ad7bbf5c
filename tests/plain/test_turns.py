"""What is said in a round, and what a typed line does there."""

import re
from functools import partial
from random import Random

import pytest

from tests.plain.listener import Listener, listening
from tools.harness.running import until
from tools.harness.talking import SCREENS, WORDS, said_at
from uno_protocol.cards import COLOURS, Card
from uno_protocol.requests import AllowHints, HandToBot, Say
from uno_tui.languages import LANGUAGES
from uno_tui.text.cards import card_name, colour_name
from uno_tui.text.language import speak

NOT_UNDERSTOOD = "Not understood. Type ? for help."


async def test_a_turn_is_a_bell_the_top_card_and_the_choices():
    async with listening("R1 RS B2 W") as table:
        assert (await table.heard())[-7:] == [
            "Boris deals and turns up red 3.",
            "You hold 4 cards: red 1, red Skip, blue 2, Wild.",
            "\aYour turn. Top card: red 3.",
            "1: red 1.",
            "2: red Skip.",
            "3: Wild.",
            "4: draw.",
        ]
        assert await table.type("1") == ["Di plays red 1."]
        assert await table.after("1 play Y1") == ["Chloé plays yellow 1."]


async def test_the_bell_can_be_switched_off():
    async with listening("R1 B2 B4", bell=False) as table:
        assert "Your turn. Top card: red 3." in await table.heard()


@pytest.mark.parametrize(
    ("language", "typed", "step"),
    [
        ("en", "r5", "play R5"),
        ("en", " Red  5 ", "play R5"),
        ("en", "r5 uno", "play R5"),
        ("en", "red skip", "play RS"),
        ("en", "r s", "play RS"),
        ("en", "r+2", "play R+2"),
        ("en", "wild blue", "play W B"),
        ("en", "w g", "play W G"),
        ("en", "+4 b", "play W+4 B"),
        ("en", "wild +4 yellow", "play W+4 Y"),
        ("en", "/d", "draw"),
        ("en", "draw", "draw"),
        ("fr", "5 rouge", "play R5"),
        ("fr", "rouge 5", "play R5"),
        ("fr", "Joker bleu", "play W B"),
        ("fr", "super joker j", "play W+4 Y"),
        ("fr", "piocher", "draw"),
        ("ru", "красный 5", "play R5"),
        ("ru", "к5", "play R5"),
        ("ru", "r5", "play R5"),
        ("ru", "дикая синий", "play W B"),
        ("ru", "дикая зеленый", "play W G"),
        ("ru", "/в", "draw"),
        ("es", "5 rojo", "play R5"),
        ("es", "comodin azul", "play W B"),
        ("es", "comodín a", "play W Y"),
        ("es", "+4 z", "play W+4 B"),
        ("es", "robar", "draw"),
        ("pt", "v5", "play R5"),
        ("pt", "pular vermelho", "play RS"),
        ("pt", "curinga verde", "play W G"),
        ("pt", "curinga v", "play W R"),
        ("zh", "红5", "play R5"),
        ("zh", "r5", "play R5"),
        ("zh", "红跳过", "play RS"),
        ("zh", "万能牌 蓝", "play W B"),
        ("zh", "万能牌＋４，绿色", "play W+4 G"),
        ("zh", "摸牌", "draw"),
    ],
)
async def test_a_move_is_typed_in_many_ways(language, typed, step):
    async with listening("R5 RS R+2 B2 W W+4", language=language) as table:
        await table.type(typed)
        assert table.steps == [f"0 {step}"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("colour", COLOURS)
async def test_a_wild_takes_every_colour_by_name(language, colour):
    speak(language)
    async with listening("W W GR B2", language=language) as table:
        await table.type(f"{card_name(Card.W)} {colour_name(colour)}")
        assert table.steps == [f"0 play W {colour}"]


@pytest.mark.parametrize("name", ["Grace", "Bryn", "Walt", "Bruno", "R2 D2"])
async def test_a_name_may_be_spelled_like_a_card_or_the_call(name):
    async with listening("R7 B2 B4", set={"seven_zero": True}, names=["Di", "Al", name]) as table:
        await table.type(f"r7 {name}")
        assert table.steps == ["0 play R7 swap 2"]


@pytest.mark.parametrize("typed", ["1", "r5", "r5 uno"])
async def test_the_call_goes_with_the_card(typed):
    async with listening("R5 B2") as table:
        assert "1: red 5, call UNO." in await table.heard()
        assert await table.type(typed) == ["Di plays red 5.", "Di calls UNO!"]


async def test_a_wild_is_one_choice_and_then_a_colour():
    colours = ["1: name red.", "2: name yellow.", "3: name green.", "4: name blue.", "0: back."]
    async with listening("W B2 B4") as table:
        assert await table.type("1") == colours
        assert await table.type("0") == ["Your turn. Top card: red 3.", "1: Wild.", "2: draw."]
        assert await table.type("wild") == colours
        assert await table.type("5") == ["Type a number from 1 to 4."]
        assert await table.type("green") == ["Di plays Wild, green."]
        assert await table.type("top") == ["Top card: Wild, green."]


async def test_a_drawn_card_is_named_once_and_then_offered():
    async with listening("B1 B2 B4", draw="R9 Y1") as table:
        assert await table.type("1") == ["You draw red 9.", "1: red 9.", "2: keep."]


async def test_a_swap_takes_a_name_and_the_new_hand_is_said():
    async with listening("R7 B2 B4", set={"seven_zero": True}) as table:
        assert (await table.type("1"))[:2] == [
            "1: swap hands with Chloé.",
            "2: swap hands with Boris.",
        ]
        said = await table.type("r7 chloe")
        assert said[-1] == "You hold 3 cards: yellow 1, yellow 2, yellow 4."


@pytest.mark.parametrize("lines", [["r5 b5"], ["red 5 + blue 5"], ["1", "3"]])
async def test_several_cards_go_down_together(lines):
    async with listening("R5 G5 B5 B1 B2", preset="party") as table:
        await table.type(*lines, *["1"] * (len(lines) - 1))
        assert table.steps == ["0 play R5 B5"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("9", "Type a number from 1 to 2."),
        ("0", "Type a number from 1 to 2."),
        ("9" * 5000, "Type a number from 1 to 2."),
        ("b2", "That card matches neither the colour nor the top card."),
        ("g7", "You do not hold that card."),
        ("r1 purple", NOT_UNDERSTOOD),
        ("/c", "There is nobody to catch."),
        ("/u", "Call UNO as you play your last card but one."),
        ("/z", NOT_UNDERSTOOD),
        ("/what now", NOT_UNDERSTOOD),
        ("\x1b[A\0", NOT_UNDERSTOOD),
    ],
    ids=lambda text: ascii(text[:12]),
)
async def test_a_line_with_no_meaning_gets_one_answer_and_costs_nothing(typed, answer):
    async with listening("R1 B2 B4") as table:
        assert await table.type(typed) == [answer]
        assert table.steps == []


@pytest.mark.parametrize("typed", ["1", "/d", "draw", "r2"])
async def test_a_move_out_of_turn_is_refused_and_not_kept_for_later(typed):
    async with listening("R1 R2 B1 B4") as table:
        await table.type("1")
        assert await table.type(typed) == ["It is not your turn."]
        await table.after("1 play Y1", "2 play G1")
        assert len(table.steps) == 3


async def test_a_number_never_jumps_in():
    async with listening("R1 Y1 B2 B4", set={"jump_in": True}) as table:
        await table.type("1")
        assert (await table.after("1 play Y1"))[-1] == "You can jump in with yellow 1."
        assert await table.type("1") == ["It is not your turn."]
        assert await table.type("y1") == ["Di jumps in with yellow 1."]


async def test_a_missed_call_can_be_caught():
    async with listening("R1 B2 B4", others=("Y1 Y2", "G1 G2")) as table:
        await table.type("1")
        assert (await table.after("1 play Y1"))[1:] == ["Chloé has not called UNO!", "/c: catch."]
        assert (await table.type("/c"))[0] == "Di catches Chloé without UNO."


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("hand", ["You hold 3 cards: red 1, blue 2, blue 4."]),
        ("h", ["You hold 3 cards: red 1, blue 2, blue 4."]),
        ("top", ["Top card: red 3."]),
        ("turn", ["Your turn. Then Chloé."]),
        ("counts", ["Di, you: 3 cards.", "Chloé: 3 cards.", "Boris: 3 cards."]),
        ("scores", ["Di: 0 points. Chloé: 0 points. Boris: 0 points."]),
        ("", ["Your turn. Top card: red 3.", "1: red 1.", "2: draw."]),
    ],
)
async def test_questions_are_answered(typed, answer):
    async with listening("R1 B2 B4") as table:
        assert await table.type(typed) == answer


async def test_again_repeats_the_game_and_not_the_answers():
    async with listening("R1 B2 B4") as table:
        await table.type("1", "hand", "/nonsense")
        assert (await table.type("again"))[-2:] == ["2: draw.", "Di plays red 1."]


@pytest.mark.parametrize("language", LANGUAGES)
async def test_every_word_in_the_help_works(language):
    async with listening("R1 B2 B4", language=language) as table:
        puzzled = await table.type("/xyzzy")
        words = [re.split("[:：]", line)[0] for line in (await table.type("?"))[2:-1]]
        assert len(set(words)) == 8
        for word in words:
            assert await table.type(word) not in ([], puzzled)
            await table.type("")


async def test_chat_goes_both_ways_as_text():
    async with listening("R1 B2 B4") as table:
        assert await table.type("say d for draw") == ["Di: d for draw"]
        assert await table.type("t") == ["What do you say?"]
        assert await table.type("1") == ["Di: 1"]
        await table.ask(1, Say("[b]{x} \x1b[2J\a"))
        assert await table.heard() == ["Chloé: [b]{x}"]
        assert table.steps == []


@pytest.mark.parametrize(("language", "word"), [("en", "Hint"), ("fr", "hint"), ("fr", "conseil")])
async def test_the_word_for_a_hint_is_chat_and_only_its_key_unrates_the_match(language, word):
    async with listening("R1 B2 B4", language=language) as table:
        await table.ask(0, AllowHints(True))
        await table.type(word)
        assert said_at(table) == [word] and not table.table.match.hinted
        await table.type("/i")
        assert table.table.match.hinted


async def test_a_number_takes_the_seat_back_from_a_bot():
    async with listening("R1 B2 B4") as table:
        await table.type("1")
        table.table.saved.seats[0].stand_in = True
        await table.ask(0, HandToBot(table.table.saved.seats[2].id))
        assert "A bot is playing for you." in await table.heard()
        assert await table.type("1") == ["Di takes over from the bot."]


async def test_a_clock_is_told_once_and_never_counts_down():
    async with listening("R1 B1 B4 B5", turn_s=600) as table:
        assert "The table waits 600 seconds." in await table.heard()
        await table.type("1")
        assert "seconds" not in str(await table.after("1 play Y1", "2 play G1"))


async def test_a_round_ends_with_the_points_and_then_the_question():
    async with listening("R1") as table:
        said = await table.type("1")
        assert said.pop(4).startswith("The deal does not check out."), "it was staged"
        assert said[2:] == [
            "You win round 1!",
            "Total points. Di: 14. Chloé: 0. Boris: 0.",
            "Ready for the next round?",
            "1: next round.",
            "The table waits 30 seconds.",
        ]
        assert await table.type("1") == ["Waiting for Chloé, Boris."]


async def test_chinese_lists_have_their_own_comma_which_can_be_typed_too():
    async with listening("R3 B3 G4", language="zh", set={"many_numbers": True}) as table:
        (hand,) = await table.type("hand")
        assert hand.count("、") == 2 and "," not in hand
        await table.type("r3、b3")
        assert table.view.hand == ("G4",)


async def test_chinese_clauses_have_their_own_comma_too():
    async with listening("W R3 G4", language="zh") as table:
        said = "".join(await table.type("张数"))
        assert "，" in said and "," not in said
    async with listening("R3 G4", language="zh") as table:
        said = "".join(await table.type(""))
        assert "，" in said and "," not in said


@pytest.mark.parametrize("screen", [name for name, each in SCREENS.items() if not each.keys])
async def test_no_line_of_words_changes_anything_but_the_chat(screen, monkeypatch):
    monkeypatch.setattr("uno_tui.host.chat.CHAT_PERIOD_S", 0)
    language = Random(screen).choice(list(LANGUAGES))
    words = dict.fromkeys([*WORDS["en"], *WORDS[language]])
    # A number answers the list that was read out, and ? asks for help.
    lines = [each for each in words if not each.isdecimal() and each not in "?？"]
    table, prepare, _seat, _keys = SCREENS[screen].at(partial(Listener, language=language))
    async with table.running(dealt=table.case is not None):
        await prepare()
        before = table.guests[0].table
        await table.type(*lines)
        await until(lambda: said_at(table)[-1:] == lines[-1:])
        after = table.guests[0].table
        assert (after.view, after.seats, after.rules) == (before.view, before.seats, before.rules)
        assert said_at(table) == lines


@pytest.mark.parametrize("word", ["rs", "rsrs", "rs rs", "wb", "bs"])
async def test_a_word_that_is_spelled_like_cards_in_the_hand_is_chat(word):
    async with listening("RS RS BS W B2", discard="GS", preset="party") as table:
        assert await table.type(word) == [f"Di: {word}"] and table.steps == []


async def test_a_script_that_has_ended_stays_until_its_lines_of_chat_are_out(monkeypatch):
    lines = [f"line {number}" for number in range(7)]
    async with listening("R1 B2 B4") as table:
        table.ear.type(*lines)
        table.ear.lines.feed(b"")
        await until(lambda: any("yours will follow" in each for each in table.ear.said))
        monkeypatch.setattr("uno_tui.host.chat.CHAT_PERIOD_S", 0)
        await table.sitting
        assert said_at(table) == lines
