"""Logging in. The user name is the token, and an SSH key only tells one guest from another."""

import asyncio
import os
from typing import Literal, NamedTuple

import asyncssh

from uno_tui.club.tokens import SeatClaim
from uno_tui.doors.pending import Progress
from uno_tui.doors.ssh.connection import address_of
from uno_tui.doors.ssh.session import SessionsDoor, SshSession
from uno_tui.text.door import WRONG_TOKEN, wrong_token_banner

WRONG_TOKEN_S = 1.0


class _Login(NamedTuple):
    """Who someone is, if their login completes."""

    claim: SeatClaim
    ssh_key: SeatClaim | None = None
    """That of the key which came with a personal token, and is to be the same member."""
    is_admitted: bool = True


class Authenticator(asyncssh.SSHServer):
    """The login of one connection. The base class refuses every kind of forwarding.

    Any valid token completes a login. A guest whom the table does not admit is refused by the
    session, which knows their language.
    """

    def __init__(self, door: SessionsDoor) -> None:
        self._door, self._admission, self._tokens = door, door.admission, door.admission.tokens
        self._offered: _Login | None = None
        """With the last key offered. Anyone can offer any public key, without signing."""
        self._keyless: _Login | None = None
        """One that was accepted with no signature."""
        self._login: _Login | None = None
        """Set when the login completes, and used up by the one session."""

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._admission.pending.add(conn, address_of(conn))

    def connection_lost(self, exc: Exception | None) -> None:
        self._admission.pending.discard(self._connection)

    async def begin_auth(self, username: str) -> bool:
        """Returns whether more is needed. After a personal token, only a club asks for a key."""
        personal = self._tokens.of_personal(username)
        if not (personal or self._tokens.opens_table(username)):
            await asyncio.sleep(WRONG_TOKEN_S)
            # Dropbear shows only the banner, and PuTTY only the reason for disconnecting.
            self._connection.send_auth_banner(wrong_token_banner())
            self._connection.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, WRONG_TOKEN)
            return True
        self._admission.pending.advance(self._connection, Progress.TOKEN_SHOWN)
        if personal and not (self._admission.is_club and self._tokens.admits(username)):
            self._keyless = _Login(personal, is_admitted=self._tokens.admits(username))
            return False
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Called before asyncssh checks the signature, and also when there is none."""
        claim = self._tokens.of_public_key(key.public_data)
        if personal := self._admitted_as(username):
            self._offered = _Login(personal, ssh_key=claim)
            return True
        if not self._tokens.opens_table(username):
            return False
        if self._admission.refusal(claim) == "table_closed":
            return False  # ssh goes on to its next key, which may have a place.
        self._offered = _Login(claim)
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """The way in for a guest who has no key. Nothing is asked."""
        personal = self._admitted_as(username)
        if not (personal or self._tokens.opens_table(username)):
            return False
        self._keyless = _Login(personal or self._tokens.fresh(os.urandom))
        return True

    def auth_completed(self) -> None:
        """An offered key counts only if nothing but its signature can have completed the login."""
        self._login = self._keyless or self._offered

    def session_requested(self) -> SshSession | Literal[False]:
        login, self._login = self._login, None
        if login is None:
            return False
        claim, ssh_key, is_admitted = login
        if is_admitted:
            for device in filter(None, (claim, ssh_key)):
                self._admission.add_device(claim, device)
        to_complete = "" if is_admitted else self._door.command_for(f"{claim.token}+NEW")
        return SshSession(self._door, claim, self._connection, to_complete)

    def _admitted_as(self, username: str) -> SeatClaim | None:
        return self._tokens.of_personal(username) if self._tokens.admits(username) else None
