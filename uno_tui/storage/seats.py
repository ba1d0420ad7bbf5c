"""Seat files, each of which holds the key to a seat and the way to its table."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Final, Literal

from msgspec import DecodeError, Struct, field, json
from msgspec.structs import replace

from uno_protocol.address import Address, read_broker
from uno_protocol.deal import Bytes32
from uno_protocol.invite import read_invite, table_of
from uno_protocol.problem import BadInput
from uno_protocol.takeover import MatchCopy, MatchEnd
from uno_protocol.text import plain_name
from uno_tui.storage.backlog import backlog
from uno_tui.storage.folders import data_folder, files_in
from uno_tui.storage.locks import Lock
from uno_tui.storage.text_files import write_private

SEAT_VERSION: Final = 2
"""Release 2.0 passes over it. It knows no clubs, and would delete a member's key with the seat."""
KEPT_FOR_S = 90 * 24 * 3600
_OTHER_TABLES = 100
ALWAYS_KEPT = 20
"""So many of the most recently used seats are kept, however old."""


class JoinTarget(Struct, frozen=True):
    """How to reach a table. It never holds a password."""

    invite: str
    broker: str | None = None
    """As `--broker` has it, in place of the invite's address."""
    ca_file: str | None = None
    page_url: str = ""
    """That of the link by which the player came, so that they can pass a link on."""

    def by(self, broker: str | None, ca_file: str | None) -> "JoinTarget":
        """The target with these flags, which go before what was remembered."""
        return replace(self, broker=broker or self.broker, ca_file=ca_file or self.ca_file)

    def at(self, addresses: Sequence[Address]) -> "JoinTarget":
        """The same target, with what has been learnt about its `addresses`, such as a user."""
        first, *spares = addresses
        if self.broker:
            return replace(self, broker=first.url)
        invite = read_invite(self.invite)._replace(address=first, spares=tuple(spares))
        return replace(self, invite=str(invite))

    @property
    def addresses(self) -> tuple[Address, ...]:
        """The brokers to dial. One that is named in the invite's place may still show its key."""
        invite = read_invite(self.invite)
        if self.broker is None:
            return invite.brokers
        named = read_broker(self.broker)
        same = (
            each for each in invite.brokers if each.host == named.host and each.port == named.port
        )
        known = next(same, invite.address._replace(user=None))
        return (named._replace(user=named.user or known.user, pin=known.pin),)

    @property
    def table(self) -> str:
        return read_invite(self.invite).table


class Membership(Struct, frozen=True):
    """The club in which a seat's key is a member, and the way there that last worked."""

    key: Bytes32
    name: str
    target: JoinTarget
    as_bot: bool = False


class SeatFile(Struct, omit_defaults=True):
    """A place at one table: the way there, and the key that the place belongs to."""

    version: Literal[1, 2]
    target: JoinTarget = field(name="way")
    name: str
    key: Bytes32
    left: bool = False
    """The player left with no match to come back to. The key is kept for the tally and the list."""
    also: list[str] = []
    """The other tables at which the match may go on, and where this key has the same seat."""
    first_name: str = ""
    """The name before any change, under which the command that first joined finds the seat."""
    finished: tuple[bytes, ...] = ()
    """The matches that ended after a takeover. Only this key can tell their first hosts so."""
    own_table: str = ""
    """The table that this seat's holder has left to play on in the background."""
    club: Membership | None = None
    """Set once a host has proved its club. Such a file is never deleted."""

    def likeness(self, name: str) -> int:
        """Above 0 if someone of this account who gives this name means this seat."""
        return max(_likeness(self.name, name), min(_likeness(self.first_name, name), 1))

    @property
    def tables(self) -> list[str]:
        """All at which this key has its seat."""
        return [self.target.table, *self.also, *([self.club.target.table] if self.club else [])]


class _CopyFile(Struct):
    version: Literal[2]
    copy: MatchCopy


class _EndsFile(Struct):
    version: Literal[1]
    ends: tuple[MatchEnd, ...]


class HeldSeat:
    """A seat's key, held by this process alone. If it cannot be saved, the game goes on."""

    def __init__(self, file: SeatFile, path: Path, lock: Lock, returning: bool) -> None:
        self.file = file
        self.is_new = not os.path.exists(path)
        self.returning = returning
        self._path, self._lock = path, lock

    def save(self) -> bool:
        return self._write(self._path, replace(self.file, version=SEAT_VERSION))

    def _write(self, path: Path, contents: Struct) -> bool:
        return save_json(path, contents)

    def rename(self, name: str) -> None:
        if name != self.file.name:
            self.file.name, self.file.first_name = name, self.file.first_name or self.file.name
            self.save()

    def save_copy(self, copy: MatchCopy, finished: tuple[bytes, ...] = ()) -> None:
        """Keep what a takeover needs."""
        self._write(self._copy_path, _CopyFile(2, copy))
        codes = [each.standby.code for each in copy.roster.heirs if each.standby]
        tables = {*map(table_of, codes), *(each.table for each in copy.roster.invites)}
        finished = finished or self.file.finished
        earlier = [each for each in self.file.also if finished and each not in tables]
        also = [*earlier[-_OTHER_TABLES:], *sorted(tables)]
        if (also, finished) != (self.file.also, self.file.finished):
            self.file.also, self.file.finished = also, finished
            self.save()

    def read_copy(self) -> MatchCopy | None:
        """The saved copy of the match, if it is there and whole. The host can send another."""
        with suppress(OSError, DecodeError, BadInput, UnicodeError):
            copy = json.decode(self._copy_path.read_bytes(), type=_CopyFile).copy
            return copy if copy.roster.invites else None
        return None

    def save_ends(self, ends: tuple[MatchEnd, ...]) -> None:
        """Keep the matches that the seat's club has yet to hear of. They outlast leaving."""
        path = self._path.with_suffix(".ends")
        if ends and self.file.club:
            self._write(path, _EndsFile(1, ends))
        else:
            _delete(path)

    def read_ends(self) -> tuple[MatchEnd, ...]:
        with suppress(OSError, DecodeError, UnicodeError):
            return json.decode(self._path.with_suffix(".ends").read_bytes(), type=_EndsFile).ends
        return ()

    @property
    def _copy_path(self) -> Path:
        return self._path.with_suffix(".match")

    def leave(self) -> None:
        """Release the seat, and keep its table in the list of those that were sat at."""
        self.file.left = True
        if self.file.club:
            self.file.target = self.file.club.target
        _delete(self._copy_path)
        self.save()
        self.release(for_good=False)

    def release(self, for_good: bool) -> None:
        if for_good and (self.file.finished or self.file.club):
            self.leave()
            return
        if for_good:
            _delete(self._path)
            _delete(self._copy_path)
        self._lock.release()


