"""From a seat's view of a round to the board and the score sheet. Replays use these too."""

from collections.abc import Sequence
from functools import cache

from uno_protocol.cards import Card, Cards
from uno_protocol.rules import KNOCK_OUT_POINTS
from uno_protocol.table import Person
from uno_protocol.view import View
from uno_tui.controller.display import (
    Board,
    CardFace,
    HandCard,
    Piles,
    ScoreRow,
    ScoreSheet,
    SeatRow,
)
from uno_tui.text import cards as words
from uno_tui.text.language import _, listed, ngettext, spoken
from uno_tui.text.lines import Line
from uno_tui.text.refusals import refusal
from uno_tui.text.rules import team

NEARLY_KNOCKED_OUT = 5
"""So many cards short of a knock-out, a hand is shown to be in danger."""


def faces(cards: Cards) -> tuple[CardFace, ...]:
    language = spoken()
    return tuple(_face(card, language) for card in cards)


@cache
def _face(card: Card, language: str) -> CardFace:
    colour = card.colour.value if card.colour else "W"
    sign, label = words.sign(card), words.label(card)
    return CardFace(card.value, colour, sign, label.replace(sign, ""), label, words.card_name(card))


def board_of(people: Sequence[Person], view: View, picked: Sequence[int] = ()) -> Board:
    """`picked` are places in the hand, in the order in which they are to go down."""
    seats = tuple(_seat(people, view, seat) for seat in range(len(people)))
    side_name = words.side_name(view.side) if view.rules.cards.two_sided else ""
    return Board(seats, _piles(view), _hand(view, picked), side=view.side, side_name=side_name)


def _hand(view: View, picked: Sequence[int]) -> tuple[HandCard, ...]:
    fouls = [view.why_not(card) for card in view.hand]
    reasons = {foul: refusal(foul, view.rules) if foul else "" for foul in set(fouls)}
    if picked:
        lead = view.hand[picked[0]]
        wanted = {lead, *view.followers(lead)}
    elif view.fits or (view.my_turn and view.phase != "colour"):
        wanted = set(view.fits)
    else:
        wanted = set(view.hand)
    order = {place: number for number, place in enumerate(picked, 1)}
    cards = zip(view.hand, faces(view.hand), fouls, strict=True)
    return tuple(
        HandCard(
            face,
            card in wanted if picked else not foul,
            reasons[foul],
            card not in wanted,
            order.get(place, 0),
        )
        for place, (card, face, foul) in enumerate(cards)
    )


def _piles(view: View) -> Piles:
    colour = view.colour
    return Piles(
        top=faces((view.top,))[0],
        colour=colour.value if colour else None,
        colour_name=words.colour_name(colour) if colour else "",
        colour_initial=words.initial(colour) if colour else "",
        direction=view.direction,
        direction_name=_("clockwise") if view.direction == 1 else _("anticlockwise"),
        draw_label=ngettext("{n} left", "{n} left", view.draw_size),
        owed=view.owed,
        owed_label=_owed(view),
        draw_back=faces((view.draw_back,))[0] if view.draw_back else None,
    )


def _owed(view: View) -> str:
    if view.owed:
        return _("+{count} owed", count=view.owed)
    if view.phase == "owed" and view.colour:
        return _("draw to {colour}", colour=words.colour_name(view.colour))
    return ""


def _seat(people: Sequence[Person], view: View, seat: int) -> SeatRow:
    scored = view.rules.scoring != "none"
    status, status_role = _status(people[seat], view, seat)
    return SeatRow(
        name=people[seat].name,
        is_you=seat == view.seat,
        in_turn=seat == view.turn,
        is_next=seat == view.next_turn,
        cards=view.counts[seat],
        cards_label=words.cards(view.counts[seat]),
        score=view.scores[seat] if scored else None,
        score_label=words.points(view.scores[seat]) if scored else "",
        tag=_tag(view, seat),
        status=status,
        status_role=status_role,
        holds_up=seat == view.turn and people[seat].away and not people[seat].stand_in,
        backs=faces(view.backs[seat]) if view.backs else (),
    )


def _tag(view: View, seat: int) -> str:
    if seat == view.seat:
        return _("you")
    partner = view.rules.partner(seat, len(view.counts))
    if partner is None:
        return ""
    return _("partner") if partner == view.seat else team(seat, len(view.counts))


def _status(person: Person, view: View, seat: int) -> tuple[str, str]:
    if seat in view.out:
        return _("done #{place}", place=view.out.index(seat) + 1), "good"
    if seat in view.knocked_out:
        return _("knocked out"), "bad"
    if seat == view.exposed:
        return _("no UNO"), "bad"
    if person.stand_in:
        return _("bot"), "warning"
    if person.away:
        return _("away"), "warning"
    if in_danger(view, seat):
        return _("near KO"), "warning"
    return ("UNO!", "accent") if view.counts[seat] == 1 else ("", "dim")


def in_danger(view: View, seat: int) -> bool:
    """Whether a few more cards would knock the seat out."""
    return 0 < view.rules.knock_out <= view.counts[seat] + NEARLY_KNOCKED_OUT


def score_sheet_of(people: Sequence[Person], view: View, round: int) -> ScoreSheet:
    result, places = view.result, view.places()
    assert result is not None
    columns = {_("hand"): [str(_worth(view, seat, hand)) for seat, hand in enumerate(result.hands)]}
    if view.rules.scoring != "none":
        columns[_("round")] = [f"+{gain}" if gain else "" for gain in result.gains]
        columns[_("total")] = [str(score) for score in view.scores]
    rows = tuple(
        ScoreRow(
            place=places[seat] + 1,
            name=people[seat].name,
            role="accent" if seat in result.winners else "strong" if seat == view.seat else "text",
            ready=people[seat].ready,
            hand=faces(result.hands[seat]),
            status="" if result.hands[seat] else _empty_hand(view, seat),
            figures=tuple(figures[seat] for figures in columns.values()),
            status_role="bad" if seat in view.knocked_out else "good",
            wins_match=seat in result.winners,
        )
        for seat in sorted(range(len(people)), key=places.__getitem__)
    )
    headline = _headline(people, view, result.winners, round)
    winner = listed(people[seat].name for seat in result.winners or [view.round_winner])
    return ScoreSheet(headline, tuple(columns), rows, winner, ends_match=bool(result.winners))


def _worth(view: View, seat: int, hand: Cards) -> int:
    return KNOCK_OUT_POINTS if seat in view.knocked_out else view.points(hand)


def _empty_hand(view: View, seat: int) -> str:
    return _("knocked out") if seat in view.knocked_out else _("went out")


def _headline(people: Sequence[Person], view: View, winners: Sequence[int], round: int) -> Line:
    if view.seat in winners:
        return [(_("You win the match!"), "victory")]
    if winners:
        names = listed(people[seat].name for seat in winners)
        return [(_("The match goes to {names}.", names=names), "accent")]
    if view.seat == view.round_winner:
        return [(_("You win round {round}!", round=round), "chosen")]
    name = people[view.round_winner].name
    return [(_("Round {round} goes to {name}.", round=round, name=name), "accent")]
