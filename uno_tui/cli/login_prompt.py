"""Asking for a broker's login on the terminal, where there is no screen."""

import getpass
import sys
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from uno_protocol.address import Address
from uno_protocol.problem import Problem
from uno_tui.runtime.joining import LOGIN_PROBLEMS, Login
from uno_tui.text.language import _, colon

T = TypeVar("T")


async def logging_in(
    connect: Callable[[Login | None], Awaitable[T]], known: Login | None = None
) -> T:
    """Connect, and if the broker refuses and a person is there, once more with their login."""
    try:
        return await connect(known)
    except Problem as problem:
        if problem.code not in LOGIN_PROBLEMS or not (sys.stdin and sys.stdin.isatty()):
            raise
        address = problem.fields["address"]
        try:
            if not (user := problem.fields["user"]):
                print(colon(_("User on the broker")), end="", file=sys.stderr, flush=True)
                user = input()
            asked = _("Password of {user} at {address}", user=user, address=address)
            password = getpass.getpass(colon(asked))
        except EOFError:
            raise problem from None
    return await connect(Login(str(user), password, cast(Address, address)))
