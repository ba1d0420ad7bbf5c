"""What a club's table tells its club of a match under way, in case it ends at another table."""

from hashlib import sha256

from uno_protocol.takeover_keys import digest_of
from uno_protocol.wire import pack
from uno_tui.host.saved_table import DealtMatch, Member
from uno_tui.host.table import Table


class DealtNotes:
    """Leaves a `DealtMatch` for the club whenever what it tells has changed."""

    def __init__(self, table: Table, code: str) -> None:
        self._table, self._code = table, code
        self._noted: object = None
        self._key = b""

    def guest_holds(self, member: Member, rounds: int) -> None:
        """A round that never left this machine is dealt again by an heir, so it binds nobody."""
        table = self._table
        if table.club and table.in_match and member.standby and not member.operator:
            rounds = min(rounds, len(table.records))
            if rounds > table.match.rounds_held:
                table.match.rounds_held = rounds
                table.touch()

    def note(self) -> None:
        """Call before each save."""
        table = self._table
        if not (table.club and table.in_match):
            return
        match, seats = table.match, table.saved.seats
        if self._code not in match.club_codes:
            match.club_codes += (self._code,)
        keys = tuple(each.key for each in seats)
        standbys = tuple(each.standby.code if each.standby else "" for each in seats)
        facts = match.tag.id, match.rounds_held, keys, standbys, match.hinted
        if facts == self._noted or not (any(standbys) or self._key.startswith(match.tag.id)):
            return
        dealt = DealtMatch(
            match.tag,
            match.preset,
            match.rules,
            match.players,
            keys,
            tuple(each.level for each in seats),
            standbys,
            match.rounds_held,
            digest_of(table.records[: match.rounds_held]),
            match.rounds_carried_over,
            match.hinted,
            match.club_codes,
        )
        for key in list(table.finished):
            if key.startswith(match.tag.id):
                table.finished.pop(key, None)
        packed = pack(dealt)
        self._noted, self._key = facts, match.tag.id + sha256(packed).digest()
        table.finished[self._key] = packed
