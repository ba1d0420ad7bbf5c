"""A hint in a player's words: the move, and the reason for it."""

from collections.abc import Sequence

from uno_protocol import moves
from uno_protocol.view import View
from uno_tui.coach.reasons import Fact, Reason
from uno_tui.text.language import N_, clause_comma
from uno_tui.text.lines import Line, chips, coloured, sentence
from uno_tui.text.turn import move_clauses

REASONS: dict[Fact, str] = {
    "only_card": N_("Nothing else fits."),
    "nothing_fits": N_("Nothing fits."),
    "missed_uno": N_("{name} has not called UNO!"),
    "own_uno": N_("You can still be caught."),
    "as_good": N_("Another move is just as good."),
    "on_balance": N_("No one thing decides, but it all adds up."),
    "goes_out": N_("You go out this turn."),
    "may_go_out": N_("You may go out this turn."),
    "out_next_turn": N_("You could then go out next turn."),
    "knocks_out": N_("That will probably knock {name} out."),
    "fewer_cards": N_("It leaves you with fewer cards."),
    "another_turn": N_("You get to play again."),
    "passes_debt": N_("Better to pass it on than to draw."),
    "drew_on": N_("{name} drew on {colour}, so probably has none."),
    "lacks_colour": N_("{name} is less likely to hold {colour}."),
    "hard_to_follow": N_("It is harder for the others to follow."),
    "collects": N_("{name} seems to want {colour}."),
    "left_colour": N_("{name} seems to avoid {colour}."),
    "holds_up": N_("It holds {name} up."),
    "keeps_wild": N_("Save your wild for when you need it."),
    "keeps_card": N_("Save {card} for a better moment."),
    "spends_card": N_("It is of more use now than in your hand."),
    "own_colour": N_("You have more to play in {colour}."),
    "can_follow_up": N_("You are likelier to have a card to follow."),
    "fits_more": N_("What you keep fits on more cards."),
    "keeps_long_colour": N_("What you keep is more of one colour."),
    "keeps_pair": N_("You keep cards that go on each other."),
    "has_twin": N_("You have another just like it."),
    "sheds_points": N_("It sheds points, in case someone goes out."),
    "would_bluff": N_("{card} would be a bluff."),
    "may_come_back": N_("A draw card could be passed on."),
    "likely_bluff": N_("A bluff is likely enough to risk it."),
    "likely_fair": N_("A bluff is too unlikely to challenge."),
    "comes_soonest": N_("That colour should come up soonest."),
    "no_last_card": N_("You keep a card that you may go out on."),
    "guards_hand": N_("It makes your hand harder to take."),
    "better_hand": N_("You should get a better hand."),
    "better_side": N_("The other side should suit you better."),
    "keeps_hand": N_("Your hand is better as it is."),
}


def move_line(move: moves.Move, view: View, names: tuple[str, ...]) -> Line:
    """Such as "Hint: W, name green"."""
    first, *rest = move_clauses(move, view, names)
    head = chips(move.cards) if isinstance(move, moves.Play) else [(first, "strong")]
    whole = [*head, *((clause_comma() + clause, "strong") for clause in rest)]
    return sentence("Hint: {move}", "accent", move=whole)


def reason_line(reason: Reason, names: Sequence[str]) -> Line:
    return sentence(
        REASONS[reason.fact],
        name="" if reason.seat is None else names[reason.seat],
        colour=coloured(reason.colour) if reason.colour else "",
        card=chips([reason.card]) if reason.card else "",
    )
