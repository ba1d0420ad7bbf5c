"""A review in words: the mistakes, the better moves, and the luck."""

from collections.abc import Callable, Iterator, Sequence

from uno_protocol.cards import Cards
from uno_protocol.moves import Challenge, Draw, Move, NameColour, Play
from uno_tui.coach.mistakes import Mistake
from uno_tui.coach.review import Review
from uno_tui.text.cards import card_name
from uno_tui.text.language import _, clause_comma, clauses, colon, current_locale, ngettext
from uno_tui.text.lines import Line, chips, coloured, sentence, text_of


def verdict(review: Review) -> str:
    found = len(review.mistakes)
    mistakes = ngettext("{n} mistake", "{n} mistakes", found) if found else _("no mistakes")
    return clauses((ngettext("{n} choice", "{n} choices", review.choices), mistakes))


def luck_title() -> str:
    return _("Luck, in cards")


def luck_figure(luck: float) -> str:
    return f"{round(luck):+}" if round(luck) else "0"


def review_lines(reviews: Sequence[Review], names: Sequence[str]) -> Iterator[str]:
    """Every seat's review, to print."""
    for name, review in zip(names, reviews, strict=True):
        yield colon(name) + verdict(review)
        for mistake in review.mistakes:
            yield f"  {mistake_label(mistake, names)}"
            yield f"    {mistake_hint(mistake, names)}"
    figures = zip(names, map(luck_figure, reviews[0].luck), strict=True)
    yield colon(luck_title()) + clauses(f"{name} {figure}" for name, figure in figures)


def mistake_label(mistake: Mistake, names: Sequence[str]) -> str:
    """Where it was made, and what was played."""
    place = _("Round {round}, move {move}", round=mistake.round, move=mistake.step + 1)
    return colon(place) + text_of(_move(mistake.played, names, _in_words))


def mistake_hint(mistake: Mistake, names: Sequence[str]) -> str:
    better = text_of(_move(mistake.better, names, _in_words))
    return _("Better: {move} (wins {better}%, not {played}%)", move=better, **_chances(mistake))


def advice(mistake: Mistake, names: Sequence[str]) -> Line:
    """For the table, as it stood before the move."""
    played, better = (_move(each, names, chips) for each in (mistake.played, mistake.better))
    return sentence("Played: {played} · Better: {better}", "strong", played=played, better=better)


def evidence(mistake: Mistake) -> Line:
    return sentence("That wins {better}% of rounds, not {played}%.", "dim", **_chances(mistake))


def _chances(mistake: Mistake) -> dict[str, str]:
    return {"played": f"{100 * mistake.chance:.0f}", "better": f"{100 * mistake.better_chance:.0f}"}


def _in_words(cards: Cards) -> Line:
    return [(" + ".join(map(card_name, cards)), "text")]


def _move(move: Move, names: Sequence[str], shown: Callable[[Cards], Line]) -> Line:
    match move:
        case Play(cards, colour, swap):
            line, comma = shown(cards), (clause_comma(), "text")
            if colour:
                in_words = shown is _in_words or current_locale().cards_in_words
                line += [comma if in_words else ("→ ", "text"), *coloured(colour)]
            if swap is not None:
                line += [comma, (_("swap hands with {name}", name=names[swap]), "text")]
            return line
        case NameColour(colour):
            return coloured(colour)
        case Draw():
            return [(_("draw"), "text")]
        case Challenge():
            return [(_("challenge"), "text")]
        case _:
            return [(_("keep"), "text")]
