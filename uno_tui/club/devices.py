"""One member on several devices: their personal token, and adding a key by it."""

from collections.abc import Callable
from hmac import compare_digest

from msgspec.structs import replace

from uno_protocol.club_queries import PersonalWays
from uno_protocol.messages import Farewell
from uno_protocol.personal import NUMBER_BYTES, PersonalProof, number_of, prove_personal
from uno_tui.club.members import ClubMember, Members
from uno_tui.club.tokens import SeatClaim, Tokens


class Devices:
    """A club's personal tokens, whichever way their members came. None is stored.

    A member's token is numbered by the beginning of their first key. Those that a door has given
    to newcomers have other numbers, and lead to whoever joined with them.
    """

    def __init__(
        self, members: Members, tokens: Tokens, addresses: Callable[[], PersonalWays]
    ) -> None:
        self._members, self._tokens, self._addresses = members, tokens, addresses

    def ways_of(self, member: ClubMember) -> PersonalWays:
        claim = self._tokens.of_number(member.keys[0][:NUMBER_BYTES])
        return replace(self._addresses(), token=claim.token, at_doors=self._tokens.at_doors(claim))

    def add(self, claim: SeatClaim, key: bytes) -> ClubMember | None:
        """Let a key be the member whose token this is, unless it is somebody already.

        Returns that member. A door's newcomer is none until they have sat down.
        """
        members = self._members
        member = members.with_key(claim.key)
        if member := member or members.with_key_beginning(number_of(claim.token)):
            members.add_device(member, key)
        return member

    def add_proved(self, key: bytes, given: PersonalProof, transcript: bytes) -> Farewell | None:
        """As `add`, by a proof on this channel. Returns why the key is not that member, if not."""
        claim = self._tokens.of_number(given.number)
        is_proved = compare_digest(given.proof, prove_personal(claim.token, transcript).proof)
        if not (is_proved and (member := self.add(claim, key))):
            return "wrong_personal_token"
        return None if key in member.keys else "another_member"
