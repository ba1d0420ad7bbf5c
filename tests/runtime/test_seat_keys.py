"""A seat's key outlasts a removal and a change of name."""

import pytest

from tools.harness.running import new_table, until
from uno_protocol.problem import Problem
from uno_protocol.requests import LetBack, Remove, Rename
from uno_tui.controller.binding import Binding
from uno_tui.controller.profile import Medium, Profile
from uno_tui.runtime.playing import session
from uno_tui.storage.settings import Settings


async def test_one_who_is_let_back_joins_with_the_same_command(running, monkeypatch):
    monkeypatch.setattr(session, "operator_key_for", lambda _target: b"")
    place = await running.host(new_table())
    ann, bob = (await running.join(place, "Ann")).guest, await running.join(place, "Bob")
    id = bob.guest.table.you
    ann.ask(Remove(id))
    await until(lambda: bob.turned_away)
    await bob.end()
    with pytest.raises(Problem, match="removed"):
        await running.join(place, "Bob")
    ann.ask(LetBack(id))
    await until(lambda: not ann.client.requests)
    table = (await running.join(place, "Bob")).guest.table
    assert (table.you, table.closed) == (id, True)


@pytest.mark.parametrize("given", ["Bbo", "Bob"])
async def test_either_name_returns_to_a_seat_that_was_renamed(running, given):
    place = await running.host(new_table())
    bob = await running.join(place, "Bbo")
    Binding(bob, Profile(Settings(), Medium.LINES)).start(lambda: None)
    bob.guest.ask(Rename("Bob"))
    await until(lambda: bob.guest.table.names == ("Bob",))
    await bob.end("broken_off")
    assert (await running.join(place, given)).guest.table.names == ("Bob",)
