"""A takeover that the host asks for: its offer to an heir, and the table that the heir is sent."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from uno_protocol.invite import Invite
from uno_protocol.requests import Refusal
from uno_protocol.table import Entry, Notice
from uno_protocol.wire import pack
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table
from uno_tui.takeover.roster import invite_of

OFFER_S = 60.0
REACH_HEIR_S = 15.0
_LOG_HANDED_OVER = 40


class Offer(NamedTuple):
    """The host's offer of the table to an heir, whose own table would be at `invite`."""

    heir: Member
    invite: Invite
    lapses_at: float
    accepted: bool = False


class Offers:
    """A table's one open offer, if it has any."""

    def __init__(self, table: Table) -> None:
        self.open: Offer | None = None
        self._table = table

    def make(self, host: Member, heir_id: int | None) -> Refusal | None:
        """The host asks someone to take the table over, or with None takes that back."""
        table = self._table
        if not (host.operator and table.peers[host.id].in_process):
            return "not_the_host"
        if heir_id is None:
            self.withdraw()
            return None
        heir = table.member(heir_id)
        if heir is None or heir is host or not table.is_here(heir):
            return "no_such_person"
        if (invite := invite_of(table, heir)) is None:
            return "cannot_host"
        self.open = Offer(heir, invite, table.now + OFFER_S)
        table.announce("offered_table", heir)
        return None

    def answer(self, member: Member, accepts: bool) -> Refusal | None:
        if self.open is None or self.open.heir is not member:
            return "not_now"
        if not accepts:
            self._table.announce("declined_table", member)
            self.withdraw()
        elif not self.open.accepted:
            self.open = self.open._replace(accepted=True, lapses_at=self._table.now + REACH_HEIR_S)
        return None

    def let_lapse(self) -> None:
        """End an offer whose heir has been removed, has not answered, or cannot be reached."""
        table, offer = self._table, self.open
        if offer and offer.heir.key in table.saved.removed:
            self.withdraw()
        elif offer and table.now >= offer.lapses_at:
            table.announce("heir_unreachable" if offer.accepted else "declined_table", offer.heir)
            self.withdraw()

    def withdraw(self) -> None:
        if self.open:
            self.open = None
            self._table.touch()


class Handover(Struct, frozen=True):
    """What a retired host sends its heir: the table as it is stored, live round and all."""

    table: bytes
    rounds: list[bytes]


def packed_for_heir(table: Table) -> bytes:
    """A retired table, packed for its heir. It is the same whenever it is asked for."""
    saved = table.saved
    older, log = saved.log[:-_LOG_HANDED_OVER], saved.log[-_LOG_HANDED_OVER:]
    forgotten = older[-1].number if older else saved.forgotten
    handed = replace(
        saved,
        log=list(filter(_is_handed_over, log)),
        forgotten=forgotten,
        timing=table.timing,
        retirement=None,
    )
    return pack(Handover(pack(handed), table.records))


def _is_handed_over(entry: Entry) -> bool:
    """An heir refuses a table with a notice that it does not know, so only one kind is sent.

    A guest who missed that one would check the deal against cards that were dealt again.
    """
    return not isinstance(entry.what, Notice) or entry.what.news == "moves_lost"
