"""Why a request was refused."""

from uno_protocol.cards import Card
from uno_protocol.limits import LINE_CHARACTERS
from uno_protocol.rules import Rules
from uno_tui.text.language import N_, _

CLASHES = {
    "last_holder_scoring": N_(
        "Playing to the last holder keeps no score; set scoring to none (one round)."
    ),
    "last_holder_deck": N_(
        "This deck cannot be played to the last holder; end the round with the first out."
    ),
    "knock_out_last_holder": N_(
        "Knock-outs end a round with the first out; turn them off to play to the last holder."
    ),
    "knock_out_teams": N_("Knock-outs do not go with teams; turn one of them off."),
    "knock_out_lowest": N_("Knock-outs do not go with the lowest score winning; change either."),
    "teams_scoring": N_("Teams need the winner to score; set scoring to winner."),
    "seat_count": N_("A match needs 2 to 10 players; add a bot or wait for a friend."),
    "teams_seats": N_("Teams need 4, 6, 8 or 10 players."),
}

REFUSALS = CLASHES | {
    "round_over": N_("The round is over."),
    "not_your_turn": N_("It is not your turn."),
    "not_held": N_("You do not hold that card."),
    "no_match": N_("That card matches neither the colour nor the top card."),
    "holds_colour": N_("No +4 while you hold a card of the colour in force."),
    "holds_number": N_("No +4 while you hold a number of the colour in force."),
    "only_drawn_card": N_("After drawing, only the card you drew can be played."),
    "cards_owed": N_("That card does not answer what you owe."),
    "colour_first": N_("Name the colour first."),
    "one_at_a_time": N_("Those cards do not go down together."),
    "colour_missing": N_("A wild needs a colour."),
    "colour_not_wanted": N_("There is no colour to name."),
    "swap_missing": N_("Choose another player who holds cards to swap with."),
    "swap_not_wanted": N_("That play swaps no hands."),
    "must_play": N_("You have a card that fits, and must play it."),
    "already_drew": N_("You have drawn already."),
    "draw_first": N_("You can only keep a card that you have just drawn."),
    "nothing_to_challenge": N_("There is no +4 to challenge."),
    "nothing_to_call": N_("Call UNO as you play your last card but one."),
    "nobody_to_catch": N_("There is nobody to catch."),
    "unknown_request": N_("The host's uno-tui is too old for that."),
    "is_the_host": N_("The host cannot be removed."),
    "name_taken": N_("Another member of the club has that name."),
    "not_operator": N_("Only an operator of the club can do that."),
    "no_such_member": N_("That member is no longer in the club."),
    "member_in_match": N_("One of the two is in a match; join them from the lobby."),
    "host_joins_own": N_("Only the host can join their own membership with another."),
    "name_refused": N_("That name cannot be used."),
    "too_often": N_("Not so fast; try again in a moment."),
    "not_as_last_card": N_("The rules do not let you go out on that card."),
    "colour_not_in_play": N_("That colour is not on this side of the cards."),
    "not_the_host": N_("Only the host can hand the table over."),
    "cannot_host": N_("That player cannot host, or the others could not reach them."),
    "stale": N_("Someone else moved first. Your move cost you nothing."),
    "not_seated": N_("You are watching this match."),
    "not_owner": N_("Only the table's owner can do that."),
    "too_many_tables": N_("The club has no room for another table; join one, or try again later."),
    "too_many_own": N_("You have opened as many tables as one member may; join one of them."),
    "table_gone": N_("That table has closed."),
    "no_hints": N_("Hints are not allowed at this table."),
    "not_winner": N_("Only the winner picks the dare."),
    "not_now": N_("That cannot be done just now."),
    "no_such_person": N_("That player is no longer here."),
    "seats_full": N_("All ten seats are taken."),
    "spectators_full": N_("There is no room for another spectator."),
    "empty_line": N_("There is nothing to send."),
    "line_too_long": N_("A line can have {limit} characters at most."),
    "chat_too_fast": N_("Five lines in ten seconds is the limit; send it again in a moment."),
    "tournament_is_on": N_("There is a tournament on already."),
    "no_tournament": N_("There is no tournament on."),
    "not_organiser": N_("Only the tournament's organiser or an operator can do that."),
    "tournament_full": N_("The tournament is full."),
    "too_late_to_enter": N_("It is too late to enter this tournament."),
    "tournament_table": N_("A tournament's table closes only with the tournament."),
}

_WITHOUT_A_FOUR = {
    "holds_colour": N_("No wild draw card while you hold a card of the colour in force."),
    "holds_number": N_("No wild draw card while you hold a number of the colour in force."),
    "nothing_to_challenge": N_("There is nothing to challenge."),
}


def refusal(code: str, rules: Rules | None = None) -> str:
    """The sentence for a refusal, in the terms of the table's deck if the rules are given."""
    if rules and Card.W4 not in rules.cards.copies and code in _WITHOUT_A_FOUR:
        return _(_WITHOUT_A_FOUR[code])
    return _(REFUSALS[code], limit=LINE_CHARACTERS)
