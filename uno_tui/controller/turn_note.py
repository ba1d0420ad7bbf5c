"""The line under the prompt in a round: a race, a warning or a hint."""

from uno_protocol import moves
from uno_protocol.table import TableView
from uno_tui.controller.board import in_danger
from uno_tui.controller.context import Context
from uno_tui.controller.selection import Selection
from uno_tui.controller.spectating import spectator_note
from uno_tui.text import cards as words
from uno_tui.text.language import N_, _, listed, ngettext
from uno_tui.text.lines import Line, sentence


def turn_note(
    context: Context, table: TableView, selection: Selection, uno_was_heard: bool
) -> Line:
    """The one thing most worth knowing besides the prompt."""
    view, worded = selection.view, context.worded
    if view.seat is None:
        return spectator_note(table)
    if view.seat in view.knocked_out:
        return sentence("You are knocked out of this round.", "dim")
    if view.exposed == view.seat:
        return [(worded(_("Call UNO, quickly: press space!"), _("Call UNO, quickly!")), "bad")]
    if view.exposed is not None and moves.Catch() in view.actions:
        name = table.names[view.exposed]
        with_key = _("{name} has not called UNO: press space to catch!", name=name)
        return [(worded(with_key, _("{name} has not called UNO!", name=name)), "bad")]
    if selection.armed:
        return sentence("UNO goes with your next card", "chosen")
    if view.hand and not context.is_heard:
        leaves_one = view.left_after(selection.cards) == 1
        must_draw = view.my_turn and not view.fits
        if leaves_one and not must_draw and view.rules.uno_check != "off":
            with_key = _("Your next play leaves one card: press space first.")
            without = _("Your next play leaves one card: call UNO first.")
            return [(worded(with_key, without), "warning")]
        if selection.can_pick:
            with_key = _("↑ picks several cards to put down together.")
            return [(worded(with_key, _("Several cards can go down together.")), "dim")]
        is_in_question = selection.is_touched or view.phase == "drawn"
        if is_in_question and selection.card in view.fits and view.is_bluff(selection.card):
            bluff = N_("That {card} would be a bluff: you hold the colour in force.")
            return sentence(bluff, "warning", card=words.sign(selection.card))
    if in_danger(view, view.seat):
        room = view.rules.knock_out - len(view.hand)
        warning = ngettext("{n} more card knocks you out.", "{n} more cards knock you out.", room)
        return [(warning, "bad")]
    if uno_was_heard and context.is_heard:
        return []  # Whoever is down to one card has said so, and the log is read out.
    counts = enumerate(view.counts)
    nearly_out = [seat for seat, count in counts if count == 1 and seat != view.seat]
    names = listed(table.names[seat] for seat in nearly_out)
    return sentence("Down to one card: {names}.", "warning", names=names) if names else []
