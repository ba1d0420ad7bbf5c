"""The sentences for problems with the SSH door."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "seat_needs_command": N_(
        "If a seat here is yours, leave and use the command that you were shown then."
    ),
    "door_closed": N_("The host has stopped the table. If it reopens, come back with: {command}"),
    "no_name_given": N_("You did not sit down in time; run the same command again."),
    "table_out_of_reach": N_("The table does not answer just now; run the same command again."),
    "no_door_here": N_("--ssh needs Linux, macOS or WSL; leave it out to host without the door."),
}
