"""What the narrator makes of a display."""

from msgspec.structs import replace

from tools.harness.seated import seated
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import Remark
from uno_tui.controller.situation import Situation
from uno_tui.plain.narrator import Narrator


async def test_a_check_that_is_still_to_come_is_passed_over_whatever_its_words():
    async with seated("R1") as table:
        await table.press("enter")
        controller, situation = Controller(table.profile), Situation(table.guests[0].table)
    narrator = Narrator()
    controller.update(situation, [], 0)
    display = controller.display(0)
    assert display.scores.awaits_check
    sheet = replace(
        display.scores, remarks=(Remark([("One moment", "dim")]), Remark([("By SSH", "dim")]))
    )
    said = narrator.news(replace(display, scores=sheet))
    assert "By SSH." in said and "One moment." not in said
    sheet = replace(
        sheet, remarks=(Remark([("Checked", "good")]), sheet.remarks[1]), awaits_check=False
    )
    assert [*filter(None, narrator.news(replace(display, scores=sheet)))] == ["Checked."]
