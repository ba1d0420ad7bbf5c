"""A club's members. A member is a key that stays, or several: one for each device."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from uno_protocol.club_queries import Role
from uno_protocol.personal import NUMBER_BYTES
from uno_protocol.table import Kind
from uno_protocol.text import name_key, untaken_name

MAX_MEMBERS = 5000
"""For each invite. So a new one makes room if a leaked one was filled, and deletes nobody."""
MAX_DEVICES = 20


class ClubMember(Struct, eq=False, omit_defaults=True):
    """A person, or a guest's bot. This struct is part of the club's stored format."""

    id: int
    name: str
    keys: list[bytes]
    """The public key of each device."""
    kind: Kind = "person"
    removed: bool = False
    carried_over: tuple[int, int, int] = (0, 0, 0)
    """Matches, matches won and rounds won from before the club kept results."""
    joined_into: int | None = None
    """The member whom this one has become. Results name the old id for ever."""
    role: Role = "member"
    invite: int = 0
    """How many invites the club had replaced when they first came."""
    voided: tuple[bytes, ...] = ()
    """The beginning of each key that they had, for each time that their link was replaced."""

    @property
    def is_operator(self) -> bool:
        return self.role != "member" and not self.removed


class Members:
    """All who have ever been let in. `changed` has those who are yet to be saved."""

    def __init__(self, stored: Iterable[ClubMember] = (), invite: int = 0) -> None:
        """`invite`: how many invites the club has replaced."""
        self.changed: set[ClubMember] = set()
        self.revision = 0
        """Goes up whenever someone is removed, readmitted, joined, or given a new role or link."""
        self.is_seated: Callable[[bytes], bool] = lambda key: False
        """Whether a key has a seat at one of the club's tables. Its hall sets this."""
        self._saving: set[ClubMember] = set()
        self._invite = invite
        self._by_id = {member.id: member for member in stored}
        self._by_key = {key: member for member in self.present for key in member.keys}
        self._by_name = {name_key(member.name): member for member in self.present}
        self.voided = Counter(each for member in self._by_id.values() for each in member.voided)
        """By the beginning of a key, how often the tokens that lead to it have been voided."""

    @property
    def present(self) -> list[ClubMember]:
        """Everyone, but for those who have been joined into another."""
        return [member for member in self._by_id.values() if member.joined_into is None]

    @property
    def is_full(self) -> bool:
        return sum(each.invite == self._invite for each in self.present) >= MAX_MEMBERS

    def is_unsaved(self, key: bytes) -> bool:
        member = self.with_key(key)
        return member in self.changed or member in self._saving

    @property
    def any_unsaved(self) -> bool:
        return bool(self.changed or self._saving)

    @contextmanager
    def saving(self) -> Iterator[list[ClubMember]]:
        """Those to be saved within the block. Another thread may go on changing any member."""
        self._saving |= self.changed
        self.changed -= self._saving
        yield list(self._saving)
        self._saving.clear()

    def with_id(self, id: int) -> ClubMember:
        """The member who has this id, or had it before being joined into another."""
        member = self._by_id[id]
        return member if member.joined_into is None else self.with_id(member.joined_into)

    def with_key(self, key: bytes) -> ClubMember | None:
        return self._by_key.get(key)

    def with_key_beginning(self, beginning: bytes) -> ClubMember | None:
        return next((each for key, each in self._by_key.items() if key.startswith(beginning)), None)

    def with_name(self, name: str) -> ClubMember | None:
        return self._by_name.get(name_key(name))

    def enrol(self, key: bytes, name: str, kind: Kind = "person") -> ClubMember:
        """The member who has this key. A new one gets a name that no other has."""
        if member := self.with_key(key):
            return member
        free = untaken_name(name, self._by_name)
        member = ClubMember(len(self._by_id) + 1, free, [key], kind, invite=self._invite)
        self._by_id[member.id] = self._by_key[key] = self._by_name[name_key(free)] = member
        self.changed.add(member)
        return member

    def rename(self, member: ClubMember, name: str) -> bool:
        """Returns False, and changes nothing, if another member has the name."""
        if self.with_name(name) not in (None, member):
            return False
        self._by_name.pop(name_key(member.name), None)
        member.name, self._by_name[name_key(name)] = name, member
        self.changed.add(member)
        return True

    def add_device(self, member: ClubMember, key: bytes) -> None:
        """Let one more key be this member, unless it is somebody already.

        At the limit it replaces the oldest key but the first. One with a seat stays for its result.
        """
        if key in self._by_key:
            return
        idle = (each for each in member.keys[1:] if not self.is_seated(each))
        if len(member.keys) >= MAX_DEVICES and (oldest := next(idle, None)):
            member.keys.remove(oldest)
            del self._by_key[oldest]
        member.keys.append(key)
        self._by_key[key] = member
        self.changed.add(member)

    def replace_link(self, key: bytes) -> None:
        """Void a member's tokens, and their keys but this and the first: any may be a thief's."""
        member = self._by_key[key]
        voided = tuple(each[:NUMBER_BYTES] for each in member.keys)
        member.voided += voided
        self.voided.update(voided)
        for each in set(member.keys[1:]) - {key}:
            member.keys.remove(each)
            del self._by_key[each]
        self._note_order(member)

    def set_removed(self, member: ClubMember, removed: bool) -> None:
        member.removed = removed
        self._note_order(member)

    def set_role(self, member: ClubMember, role: Role) -> None:
        if role != member.role:
            member.role = role
            self._note_order(member)

    def _note_order(self, member: ClubMember) -> None:
        self.changed.add(member)
        self.revision += 1

    def join(self, other: ClubMember, into: ClubMember) -> None:
        """Make two members one, who has the name of `into` and the devices of both."""
        self._by_name.pop(name_key(other.name), None)
        self._by_key.update(dict.fromkeys(other.keys, into))
        matches, wins, rounds = map(sum, zip(into.carried_over, other.carried_over, strict=True))
        into.keys, into.carried_over = into.keys + other.keys, (matches, wins, rounds)
        if other.role == "host" or into.role == "member":
            into.role = other.role
        other.keys, other.carried_over, other.joined_into = [], (0, 0, 0), into.id
        self._note_order(other)
        self._note_order(into)
