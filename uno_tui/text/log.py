"""The lines of the log."""

from collections.abc import Sequence

from uno_protocol import events
from uno_protocol.table import Notice, Said
from uno_tui.text.language import N_, _, colon, current_locale, ngettext
from uno_tui.text.lines import Line, chips, coloured, sentence

NEWS = {
    "joined": N_("{name} sits down"),
    "watching": N_("{name} is watching"),
    "left": N_("{name} leaves"),
    "away": N_("{name} is away"),
    "back": N_("{name} is back"),
    "stand_in": N_("A bot plays for {name}"),
    "took_back": N_("{name} takes over from the bot"),
    "removed": N_("{name} is removed, and the table is closed"),
    "let_back": N_("{name} may come back"),
    "renamed": N_("{was} is now called {name}"),
    "members_joined": N_("{was} and {name} are now one member, {name}"),
    "removed_from_club": N_("{name} is removed from the club"),
    "link_replaced": N_("{name} has a new personal link"),
    "operator": N_("{name} is now an operator of the club"),
    "no_operator": N_("{name} is no longer an operator of the club"),
    "tournament_opened": N_("{name} opens a tournament; sign up in the hall"),
    "tournament_cancelled": N_("{name} calls the tournament off"),
    "tournament_failed": N_("A table keeps failing, so the tournament is called off"),
    "tournament_abandoned": N_("Everyone who signed up has gone, so the tournament is called off"),
    "tournament_won": N_("{name} wins the tournament"),
    "time_is_up": N_("Time is up: this round is the last"),
    "table_closed": N_("{name} closes the table to newcomers"),
    "table_opened": N_("{name} opens the table to newcomers"),
    "owner": N_("{name} now owns the table"),
    "asks_for_seat": N_("{name} asks for a seat"),
    "given_seat": N_("{name} is given a seat"),
    "moves_lost": N_("The host's disk lost the last moves; an unfinished round is dealt again"),
    "nudged": N_("The table is waiting for {name}"),
    "last_round": N_("{name} calls the last round"),
    "playing_on": N_("{name} lets the match go on to its end"),
    "match_stopped": N_("{name} stops the match"),
    "laughs": N_("{name} laughs"),
    "gasps": N_("{name} gasps"),
    "applauds": N_("{name} applauds"),
    "groans": N_("{name} groans"),
    "ponders": N_("{name} ponders"),
    "approves": N_("{name} approves"),
    "offered_table": N_("The host offers the table to {name}"),
    "declined_table": N_("{name} does not take the table"),
    "heir_unreachable": N_("The machine of {name} cannot be reached; a relay would help"),
    "finished_elsewhere": N_("{name} has finished this match at another table."),
    "now_hosts": N_("{name} now hosts: that machine sees every hand"),
    "too_old": N_("Someone is turned away: their uno-tui is too old for these rules"),
    "hints_allowed": N_("{name} allows hints; a match with one is not rated"),
    "hints_stopped": N_("{name} allows no more hints"),
    "took_hint": N_("{name} takes a hint, so this match is not rated"),
    "late": N_("{name} is out of time"),
}
_FLIPS = {
    "light": N_("Flip to the light side, on {cards}"),
    "dark": N_("Flip to the dark side, on {cards}"),
}


def log_line(what: events.Event | Said | Notice, names: Sequence[str]) -> Line:
    """An entry of the log in words. It is empty for what is not worth a line."""
    match what:
        case Said(name, text):
            return [(colon(name), "speaker"), (text, "strong")]
        case Notice(news, name, was):
            return sentence(NEWS[news], "dim", name=name, was=was)
        case events.Reversed():
            return [(_("The direction changes"), "dim")]
        case events.Rotated():
            return [(_("Every hand moves on one seat"), "warning")]
        case events.Reshuffled():
            return [(_("The discards are shuffled into a new pile"), "dim")]
    return _about_a_seat(what, names[what.seat], names)


def _about_a_seat(event: events.Event, name: str, names: Sequence[str]) -> Line:
    match event:
        case events.Opened(card=card):
            return sentence(
                "{name} deals and turns up {cards}", "accent", name=name, cards=chips([card])
            )
        case events.Played(cards=cards, colour=colour, jumped_in=jumped_in):
            message = (
                N_("{name} jumps in with {cards}") if jumped_in else N_("{name} plays {cards}")
            )
            arrow = ", " if current_locale().cards_in_words else " → "
            named = [(arrow, "dim"), *coloured(colour)] if colour and not cards[-1].colour else []
            return sentence(message, name=name, cards=chips(cards) + named)
        case events.Drew(count=0):
            return [(_("{name} finds nothing to draw", name=name), "text")]
        case events.Drew(count=count):
            draws = ngettext("{name} draws {n} card", "{name} draws {n} cards", count, name=name)
            return [(draws, "text")]
        case events.Took(cards=cards) if cards:
            if current_locale().cards_in_words:
                return sentence("You draw {cards}", cards=chips(cards))
            return [("  + ", "dim"), *chips(cards)]
        case events.Passed():
            return sentence("{name} keeps the card", name=name)
        case events.Skipped():
            return sentence("{name} loses the turn", name=name)
        case events.Named(colour=colour):
            return sentence("{name} names {colour}", name=name, colour=coloured(colour))
        case events.Challenged(other=other, bluff=True):
            return sentence(
                "{name} challenges: {other} bluffed", "warning", name=name, other=names[other]
            )
        case events.Challenged(other=other):
            return sentence(
                "{name} challenges: {other} played fair", "warning", name=name, other=names[other]
            )
        case events.Shown(cards=cards, other=other):
            return sentence("{name} shows you {cards}", name=names[other], cards=chips(cards))
        case events.CalledUno():
            return sentence("{name} calls UNO!", "accent", name=name)
        case events.MissedUno(caught_by=int(other)):
            return sentence(
                "{other} catches {name} without UNO", "warning", name=name, other=names[other]
            )
        case events.MissedUno():
            return sentence("{name} forgets to call UNO", "warning", name=name)
        case events.Swapped(other=other):
            return sentence(
                "{name} and {other} swap hands", "warning", name=name, other=names[other]
            )
        case events.ShuffledHands():
            return sentence("{name} shuffles all hands together", "warning", name=name)
        case events.Flipped(side=side, card=card):
            return sentence(_FLIPS[side], "warning", cards=chips([card]))
        case events.SkippedEveryone():
            return sentence("{name} plays again", name=name)
        case events.Deflected(other=other):
            return sentence("{name} passes the debt to {other}", name=name, other=names[other])
        case events.TurnedUp(cards=cards) if cards:
            return sentence("{name} turns up {cards}", name=name, cards=chips(cards))
        case events.KnockedOut():
            return sentence("{name} is knocked out!", "bad", name=name)
        case events.WentOut():
            return sentence("{name} goes out!", "good", name=name)
    return []
