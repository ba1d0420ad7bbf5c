"""A club with a past, open at its host's screen."""

from random import Random

from msgspec.structs import replace

from tools.harness.chance import random_match
from tools.harness.table import ONE_ROUND
from uno_protocol.keys import public_key
from uno_tui.host.saved_table import FinishedMatch
from uno_tui.runtime.hosting.club_store import TABLE, folder_for
from uno_tui.runtime.hosting.table_config import NewClub

ABSENT = ("Wolfgang Amadeus", "Шахерезада Степ", "欧阳长长的名字")


def as_club(table, name="Friday"):
    """Make a `StagedTable` a club's, before it is opened."""
    table.to_open = table.to_open._replace(path=folder_for(name) / TABLE, new_club=NewClub(name))
    if app := getattr(table, "app", None):
        app.plan = replace(app.plan, to_open=table.to_open)
    return table


def give_a_past(table, matches=12):
    """Results among those at the table and some who are not."""
    club, dice = table.hosted.club, Random(5)
    for number, name in enumerate(ABSENT):
        club.members.enrol(public_key(bytes([100 + number]) * 32), name)
    host, *others = club.members.present
    for seed in range(100, 100 + matches):
        seated = [host, *dice.sample(others, 2)]
        dice.shuffle(seated)
        record = random_match(seed, names=[each.name for each in seated], rules=ONE_ROUND)
        keys = tuple(each.keys[0] for each in seated)
        club.record(FinishedMatch(record, keys, (None,) * len(seated)))