class BorrowedSeat(HeldSeat):
    """A key for one visit as another member. Nothing is written, so this account stays itself."""

    def __init__(self, target: JoinTarget, name: str, key: bytes) -> None:
        file, path = SeatFile(SEAT_VERSION, target, name, key), _path_for(key)
        super().__init__(file, path, Lock(path), returning=False)

    def _write(self, path: Path, contents: Struct) -> bool:
        return True


def _path_for(key: bytes) -> Path:
    return data_folder("seats") / f"{sha256(b'uno seat file' + key).hexdigest()[:24]}.json"


def save_json(path: Path, contents: Struct) -> bool:
    """Whether the file could be written at once. If not, it is once it can be."""
    try:
        backlog.write(path, partial(write_private, path, json.encode(contents).decode() + "\n"))
    except OSError:
        return False
    return True


def _delete(path: Path) -> None:
    backlog.drop(path)
    with suppress(OSError):
        path.unlink()


def seat_files() -> list[tuple[Path, SeatFile]]:
    """The seat files, the newest first.

    One that is damaged, or from a newer version, is passed over and left as it is.
    """
    found = []
    for path in files_in(data_folder("seats"), ".json"):
        with suppress(OSError, DecodeError, BadInput, UnicodeError):
            file = json.decode(path.read_bytes(), type=SeatFile)
            read_invite(file.target.invite)
            found.append((path, file))
    return found


def _likeness(on_seat: str, name: str) -> int:
    """2 for the same name, 1 for the name with the number that a table gave it, or else 0."""
    if on_seat.casefold() == name.casefold():
        return 2
    number = on_seat.rpartition(" ")[2]
    numbered = number.isdigit() and len(number) <= 2
    return int(numbered and on_seat.casefold() == plain_name(name, f" {number}").casefold())


def take_seat(target: JoinTarget, name: str, any_name: bool) -> HeldSeat:
    """The free seat that bears this name, or with `any_name` any free one, or else a new one."""
    at_table = [seat for seat in seat_files() if target.table in seat[1].tables]
    return _take(at_table, target, name, any_name) or new_seat(target, name, os.urandom(32))


def take_membership(club: bytes, target: JoinTarget, name: str, any_name: bool) -> HeldSeat | None:
    """As `take_seat`, among the keys that are members of this club under whichever invite."""
    members = [seat for seat in seat_files() if seat[1].club and seat[1].club.key == club]
    return _take(members, target, name, any_name)


def memberships() -> list[SeatFile]:
    """The file of each club in which a person of this account is a member, the last used first."""
    return [file for _, file in seat_files() if file.club and not file.club.as_bot]


def _take(
    seats: list[tuple[Path, SeatFile]], target: JoinTarget, name: str, any_name: bool
) -> HeldSeat | None:
    for path, file in sorted(seats, key=lambda seat: -seat[1].likeness(name)):
        lock = Lock(path)
        is_anyones = not file.club.as_bot if file.club else not file.left
        with suppress(OSError):
            if ((any_name and is_anyones) or file.likeness(name)) and lock.take(wait_s=0.1):
                returning, file.target, file.left = not file.left, target, False
                return HeldSeat(file, path, lock, returning)
    return None


def new_seat(target: JoinTarget, name: str, key: bytes) -> HeldSeat:
    """Hold a seat for this key. Its file is named after the key, so a key never has two."""
    _forget_old_seats()
    path = _path_for(key)
    lock = Lock(path)
    with suppress(OSError):
        lock.take(wait_s=0.1)
    return HeldSeat(SeatFile(SEAT_VERSION, target, name, key), path, lock, returning=False)


def _forget_old_seats() -> None:
    """Delete seats that have long been unused. Nobody tells us when a table has died."""
    for path in [path for path, file in seat_files() if not file.club][ALWAYS_KEPT:]:
        lock = Lock(path)
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > KEPT_FOR_S and lock.take(wait_s=0):
                try:
                    path.unlink()
                    path.with_suffix(".match").unlink()
                finally:
                    lock.release()
