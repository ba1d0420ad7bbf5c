"""What a table with no screen reports, and what its guests keep."""

import asyncio

from tools.harness.running import new_table, play, until
from uno_protocol.requests import GiveSeat, Say, Start
from uno_tui.runtime.hosting.results import PlaceReporter
from uno_tui.storage.history import past_matches
from uno_tui.storage.replays import read_replay
from uno_tui.storage.store import Store
from uno_tui.text.share import result_lines


async def test_every_result_names_the_person_who_was_given_a_bots_seat(running):
    place, reported = await running.host(new_table(bots=1)), []
    reporter = PlaceReporter(place, lambda record, table: reported.append(record.names), print)
    following = asyncio.create_task(reporter.follow(once=True))
    ann = (await running.join(place, "Ann")).guest
    ann.ask(Start())
    await until(lambda: ann.table.stage == "play")
    sam = (await running.join(place, "Sam")).guest
    ann.ask(GiveSeat(ann.table.seats[1].id, sam.table.you))
    await play([ann, sam], lambda: following.done() and ann.record and sam.record)

    assert reported == [("Ann", "Sam")]
    (past,) = past_matches("Sam")
    assert (past.seat, past.players[1].kind) == (1, "person")
    assert read_replay(past.path).names == ("Ann", "Sam")
    copied = "\n".join(result_lines(ann.record))
    assert "Sam" in copied and "Pixel" not in copied


async def test_a_full_disk_is_reported_once_each_time(running, monkeypatch):
    place, warnings = await running.host(new_table()), []
    PlaceReporter(place, print, warnings.append)
    ann = (await running.join(place, "Ann")).guest
    for times in (1, 2):
        with monkeypatch.context() as full:
            full.setattr(Store, "save", lambda store, saved: False)
            ann.ask(Say("unsaved"))
            await until(lambda: ann.waiting == "disk")
        await until(lambda: ann.waiting is None)
        assert [each.code for each in warnings] == ["disk_full"] * times
