"""What checking a deal showed."""

from uno_tui.records.checking import Verdict
from uno_tui.ui.words.language import _
from uno_tui.ui.words.lines import Line
from uno_tui.ui.words.problems import explain


def verdict_line(verdict: Verdict) -> Line:
    if verdict.flaw:
        return [("✗ " + _("The deal does not check out.") + " " + explain(verdict.flaw), "bad")]
    doubts = []
    if verdict.seen < verdict.positions:
        doubts.append(
            _("you saw {seen} of its {all} positions", seen=verdict.seen, all=verdict.positions)
        )
    if not verdict.witnessed:
        doubts.append(_("you did not see the promises made"))
    if verdict.begun_again:
        doubts.append(_("the deal was begun again"))
    if verdict.unrevealed:
        doubts.append(
            _(
                "dealt without the randomness that {names} promised",
                names=", ".join(verdict.unrevealed),
            )
        )
    if verdict.left_out:
        doubts.append(_("none of your randomness is in it"))
    if doubts:
        return [("! " + _("Deal checked in part: {doubts}.", doubts=" · ".join(doubts)), "warning")]
    return [("✓ " + _("Deal checked."), "good")]
