"""Parts of a display in sentences: the answers to what a player may ask at any time."""

from collections.abc import Iterable

from uno_tui.controller.display import Action, Board, Display, Lobby, ScoreSheet
from uno_tui.dialogs.questions import Standings
from uno_tui.text.language import _, clauses, listed, ngettext
from uno_tui.text.plain import aloud, labelled, stopped


def hand(board: Board) -> str:
    if not board.hand:
        return _("You hold no cards.")
    names = listed(card.face.name for card in board.hand)
    return ngettext(
        "You hold {n} card: {cards}.", "You hold {n} cards: {cards}.", len(board.hand), cards=names
    )


def hands(display: Display, board: Board) -> list[str]:
    """The player's own, or in a replay all that lie open."""
    if not (display.replay and display.replay.hands):
        return [hand(board)]
    held = zip(board.seats, display.replay.hands, strict=True)
    return [
        labelled(seat.name, listed(card.name for card in cards)) for seat, cards in held if cards
    ]


def top_card(board: Board) -> str:
    """With the colour in force, where the card itself does not tell it, and the side."""
    piles = board.piles
    named = piles.colour_name if piles.colour != piles.top.colour else ""
    return _("Top card: {card}.", card=_qualified(piles.top.name, named, board.side_name))


def turn(board: Board) -> str:
    now = next((seat for seat in board.seats if seat.in_turn), None)
    following = next((seat for seat in board.seats if seat.is_next), None)
    lines = []
    if now:
        lines.append(_("Your turn.") if now.is_you else _("{name} is playing.", name=now.name))
    if following and following is not now:
        name = following.name
        lines.append(_("You are next.") if following.is_you else _("Then {name}.", name=name))
    return " ".join(lines)


def counts(board: Board) -> list[str]:
    """In the order of play, from the seat whose turn it is."""
    seats = board.seats[:: board.piles.direction]
    first = next((place for place, seat in enumerate(seats) if seat.in_turn), 0)
    return [
        labelled(_qualified(seat.name, seat.tag), _qualified(seat.cards_label, seat.status))
        for seat in seats[first:] + seats[:first]
    ]


def people(lobby: Lobby) -> list[str]:
    named = (f"{each.name} ({each.notes})" if each.notes else each.name for each in lobby.people)
    return [_("At the table: {names}.", names=listed(named))]


def standings(sheet: ScoreSheet) -> str:
    """The one figure of each player that matters most, best first."""
    title = _("Total points.") if len(sheet.columns) > 1 else _("Points left in hand.")
    return " ".join([title, *(labelled(row.name, row.figures[-1]) for row in sheet.rows)])


def results(standings: Standings) -> str:
    """A tally or a leaderboard, by its first column."""
    rows = (labelled(name, figure) for name, figure, *_others in standings.rows)
    return " ".join([stopped(_qualified(standings.title, standings.columns[0].lower())), *rows])


def scores(display: Display) -> list[str]:
    if sheet := display.scores:
        return [standings(sheet), *last_hands(sheet)]
    seats = display.board.seats if display.board else ()
    scored = [labelled(seat.name, seat.score_label) for seat in seats if seat.score is not None]
    return [" ".join(scored) or _("There is no score.")]


def last_hands(sheet: ScoreSheet) -> list[str]:
    return [
        labelled(row.name, listed(card.name for card in row.hand)) for row in sheet.rows if row.hand
    ]


def lobby(lobby: Lobby) -> list[str]:
    """The rules and the invitations. A command has its line to itself, to be copied whole."""
    lines = [aloud(paragraph.line) for paragraph in lobby.rules]
    for invitation in lobby.invitations:
        lines += invitation.caption, invitation.text, invitation.footnote, aloud(invitation.reach)
    return [*lines, *map(aloud, lobby.notices)]


def by_letter(actions: Iterable[Action]) -> str:
    """Actions as they are typed: by their letter, or else by their label."""
    return " ".join(
        labelled(each.key, each.label) if each.key else stopped(each.label) for each in actions
    )


def _qualified(*parts: str) -> str:
    return clauses(filter(None, parts))
