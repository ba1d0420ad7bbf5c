"""`--status`: the tables that this account has open."""

from uno_tui.cli.output import say, say_json
from uno_tui.runtime.hosting.own_tables import statuses
from uno_tui.text.language import N_, _, listed
from uno_tui.text.lines import dotted

_STAGES = {"lobby": N_("In the lobby"), "over": N_("After a match")}


def status(as_json: bool) -> None:
    tables = statuses()
    if as_json:
        say_json("status", tables=[each._asdict() for each in tables])
        return
    if not tables:
        say(_("This account has no table open."))
    for table in tables:
        stage = _(_STAGES.get(table.stage, N_("In a match")))
        facts = dotted(table.club, stage, listed(table.people) or _("nobody"))
        say(f"{table.invite}\n  {facts}")
