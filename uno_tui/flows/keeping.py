"""Keeping an evening as a club, as its host ends it."""

from typing import TYPE_CHECKING

from uno_protocol.club import checked_club_name
from uno_tui.flows.port import GuestFrontEnd, enter
from uno_tui.text.language import _

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.place import Place


async def offer_to_keep(front: GuestFrontEnd, place: "Place") -> None:
    """Ask for the club's name. An empty answer or going back declines."""

    def keep(typed: str) -> None:
        if typed.strip():
            place.keep_as_club(checked_club_name(typed))

    text = _(
        "A club keeps this invite, these people and their results for next time. "
        "Give it a name, or leave this empty for no club."
    )
    await enter(front, _("Keep this evening as a club?"), text, keep)
