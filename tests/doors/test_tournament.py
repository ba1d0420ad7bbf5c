"""A tournament of twelve at every kind of screen, with the host killed on the way."""

import sys
from asyncio import to_thread

from playwright.async_api import expect

from tools.harness import processes as kit
from tools.harness.processes import home_at, wait_for
from tools.harness.ssh import NAME_PROMPT, Door, ssh_key
from tools.harness.web import Pages, chromium

# The turn clock plays for the people.
FLAGS = (
    *("--club", "Office", "--web", 0, "--tournament", 1, "--players", 12, "--bots", 8),
    *("--set", "target=1", "--set", "hand_size=2", "--pace", 0.1, "--turn-time", 0.2),
)
SHORT_BREAKS = (
    "import sys; from uno_tui.club.tournament import director, tables; "
    "from uno_tui.cli import main; director.BREAK_S = tables.READING_S = 1; sys.exit(main())"
)


def texts(*screens):
    return [each.text for each in screens]


async def test_a_terminal_an_ssh_guest_a_page_and_plain_mode_see_it_through(
    processes, monkeypatch, tmp_path
):
    door, keys = Door(processes, *FLAGS), [ssh_key(tmp_path, "bob")]

    def join(name, *flags):
        arguments = "--join", door.opened["invite"], "--name", name, *flags
        return processes.screen(*arguments, size=(100, 40), env=home_at(tmp_path / name))

    ann, bob, cyd = join("Ann"), door.enter(keys=keys), join("Cyd", "--plain")
    async with chromium(tmp_path) as browser, Pages(browser) as pages:
        dee = await pages.sit(door.opened["web"], "Dee")
        bob.see(NAME_PROMPT)
        bob.press("Bob", "enter")
        for screen, keys_to_sign_up in ((ann, ["enter"]), (bob, ["enter"]), (cyd, ["1", "enter"])):
            screen.take_in("Play in the tournament")
            screen.press(*keys_to_sign_up)
            screen.see("You are signed up")
        await dee.get_by_role("button", name="sign up").tap()
        ann.see("Match 1 of 1")

        door.host.process.kill()
        bob.exit_status()
        # Only now: the usual breaks keep the tournament from ending before the host does.
        monkeypatch.setattr(kit, "UNO", [sys.executable, "-c", SHORT_BREAKS])
        door = Door(processes, *FLAGS)
        bob = door.enter(keys=keys)

        # A terminal that is not read holds its program up.
        await to_thread(
            wait_for, lambda: all("wins the t" in text for text in texts(ann, bob, cyd))
        )
        standings = door.host.next("tournament")["standings"]
        result = f"{standings[0]['name']} wins the tournament"
        assert all(result in text for text in texts(ann, bob, cyd))
        await expect(dee.locator(".hall-banner")).to_contain_text(result)

    assert [each["matches"] for each in standings] == [2] * 4 + [1] * 8
    assert {"Ann", "Bob", "Cyd", "Dee"} < {each["name"] for each in standings}
    assert sum(each["points"] for each in standings) == 12 * 12
