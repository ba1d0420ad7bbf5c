"""The lobby, and the controller's questions in lines."""

from tests.plain.listener import listening
from uno_protocol.options import OPTIONS
from uno_protocol.rules import PRESETS
from uno_tui.controller.effects import Leave


def lobby(**more):
    return listening("R1", dealt=False, **more)


async def test_only_the_way_on_has_a_number():
    async with lobby() as table:
        said = await table.type("")
        assert said[1] == "1: start." and said[2].startswith("/a: add a bot.")
        assert await table.type("2") == ["Type 1."]
        assert await table.type("hand") == ["No round is being played."]


async def test_a_choice_is_made_by_number_or_by_name_or_left():
    async with lobby() as table:
        assert (await table.type("/a"))[:2] == ["Add a bot.", "1: easy. Plays whatever fits."]
        assert await table.type("7") == ["Type a number from 1 to 3.", "0: back."]
        await table.type("1", "add a bot", "hard", "/a", "0")
        assert [each.level for each in table.table.saved.seats[3:]] == ["easy", "hard"]


async def test_every_option_of_the_rules_can_be_changed():
    async with lobby() as table:
        edit = str(len(await table.type("/r")) - 2)
        for number, option in enumerate(OPTIONS, 1):
            if number == 1:
                await table.type(edit)
            said = await table.type(str(number))
            if said[1:] and said[1].startswith("1: "):
                first = OPTIONS[option][0] != getattr(PRESETS["classic"], option)
                said = await table.type("1" if first else "2")
            elif isinstance(OPTIONS[option], range):
                said = await table.type(str(OPTIONS[option][4]))
            assert 1 <= len(said) <= 2, "only what has changed is said, and any clash"
        listed = await table.type("")
        await table.type("0", edit)
        unchanged = set(listed) & set(await table.type(""))
        assert not [line for line in unchanged if line[0] != "0" and ", " in line]


async def test_changed_rules_reach_the_table_and_are_said():
    async with lobby() as table:
        edit = str(len(await table.type("/r")) - 2)
        await table.type(edit, str([*OPTIONS].index("jump_in") + 1))
        assert len(await table.type("use these rules")) == 1
        assert table.table.saved.rules.jump_in


async def test_the_language_changes_at_once():
    async with listening("R1 B2 B4") as table:
        await table.type("/m", "settings", "language", "français", "0", "0")
        assert await table.type("main") == ["Vous avez 3 cartes : 1 rouge, 2 bleu, 4 bleu."]


async def test_a_turn_is_offered_again_after_a_menu():
    async with listening("R1 B2 B4") as table:
        await table.type("/m")
        assert await table.type("0") == ["Your turn. Top card: red 3.", "1: red 1.", "2: draw."]


async def test_leaving_a_match_is_asked_about():
    async with listening("R1 B2 B4") as table:
        assert (await table.type("quit"))[:2] == ["Leave the table?", "1: Stay."]
        await table.type("2")
        assert table.sitting.result() == Leave("for_now")


async def test_a_long_list_comes_a_part_at_a_time():
    async with listening("R1", set={"forfeit": True, "scoring": "none"}) as table:
        assert "1: pick a dare." in await table.type("1")
        first, second = await table.type("1"), await table.type("")
        assert first[-3].startswith("12: ") and first[-2] == "An empty line lists more."
        assert second[0].startswith("13: ")
        said = await table.type("30")
        assert table.table.match.dare == 28
        assert len([line for line in said if line.startswith("A dare for")]) == 1


async def test_what_is_only_to_be_read_needs_no_closing():
    async with listening("R1 B2 B4") as table:
        assert "Skip: the next player loses the turn." in await table.type("guide")
        said = await table.type("/l")
        assert said[0] == "Log and chat." and not [line for line in said if "understood" in line]
        assert await table.type("1") == ["Di plays red 1."]
