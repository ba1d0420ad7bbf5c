"""Sitting down at a table and getting up again: connecting, and a broker's login."""

from collections.abc import Awaitable, Callable
from typing import cast

from uno_protocol.address import Address
from uno_protocol.problem import Problem
from uno_tui.controller.binding import Binding
from uno_tui.controller.situation import Door
from uno_tui.flows.keeping import offer_to_keep
from uno_tui.flows.port import GuestFrontEnd, enter
from uno_tui.runtime.joining import LOGIN_PROBLEMS, Login
from uno_tui.runtime.playing.session import Session
from uno_tui.text.language import _

Connect = Callable[[Login | None], Awaitable[Session]]


def name_of(front: GuestFrontEnd) -> str:
    return front.profile.settings.name or ""


async def sit(front: GuestFrontEnd, connect: Connect, door: Door | None = None) -> None:
    """Stay at a table. Raises the Problem that kept the player out, or ended their stay."""
    if (session := await _logging_in(front, connect, can_ask=door is None)) is None:
        return
    binding = Binding(session, front.profile, door)
    try:
        leave = await front.sit(binding)
        try:
            if (
                session.hosted
                and session.hosted.could_be_a_club
                and session.is_for_good(leave.ending)
            ):
                await offer_to_keep(front, session.hosted)
        finally:
            await binding.close(leave)
    finally:
        binding.stop()
        front.parting_words = binding.parting_words
        await session.end("broken_off")


async def _logging_in(front: GuestFrontEnd, connect: Connect, can_ask: bool) -> Session | None:
    login = None
    while True:
        try:
            return await front.wait(_("Connecting…"), connect(login))
        except Problem as problem:
            if problem.code not in LOGIN_PROBLEMS or not can_ask:
                raise
            if (login := await _ask_login(front, problem, was_refused=login is not None)) is None:
                raise


async def _ask_login(front: GuestFrontEnd, problem: Problem, was_refused: bool) -> Login | None:
    title = _("The broker wants a login")
    user: str | None = str(problem.fields["user"] or "")
    if was_refused or not user:
        error = _("That login was refused.") if was_refused else ""
        user = await enter(
            front, title, _("User on the broker"), str.strip, value=user, error=error
        )
    if not user:
        return None
    text = _("Password of {user} at {address}", user=user, address=problem.fields["address"])
    password = await enter(front, title, text, str, secret=True)
    if password is None:
        return None
    return Login(user, password, cast(Address, problem.fields["address"]))
