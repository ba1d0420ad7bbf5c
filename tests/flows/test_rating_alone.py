"""The rating that a player alone is shown when a match ends."""

from random import Random

from tools.harness.running import until
from tools.harness.stage import click_on, new_app, press, see, session_of, shown
from uno_protocol.requests import MakeMove
from uno_tui.bots.easy import easy
from uno_tui.storage.history import past_matches
from uno_tui.storage.own_rating import own_rating


async def test_a_match_against_bots_ends_with_the_new_rating():
    app = new_app()
    async with app.run_test() as pilot:
        await click_on(pilot, "Play against bots")
        await see(app, "Nova")
        await press(pilot, "enter")
        await see(app, "deals and")
        guest = session_of(app).guest
        while guest.table.stage != "over":
            table = guest.table
            if table.view.my_turn and not guest.client.requests:
                guest.ask(MakeMove(table.decision, easy(table.view, [], Random(table.step))))
            await until(lambda table=table: guest.table is not table)
        await see(app, "Your rating: ")
        rating = own_rating(past_matches()).rating
        assert f"Your rating: {rating}? ({rating - 1500:+})" in shown(app)
