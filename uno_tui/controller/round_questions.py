"""What a round asks of a player, and what it gives them to read."""

from collections.abc import Callable
from functools import partial

from uno_protocol import events
from uno_protocol.cards import Cards, Colour
from uno_protocol.view import View
from uno_tui.controller.commands import Act
from uno_tui.dialogs.stack import Dialog, Item, choice, reading
from uno_tui.text import cards as words
from uno_tui.text.language import _, colon
from uno_tui.text.lines import Paragraph, chips
from uno_tui.text.log import log_line
from uno_tui.text.turn import colour_question


def colour_dialog(
    view: View, naming: Callable[[Colour], Act], required: bool, hinted: Colour | None
) -> Dialog:
    """Ask for a colour, starting on a hint's, or else on that of which the hand has most."""

    def held(colour: Colour) -> tuple[int, int]:
        cards = [card for card in view.hand if card.colour is colour]
        return len(cards), view.points(cards)

    items = [
        Item(
            each.value,
            words.colour_name(each),
            naming(each),
            role=f"card.{each}",
            key=words.initial(each),
        )
        for each in view.colours
    ]
    first = view.colours.index(hinted or max(view.colours, key=held))
    title = colour_question(view)
    return choice(
        title, items, stays_open=required, highlighted=first, inline=True, required=required
    )


def swap_dialog(
    view: View,
    names: tuple[str, ...],
    cards: Cards,
    swap: Callable[[int], object],
    hinted: int | None,
) -> Dialog:
    seats = view.swaps(cards)
    items = [
        Item(str(seat), colon(names[seat]) + words.cards(view.counts[seat]), partial(swap, seat))
        for seat in seats
    ]
    first = seats.index(hinted) if hinted in seats else 0
    return choice(_("Swap hands with"), items, highlighted=first)


def backs_dialog(view: View, names: tuple[str, ...]) -> Dialog:
    """Every back that the player can see, however little room the table has for them."""
    shown = [(name, backs) for name, backs in zip(names, view.backs, strict=True) if backs]
    shown += [(_("Draw pile"), (view.draw_back,))] if view.draw_back else []
    lines = [[(colon(name), "strong"), *chips(backs)] for name, backs in shown]
    return reading(_("The backs of the cards"), map(Paragraph, lines))


def scores_dialog(view: View, names: tuple[str, ...]) -> Dialog:
    scores = zip(names, view.scores, strict=True)
    rows = (Paragraph([(words.points(n), "text")], [(name, "strong")]) for name, n in scores)
    return reading(_("Scores"), rows)


def shown_hand_dialog(
    shown: events.Shown, challenge: events.Challenged | None, names: tuple[str, ...]
) -> Dialog:
    lines = [chips(shown.cards), [], log_line(challenge, names) if challenge else []]
    return reading(_("The hand of {name}", name=names[shown.other]), map(Paragraph, lines))
