"""Clubs from home: opening one's own, going to those that one belongs to, making and renaming."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.club import checked_club_name
from uno_protocol.problem import Problem
from uno_protocol.text import plain, plain_name
from uno_tui.flows import hosting, joining
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import Flow, FrontEnd, Pick, choose, enter
from uno_tui.runtime.hosting.club_list import (
    OwnClub,
    at_the_screen,
    damaged_clubs,
    listed_clubs,
    rename_club,
)
from uno_tui.runtime.hosting.clubs import check_unused, club_named
from uno_tui.runtime.hosting.table_config import TableToOpen
from uno_tui.storage.seats import memberships
from uno_tui.text.language import _

AT_HOME = 2
"""So many clubs stand on the home screen itself."""


def shortcuts() -> list[Pick[Flow]]:
    """The clubs that were last used."""
    return [*_ways_to_clubs(listed_clubs())][:AT_HOME]


async def all_clubs(front: FrontEnd, plan: Plan) -> None:
    own = listed_clubs()
    picks = [*_ways_to_clubs(own)]
    picks += [
        Pick(_("A club that cannot be opened"), partial(_report, problem), folder.name)
        for folder, problem in damaged_clubs()
    ]
    picks.append(Pick(_("Make a new club"), _make))
    if own:
        picks.append(Pick(_("Rename a club"), partial(_rename, own)))
    text = _("A club is the same friends on the same invite, with standings and ratings.")
    if flow := await choose(front, _("Clubs"), picks, text=text):
        await flow(front, plan)


async def make_if_meant(front: FrontEnd, plan: Plan, new: TableToOpen) -> None:
    """Open a club that `--club` named and that does not exist. The name may be mistyped."""
    assert new.new_club is not None
    name, own = new.new_club.name, listed_clubs()

    async def make(front: FrontEnd, plan: Plan) -> None:
        await hosting.open_if_agreed(front, plan, new)

    picks = [*map(_way_to_own, own), Pick[Flow](_("Make a new club"), make, name)]
    text = _("You have no club called {name}.", name=name)
    if flow := await choose(front, _("Clubs"), picks, text=text) if own else make:
        await flow(front, plan)


def _ways_to_clubs(own: list[OwnClub]) -> Iterator[Pick[Flow]]:
    """Each club once, the last used first. A host's seat in their own club is a membership too."""
    unlisted = {each.key: each for each in own}
    seen = set()
    for seat in memberships():
        assert seat.club is not None
        if seat.club.key in unlisted:
            yield _way_to_own(unlisted.pop(seat.club.key))
        elif seat.club.key not in seen:
            go = partial(joining.sit_at, target=seat.club.target, name=seat.name, any_name=False)
            hint = _("Your seat as {name}", name=plain_name(seat.name))
            yield Pick(_("Go to {club}", club=plain(seat.club.name)), go, hint)
        seen.add(seat.club.key)
    yield from map(_way_to_own, unlisted.values())


def _way_to_own(club: OwnClub) -> Pick[Flow]:
    if club.open_at:
        go = partial(joining.join_target, target=club.open_at)
        return Pick(_("Go to {club}", club=club.name), go, _("Yours, and open now."))
    return Pick(_("Open {club}", club=club.name), partial(_open, club), _("Yours to host."))


async def _open(club: OwnClub, front: FrontEnd, plan: Plan) -> None:
    await hosting.open_if_agreed(front, plan, at_the_screen(club))


async def _report(problem: Problem, front: FrontEnd, plan: Plan) -> None:
    raise problem


async def _make(front: FrontEnd, plan: Plan) -> None:
    def read(typed: str) -> str:
        check_unused(name := checked_club_name(typed))
        return name

    if name := await enter(front, _("Make a new club"), _("What is the club called?"), read):
        await hosting.open_new(front, plan, partial(club_named, name))


async def _rename(own: list[OwnClub], front: FrontEnd, plan: Plan) -> None:
    title, picks = _("Rename a club"), [Pick(each.name, each) for each in own]
    if club := own[0] if len(own) == 1 else await choose(front, title, picks):
        text = _("Its invite and its members stay. Commands with --club need the new name.")
        await enter(front, title, text, partial(rename_club, club), value=club.name)
