"""The owner sets the order of seats, and so the teams."""

from tools.harness.seated import Seated
from tools.harness.table import Room
from uno_protocol.requests import AddBot, ShuffleSeats, Start, SwapSeats
from uno_protocol.rules import Rules
from uno_tui.controller.display import ActionId


async def test_swapping_two_seats_changes_the_teams_that_everyone_sees():
    async with Seated(seats=4, set={"teams": True}).running(dealt=False) as table:
        guest, ids = table.controller_for(table.guests[2]), [g.table.you for g in table.guests]
        assert ActionId.SEATS not in [each.id for each in guest.display().actions]
        await table.do("seats")
        await table.answer(str(ids[1]))
        assert table.display.question.text == "Who swaps seats with Chloé?"
        await table.answer(str(ids[2]))
        assert [each.label for each in table.display.question.options][:4] == [
            "Di · team A",
            "Boris · team B",
            "Chloé · team A",
            "Ana · team B",
        ]
        rows = guest.display().lobby.people
        assert [(each.name, each.notes[-6:]) for each in rows[1:3]] == [
            ("Boris", "team B"),
            ("Chloé", "team A"),
        ]
        await table.ask(0, Start())
        assert table.display.question is None


async def test_without_teams_it_is_in_the_menu_and_choosing_one_twice_does_nothing():
    async with Seated(seats=3).running(dealt=False) as table:
        assert ActionId.SEATS not in table.offered
        await table.do("menu")
        await table.answer("seats")
        own = str(table.guests[0].table.you)
        await table.answer(own)
        await table.answer(own)
        assert table.display.question.text == "Choose two players to swap their seats."
        assert table.guests[0].table.names == ("Di", "Chloé", "Boris")


def test_the_order_outlasts_a_restart_and_a_newcomer_and_is_the_order_of_play():
    room = Room(Rules(teams=True))
    ann, bob = room.join("Ann"), room.join("Bob")
    ann.ask(AddBot("easy"))
    assert ann.ask(SwapSeats(bob.id, ann.table.seats[2].id)) is None
    room.restart_host()
    room.wait(10)
    room.join("Cyd")
    assert ann.ask(Start()) is None
    assert bob.table.names == ("Ann", "Pixel", "Bob", "Cyd") and bob.view.seat == 2


def test_only_the_owner_changes_it_only_in_the_lobby_and_only_for_seats():
    room = Room()
    ann, bob, cyd = room.join("Ann"), room.join("Bob"), room.join("Cyd", watch=True)
    assert bob.ask(SwapSeats(ann.id, bob.id)) == bob.ask(ShuffleSeats()) == "not_owner"
    assert ann.ask(SwapSeats(ann.id, cyd.id)) == ann.ask(SwapSeats(99, 1)) == "no_such_person"
    ann.ask(Start())
    assert ann.ask(SwapSeats(ann.id, bob.id)) == ann.ask(ShuffleSeats()) == "not_now"
    assert bob.table.names == ("Ann", "Bob")


def test_lots_can_give_any_order():
    room = Room()
    ann, *_ = (room.join(name) for name in ("Ann", "Bob", "Cyd"))
    orders = set()
    for _ in range(40):
        ann.ask(ShuffleSeats())
        room.wait(1)
        orders.add(ann.table.names)
    assert len(orders) == 6
