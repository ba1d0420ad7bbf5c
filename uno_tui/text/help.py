"""Help: how to play, the keys, and this table's rules as its options make them."""

from msgspec.structs import replace

from uno_protocol.cards import Card, Cards
from uno_protocol.decks import COLOURS_OF, NO_EFFECT, Deck, Effect, Side
from uno_protocol.rules import Rules
from uno_tui.text.cards import colour_name, initial, side_name
from uno_tui.text.language import N_, _, current_locale, list_comma, ngettext
from uno_tui.text.lines import BULLET, Line, Paragraph, chips
from uno_tui.text.rules import preset_title, rule_book

_NAMED_EFFECTS = {
    NO_EFFECT: N_("Wild: fits on anything, and you name the colour."),
    Effect(skips=True): N_("Skip: the next player loses the turn."),
    Effect(reverses=True): N_("Reverse: the direction of play turns."),
    Effect(skips_everyone=True): N_("Skip Everyone: you play again."),
    Effect(flips=True): N_("Flip: every hand and both piles are turned over."),
    Effect(discards_colour=True): N_("Discard All: your cards of its colour go down with it."),
    Effect(roulette=True): N_(
        "Roulette: the next player names a colour, and draws face up until it comes."
    ),
}
"""The sentences that begin with the card's name."""
_EFFECTS = _NAMED_EFFECTS | {
    Effect(swaps_hands=True): N_("A Wild that swaps your hand with one you choose."),
    Effect(shuffles_hands=True): N_("A Wild that shuffles all hands, and deals them anew."),
    Effect(draws=4, reverses=True): N_(
        "A Wild that turns the direction. Then the next player draws four; "
        "with two players, you do."
    ),
    Effect(draws_to_colour=True, restricted=True): N_(
        "A Wild after which the next player draws until the colour that you name comes."
    ),
}


def help_text(preset: str, rules: Rules, controls: list[Paragraph]) -> list[Paragraph]:
    """The aim of the game, the front end's `controls`, the cards and the rules."""
    aim = _(
        "Get rid of your cards. Play one with the colour, number or sign of the top card, "
        "or draw. Call UNO as you play your last card but one."
    )
    return [
        Paragraph([(aim, "text")]),
        *controls,
        *(paragraph for side in rules.cards.cards for paragraph in _cards(rules.cards, side)),
        _heading(_("Rules: {preset}", preset=preset_title(preset))),
        *(Paragraph([(sentence, "text")], BULLET) for sentence in rule_book(rules)),
    ]


def hall_help() -> list[Paragraph]:
    """What stands before the rest of the help in a club's hall."""
    points = [
        _("“{button}” takes you to a table with room, or to a new one.", button=_("play now")),
        _("Choose a table to sit down at it, to watch, or to read its rules."),
        _("A table that you open has your rules. Leaving it brings you back here."),
        _("What you say here is heard in the hall, and not at the tables."),
        _("While a tournament is on, the first button does what it asks for next."),
    ]
    listed = (Paragraph([(each, "text")], BULLET) for each in points)
    return [_heading(_("Hall")), *listed, _heading(_("At a table"))]


def _heading(text: str) -> Paragraph:
    return Paragraph([(text, "accent")], is_heading=True)


def _cards(deck: Deck, side: Side) -> list[Paragraph]:
    """One side of a deck: each card that is no number, with what it does."""
    listed = [_explained(card, deck.effects[card]) for card in _examples(deck, side)]
    if not deck.two_sided:
        return [_heading(_("Cards")), *listed]
    colours: Line = []
    for colour in COLOURS_OF[side]:
        colours += (
            (list_comma(), "text"),
            (f"{initial(colour)} {colour_name(colour)}", f"ink.{colour}"),
        )
    return [_heading(_("Cards: {side}", side=side_name(side))), Paragraph(colours[1:]), *listed]


def _examples(deck: Deck, side: Side) -> Cards:
    """A card for each face that is no number, in each colour by turns."""
    colours = COLOURS_OF[side]
    by_face = {card.face: card for card in deck.cards[side] if not card.is_number}
    return tuple(
        Card(colours[place % len(colours)] + face) if card.colour else card
        for place, (face, card) in enumerate(by_face.items())
    )


def _explained(card: Card, effect: Effect) -> Paragraph:
    is_named = current_locale().cards_in_words and effect in _NAMED_EFFECTS
    return Paragraph([(_what_it_does(card, effect), "text")], [] if is_named else chips([card]))


def _what_it_does(card: Card, effect: Effect) -> str:
    if effect in _EFFECTS:
        return _(_EFFECTS[effect])
    if card.colour:
        return ngettext(
            "The next player draws {n} card and loses the turn.",
            "The next player draws {n} cards and loses the turn.",
            effect.draws,
        )
    return ngettext(
        "A Wild after which the next player draws {n} card.",
        "A Wild after which the next player draws {n} cards.",
        effect.draws,
    )


def taps_help(deck: Deck) -> list[Paragraph]:
    taps = [
        _("Tap a card to play it. Those that fit are lit."),
        _("If several can go down together, tap each, and then Play."),
        _("Tap the pile to draw."),
        _("The buttons under your hand call UNO, catch and challenge."),
        *([_("Tap another player's cards to see all their backs.")] if deck.two_sided else []),
        _("Tap the bulb for a hint, if the table allows. The match is then not rated."),
        _("Tap the speech bubble to talk, and the face to react."),
    ]
    return [_heading(_("Taps")), *(Paragraph([(each, "text")], BULLET) for each in taps)]


def keys_help() -> list[Paragraph]:
    keys = {
        _("abc"): _("just type to talk; enter sends the line"),
        "← →": _("choose a card; tab goes to the next that fits"),
        "1-9": _("choose among the cards that fit"),
        _("enter"): _("play it, or press the button that the cursor is on"),
        "↓": _("go to the buttons: draw, keep, challenge and the others"),
        "↑": _("pick several cards to play together"),
        _("space"): _("call UNO with your next card; catch a missed UNO"),
        "F2-F7": _("react"),
        "F8": _("a hint, if the table allows; the match is then not rated"),
        "PgUp": _("scroll back through the log"),
        _("esc"): _("go back; menu (players, settings, leave)"),
        _("mouse"): _("click a card, the pile, or any button in the bars"),
    }
    listed = [Paragraph([(meaning, "text")], [(key, "strong")]) for key, meaning in keys.items()]
    return [replace(each, needs_keyboard=True) for each in (_heading(_("Keys")), *listed)]


def copy_hint(terminal: str) -> str:
    """What to say after copying. No terminal tells whether it took the text, and the key that
    lets the mouse select differs. `terminal` is the name that it gives in TERM_PROGRAM."""
    if terminal == "Apple_Terminal":
        return _("Terminal does not let programs copy. Select it with Fn held, and press Cmd+C.")
    key = "Option" if terminal.startswith("iTerm") else _("Shift")
    return _("Copied. If your terminal did not take it, select it with {key} held.", key=key)
