"""A turn in words: what the table asks of the player, and the moves that answer it."""

from uno_protocol import moves
from uno_protocol.table import TableView
from uno_protocol.view import View
from uno_tui.text.cards import card_name, colour_name, sign, what_fits
from uno_tui.text.language import _, clauses, ngettext
from uno_tui.text.lines import Line, chips, coloured, sentence


def turn_prompt(table: TableView, view: View) -> Line:
    """What to do now, or whom everyone waits for."""
    if view.my_turn:
        return _own_turn(view)
    if view.fits:
        return sentence("You can jump in with {cards}", "accent", cards=chips(view.fits))
    assert view.turn is not None
    player = table.seats[view.turn]
    name = player.name
    if player.away and not player.stand_in:
        return sentence("{name} is away. A bot takes over within a minute.", "warning", name=name)
    if view.owed:
        owes = ngettext("{name} owes {n} card.", "{name} owes {n} cards.", view.owed, name=name)
        return [(owes, "text")]
    if view.phase == "owed" and view.colour:
        colour = coloured(view.colour)
        return sentence("{name} must draw until {colour} comes.", name=name, colour=colour)
    if faces_roulette(view):
        return sentence("{name} names a colour, and draws until it comes.", name=name)
    if view.next_turn == view.seat:
        return sentence("{name} is playing. You are next.", name=name)
    return sentence("{name} is playing.", "dim", name=name)


def _own_turn(view: View) -> Line:
    if view.phase == "drawn":
        drawn = chips(view.fits)
        if moves.Pass() in view.actions:
            return sentence("You drew {cards}. Play it, or keep it.", "accent", cards=drawn)
        return sentence("You drew {cards}, and must play it.", "accent", cards=drawn)
    if view.phase == "owed":
        return [(_debt(view), "accent")]
    if view.colour is None:
        return [(colour_question(view), "accent")]
    if not view.fits:
        return sentence("Your turn: nothing fits, so draw a card.", "accent")
    return [(what_fits(view.top, view.colour), "accent")]


def _debt(view: View) -> str:
    if view.colour and not view.owed:
        return _(
            "Draw until {colour} comes, or challenge: if it was fair, you draw 2 more.",
            colour=colour_name(view.colour),
        )
    card, if_fair = sign(view.top), view.owed + 2
    ways = {
        (False, False): _("Draw."),
        (True, False): _("Draw, or pass the sum on."),
        (False, True): _(
            "Draw, or challenge the {card}: if it was fair, you draw {count}.",
            card=card,
            count=if_fair,
        ),
        (True, True): _("Draw, pass the sum on, or challenge the {card}.", card=card),
    }
    owed = ngettext("You owe {n} card.", "You owe {n} cards.", view.owed)
    return f"{owed} {ways[bool(view.fits), moves.Challenge() in view.actions]}"


def faces_roulette(view: View) -> bool:
    """Whether the seat in turn must name a colour, and then draw until it comes."""
    return view.phase == "colour" and view.effect(view.top).roulette


def colour_question(view: View) -> str:
    if faces_roulette(view):
        return _("Roulette! Draw until which colour?")
    return _("Which colour?")


def move_label(move: moves.Move, view: View, names: tuple[str, ...]) -> str:
    """A whole move, such as "Wild, name green, call UNO"."""
    return clauses(move_clauses(move, view, names))


def move_clauses(move: moves.Move, view: View, names: tuple[str, ...]) -> list[str]:
    match move:
        case moves.Play(cards, colour, swap, uno):
            parts = [" + ".join(map(card_name, cards))]
            if along := len(view.hand) - view.left_after(cards) - len(cards):
                parts.append(ngettext("with {n} more card", "with {n} more cards", along))
            if view.is_bluff(cards[0]):
                parts.append(_("as a bluff"))
            if colour:
                parts.append(_("name {colour}", colour=colour_name(colour)))
            if swap is not None:
                parts.append(_("swap hands with {name}", name=names[swap]))
            if uno and view.rules.uno_check != "off":
                parts.append(_("call UNO"))
            return parts
        case moves.Draw():
            return [_("draw {count}", count=view.owed) if view.owed else _("draw")]
        case moves.Pass():
            return [_("keep")]
        case moves.NameColour(colour):
            return [colour_name(colour)]
        case moves.Challenge():
            return [_("challenge")]
        case moves.CallUno():
            return [_("call UNO")]
        case moves.Catch():
            return [_("catch")]
