"""A club as its members see it."""

from contextlib import asynccontextmanager

from tools.harness.club_scene import as_club, give_a_past
from tools.harness.running import until
from tools.harness.scenes import play_round
from tools.harness.seated import Seated
from tools.harness.table import replay_in
from uno_protocol.club_queries import ClubStanding, Overview, OverviewQuery, ShownRating
from uno_protocol.requests import Start, ToLobby
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.club.ratings import NEWCOMER
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium
from uno_tui.controller.situation import Door
from uno_tui.dialogs.answers import Back
from uno_tui.plain.asking import Asker
from uno_tui.text.lines import text_of


@asynccontextmanager
async def club_table(matches=6, **more):
    table = as_club(Seated(seats=3, set={"scoring": "none", "hand_size": 2}, **more))
    async with table.running(dealt=False):
        give_a_past(table, matches)
        yield table


async def go(table, *options):
    """Open the club, unless a question is open, and choose these options."""
    if table.display.question is None:
        await table.do("club")
    for option in (*options, None):
        await until(lambda: not table.display.awaits_answer)
        if option:
            await table.answer(option)
    return table.display.question


def id_of(table, name):
    return str(table.hosted.club.members.with_name(name).id)


async def test_a_plain_table_shows_nothing_of_a_club():
    async with Seated(seats=2).running(dealt=False) as table:
        assert ActionId.CLUB not in table.offered
        await table.do("menu")
        assert "club" not in [each.id for each in table.display.question.options]


async def test_the_result_and_the_lobby_name_the_club_and_what_the_match_did_to_the_rating():
    async with club_table(matches=0) as table:
        assert table.display.title.startswith("Friday · ") and not table.display.note
        await table.ask(0, Start())
        await until(lambda: table.display.stage == "play")
        assert "Friday" not in table.display.title
        await play_round(table)
        club = table.hosted.club
        now = club.totals_of(club.members.with_name("Di")).rating.shown
        for stage in ("over", "lobby"):
            note = await until(lambda: table.display.note)
            assert text_of(note) == f"Your rating: {now}? ({now - NEWCOMER.shown:+})"
            assert (table.display.stage, table.display.title_parts[0]) == (stage, "Friday")
            await table.ask(0, ToLobby())


async def test_the_standings_mark_ones_own_row_and_a_guess():
    async with club_table() as table:
        reading = await go(table, "standings")
        assert reading.standings.rows == tuple(
            (member.name, f"{totals.rating.shown}?", f"{totals.wins}/{totals.matches}")
            for member, totals in table.hosted.club.standings()
        )
        assert reading.standings.rows[reading.standings.own_row][0] == "Di"
        assert "Still a guess" in text_of(reading.paragraphs[0].line)


async def test_a_listener_hears_the_graph_the_rivals_and_a_guess_in_words():
    async with club_table(medium=Medium.LINES) as table:
        reading = await go(table, "own")
        first, *_, last = reading.graph.values
        name, ahead, behind = reading.standings.rows[0]
        said = Asker().news(reading)
        assert f"Your rating: about {last}." in said
        assert f"From {first} to {last} in 6 matches." in said
        assert f"{name}: Ahead {ahead}, Behind {behind}." in said


async def test_a_recent_match_opens_its_replay():
    async with club_table() as table:
        oldest = (await go(table, "matches")).options[-1].id
        assert await go(table, oldest) is None
        record = replay_in(table.hosted.club.ledger, bytes.fromhex(oldest))
        assert tuple(each.name for each in table.display.board.seats) == record.names
        assert table.display.replay.step == 0


async def test_a_replay_that_was_given_up_does_not_open_and_a_damaged_one_says_so():
    async with club_table() as table:
        matches = await go(table, "matches")
        table.hosted.table.is_running = False
        await table.answer(matches.options[0].id)
        await table.send(Back(table.display.question.id))
        table.hosted.table.is_running = True
        assert (await go(table)).id == matches.id and not table.display.replay
        table.hosted.club.ledger._db.execute("UPDATE replays SET data = x'00'")
        assert "no replay of that match" in (await go(table, matches.options[0].id)).error


async def test_names_from_a_host_are_shown_as_plain_text():
    async with club_table() as table:
        await go(table, "standings")
        row = ClubStanding(1, "\x1b[2JEve\n", ShownRating(1, False), 1, 1, False)
        table.binding._update([ClubAnswered(OverviewQuery(), Overview((row,), (), (), (), False))])
        ((name, *_),) = table.display.question.standings.rows
        assert name.isprintable() and "Eve" in name


async def test_only_an_operator_is_offered_the_members():
    async with club_table() as table:
        guest = table.controller_for(table.guests[1])
        guest.send(Do(ActionId.CLUB))
        options = await until(lambda: guest.display().question.options)
        assert [each.id for each in options] == ["standings", "own", "matches"]
        guest.stop()


async def test_an_operator_removes_readmits_and_joins_members_who_are_not_here():
    async with club_table() as table:
        absent = id_of(table, "Wolfgang Amadeus")

        def notes(question):
            assert question.title == "Members"
            return next((each.hint for each in question.options if each.id == absent), None)

        assert "removed" in notes(await go(table, "members", absent, "remove", "remove"))
        assert "removed" not in notes(await go(table, absent, "readmit"))
        assert "operator" in notes(await go(table, absent, "operator"))
        boris = id_of(table, "Boris")
        assert notes(await go(table, absent, "join", boris, boris)) is None
        assert "Wolfgang Amadeus and Boris are now one member, Boris" in table.logged


async def test_an_operator_replaces_their_own_link_and_that_of_a_removed_member():
    async with club_table() as table:
        await go(table, "members", id_of(table, "Di"), "link", "link")
        await go(table, absent := id_of(table, "Wolfgang Amadeus"), "remove", "remove")
        await go(table, absent, "link", "link")
        for name in ("Di", "Wolfgang Amadeus"):
            assert f"{name} has a new personal link" in table.logged
        assert not table.hosted.club.members.with_id(int(absent)).removed


async def test_a_refusal_is_shown_in_the_list_of_members():
    async with club_table() as table:
        await table.ask(0, Start())
        await table.do("menu")
        boris = id_of(table, "Boris")
        listing = await go(table, "club", "members", id_of(table, "Chloé"), "join", boris, boris)
        assert "in a match" in listing.error


async def test_the_menu_keeps_a_members_secret_link_behind_its_own_screen():
    door = Door("web", "https://uno.example/#own", "https://uno.example/#all")
    async with club_table(0, door=door, medium=Medium.PAGE) as table:
        await table.do("menu")
        hints = [each.hint for each in table.display.question.options]
        assert door.web_link in hints and door.way_back not in hints
        ways = (await go(table, "devices")).options
        assert door.way_back in [each.copies for each in ways]
