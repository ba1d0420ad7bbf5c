"""What a table needs of its club: who people are beyond this one table."""

from collections.abc import Sequence
from typing import Protocol

from uno_protocol.club import ClubProof
from uno_protocol.club_queries import ClubAnswer, ClubQuery, Role
from uno_protocol.table import Kind, Notice, Standing


class KnownMember(Protocol):
    """A member of the club, who may have no place at any table."""

    name: str
    keys: list[bytes]
    role: Role
    removed: bool


class HomeClub(Protocol):
    """Each person is known by the public key of any of their devices."""

    proof: ClubProof

    def keys_of(self, key: bytes) -> Sequence[bytes]:
        """The keys of all this person's devices."""

    def enrol(self, key: bytes, name: str, kind: Kind) -> str | None:
        """Make a newcomer a member. Returns the member's name, or None if the club is full."""

    def rename(self, key: bytes, name: str) -> bool:
        """Returns False, and changes nothing, if another member has the name."""

    def is_removed(self, key: bytes) -> bool: ...

    def set_removed(self, key: bytes, removed: bool) -> None: ...

    def is_confirmed(self, match: bytes) -> bool:
        """Whether two members agree on how a match ended under another host."""

    def leaderboard(self) -> tuple[Standing, ...]: ...

    @property
    def is_writing(self) -> bool:
        """Whether an answer would have all tables wait for the disk. The guest will ask again."""

    def answer(self, key: bytes, query: ClubQuery) -> ClubAnswer:
        """What the club shows to the member who asks."""

    def member(self, id: int) -> KnownMember | None: ...

    def tell_the_hall(self, notice: Notice) -> None: ...

    def is_operator(self, key: bytes) -> bool: ...

    def set_role(self, key: bytes, role: Role) -> None: ...

    def replace_link(self, key: bytes) -> None:
        """Void a member's personal tokens, and all their keys but this and the first."""

    def join(self, key: bytes, into: bytes) -> None:
        """Make two members one. Their results are counted again with the next save."""
