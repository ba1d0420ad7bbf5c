"""An invite that outlives its host: the host's warrants, and an heir's answers with them."""

from uno_protocol.handshake import HELLO, Greetings, Hello
from uno_protocol.invite import code_of
from uno_protocol.page_channel import PAGE_HELLO, PageGreetings
from uno_protocol.referral import REFERRAL, issue_warrant, refer
from uno_protocol.takeover import Roster, Warrant
from uno_protocol.wire import Unreadable
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table
from uno_tui.host.token_bucket import TokenBucket

_CIPHERS: dict[bytes, type[Greetings | PageGreetings]] = {
    bytes([HELLO]): Greetings,
    bytes([PAGE_HELLO]): PageGreetings,
}
"""A terminal and a page are each answered in the form of their hello."""


def warrant_for(table: Table, roster: Roster, member: Member, host_key: bytes) -> Warrant | None:
    """None unless the member is an heir, and whoever uses the invite can only mean this table."""
    is_heir = any(heir.id == member.id for heir in roster.heirs)
    if not (is_heir and member.standby and roster.lasting) or len(table.club_tables()) > 1:
        return None
    match = roster.match.id if roster.match else b""
    return issue_warrant(host_key, member.standby.code, member.name, match, table.calendar())


class Referrals:
    """An heir's table, as those find it who come by an earlier invite."""

    def __init__(self, table: Table, host_key: bytes) -> None:
        self._table, self._host_key = table, host_key
        self._hellos = TokenBucket(burst=32, per_s=8)

    @property
    def warrants(self) -> dict[str, Warrant]:
        """Those that hold now, by the code of the invite."""
        saved, time = self._table.saved, self._table.calendar()
        held = () if saved.retirement else saved.warrants
        return {code_of(each.host): each for each in held if time < each.expires}

    def answer(self, code: str, packet: bytes, now: float) -> tuple[bytes, bytes] | None:
        """For a hello to the invite with this code: the guest's inbox, and the packet for it."""
        cipher, warrant = _CIPHERS.get(packet[:1]), self.warrants.get(code)
        if not (cipher and warrant):
            return None
        greetings = cipher(code, self._table.entropy)
        try:
            hello: Hello = greetings.open(packet, Hello)
        except Unreadable:
            return None
        if not self._hellos.take(now):
            return None
        return hello.inbox, greetings.seal(REFERRAL, refer(warrant, self._host_key, hello.inbox))
