"""From the legal moves to a short list, and from a typed card to the moves that it may mean."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from uno_protocol.cards import ALL_CARDS, DRAW_TWO, Card, Colour
from uno_tui.controller.display import MoveChoice
from uno_tui.text.cards import card_name, colour_name, face_name, initial, label, sign
from uno_tui.text.language import clauses, spoken
from uno_tui.text.plain import squeezed


class Branch(NamedTuple):
    """An item of a numbered list. If it stands for several moves, a further list parts them."""

    label: str
    moves: tuple[MoveChoice, ...]


def branches(moves: Sequence[MoveChoice], narrowed: bool = False) -> list[Branch]:
    """Group moves by the first card in which they differ.

    A Wild is then one item and not four, and hundreds of moves are a few short lists. A list
    that is `narrowed` follows a choice, and leaves out what that choice has settled.
    """
    depth = _cards_in_common(moves) if narrowed else 0
    groups: dict[object, list[MoveChoice]] = {}
    for move in moves:
        groups.setdefault(move.cards[depth] if move.cards[depth:] else move.id, []).append(move)
    settled = _parts_in_common(moves) if narrowed else []
    return [Branch(_label(group, depth, settled), tuple(group)) for group in groups.values()]


def _cards_in_common(moves: Sequence[MoveChoice]) -> int:
    columns = [*zip(*(move.cards for move in moves), strict=False)]
    return next((place for place, each in enumerate(columns) if len(set(each)) > 1), len(columns))


def _parts_in_common(moves: Sequence[MoveChoice]) -> list[str]:
    first, *others = (move.parts for move in moves)
    return [part for part in first if all(part in each for each in others)]


def _label(group: Sequence[MoveChoice], depth: int, settled: Sequence[str]) -> str:
    parts = _parts_in_common(group)
    if len({move.cards for move in group}) > 1:
        parts.insert(0, " + ".join(card.name for card in group[0].cards[: depth + 1]))
    return clauses([part for part in parts if part not in settled] or parts)


class TypedPlay(NamedTuple):
    """Cards as someone has typed them, and what followed: a colour, or a player's name."""

    codes: tuple[str, ...]
    rest: str

    def among(self, moves: Sequence[MoveChoice]) -> list[MoveChoice]:
        """The moves that put down just these cards, in an order that leaves the same on top."""
        outcome = sorted(self.codes), self.codes[-1:]
        return [
            move
            for move in moves
            if (sorted(codes := tuple(card.code for card in move.cards)), codes[-1:]) == outcome
        ]


def read_plays(typed: str) -> list[TypedPlay]:
    """The readings of "r5", "red 5 + blue 5" or "wild blue", that with most cards first.

    There are several since a word may begin like a card, as "green" does like GR. A last "uno"
    is allowed, and is implied.
    """
    spellings = _codes_by_spelling(spoken())
    rest, codes = squeezed(typed), []
    readings: list[TypedPlay] = []
    while found := next((each for each in spellings if rest.startswith(each)), None):
        codes.append(spellings[found])
        rest = rest.removeprefix(found)
        if not rest.startswith(tuple(spellings)):
            rest = rest.removeprefix("+")
        readings.insert(0, TypedPlay(tuple(codes), rest.removesuffix("uno")))
    return readings


def may_be_a_word(typed: str) -> bool:
    """Whether a line is one word, perhaps repeated, that names no card: "rs rs" is a laugh."""
    word, *others = set(typed.split())
    is_in_letters = word.isalpha() and word.lower() != word.upper()
    names = (squeezed(card_name(card)) for card in ALL_CARDS)
    return is_in_letters and not others and squeezed(word) not in names


@cache
def _codes_by_spelling(language: str) -> dict[str, str]:
    """Every way to type a card in the current language, the longest first."""
    # The player's language comes before the codes, where V is purple and not vert or verde.
    codes = {squeezed(card): card.value for card in ALL_CARDS}
    codes |= {squeezed(each): card.value for card in ALL_CARDS for each in _spellings(card)}
    return {each: codes[each] for each in sorted(codes, key=len, reverse=True)}


def _spellings(card: Card) -> Iterator[str]:
    yield from (card_name(card), label(card))
    if card.colour is None:
        yield card.value.replace("+", "")
        if sign(card) != DRAW_TWO:  # Alone, that is more likely a coloured +2 without its colour.
            yield sign(card)
    else:
        colour, letter, face = colour_name(card.colour), initial(card.colour), face_name(card)
        yield from (colour + face, face + colour, letter + face, letter + card.face)


def described_by(words: str, moves: Sequence[MoveChoice]) -> list[MoveChoice]:
    """The moves that name this colour, or whose label has words that begin so."""
    wanted = squeezed(words)
    if named := [move for move in moves if move.colour and wanted in _letters(Colour(move.colour))]:
        return named
    return [move for move in moves if any(each.startswith(wanted) for each in _endings(move))]


def named_by(words: str, moves: Sequence[MoveChoice]) -> list[MoveChoice]:
    """The moves whose colour or last words these are. Alone on a line, "y" may be a word."""
    wanted = squeezed(words)
    return [
        move
        for move in moves
        if wanted in _endings(move)
        or (move.colour and wanted == squeezed(colour_name(Colour(move.colour))))
    ]


def _letters(colour: Colour) -> tuple[str, str]:
    return squeezed(initial(colour)), squeezed(colour)


def _endings(move: MoveChoice) -> Iterator[str]:
    """Of "Wild, name blue": "nameblue" and "blue"."""
    for words in map(str.split, move.parts[1:] if move.cards else move.parts):
        yield from (squeezed("".join(words[start:])) for start in range(len(words)))
