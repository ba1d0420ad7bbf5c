"""The record of a match: its rules, seats, seeds and moves, from which all else follows."""

from msgspec import Struct

from uno_protocol.deal import RoundRecord
from uno_protocol.rules import Rules
from uno_protocol.table import Kind, MatchTag, Preset


class Player(Struct, frozen=True):
    name: str
    kind: Kind


class MatchRecord(Struct):
    tag: MatchTag
    preset: Preset
    rules: Rules
    players: tuple[Player, ...]
    rounds: list[RoundRecord] = []

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty unless the match was played to its end."""
        return (self.rounds[-1].winners or self.rounds[-1].early_winners) if self.rounds else ()

    @property
    def hinted(self) -> bool:
        """Whether anyone took a hint. Such a match is not rated."""
        return any(each.hinted for each in self.rounds)

    def scores_before(self, round: int) -> tuple[int, ...]:
        return self.rounds[round - 2].scores if round > 1 else (0,) * len(self.players)
