"""The commands that lead to this table, as this player may pass them on."""

from typing import TYPE_CHECKING, NamedTuple

from uno_tui.ui.plan import DoorPlan
from uno_tui.ui.words.language import _

if TYPE_CHECKING:
    from uno_tui.ui.screens.room import Room


class Command(NamedTuple):
    key: str
    copy_label: str
    caption: str
    command: str
    footnote: str = ""


def commands(room: "Room") -> list[Command]:
    plan, invite, hosting = room.uno.plan, room.visit.invite, room.visit.hosting
    if isinstance(plan, DoorPlan):
        return [
            Command(
                "c",
                _("Copy your way back"),
                _("If you are cut off, this returns you to your seat:"),
                plan.way_back,
            )
        ]
    found = []
    if invite:
        found.append(
            Command("c", _("Copy the invite"), _("Friends join with:"), f"uno-tui --join {invite}")
        )
    if door := hosting and hosting.door:
        key = _("Host key: {fingerprint}", fingerprint=door.fingerprint)
        found.append(
            Command(
                "s", _("Copy the ssh command"), _("Or, with nothing installed:"), door.command, key
            )
        )
    return found
