"""Sitting down at a table and getting up again: the name, connecting, and a broker's login."""

import getpass
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import cast

from uno_protocol.address import Address
from uno_protocol.problem import Problem
from uno_protocol.text import plain_name
from uno_tui.controller.binding import Binding
from uno_tui.controller.settings import name_dialog
from uno_tui.controller.situation import Door
from uno_tui.dialogs.stack import report
from uno_tui.flows.port import FrontEnd, enter, show
from uno_tui.runtime.joining import LOGIN_PROBLEMS, Login
from uno_tui.runtime.playing.session import Session
from uno_tui.text.language import _

Connect = Callable[[Login | None], Awaitable[Session]]


async def has_name(front: FrontEnd, way_back: str = "") -> bool:
    """Ask for the player's name if there is none yet. A door's guest sees their way back first."""
    profile, offered = front.profile, ""
    if profile.settings.name:
        return True
    if profile.files:
        with suppress(KeyError, OSError):
            offered = plain_name(getpass.getuser().capitalize())
    names: list[str] = []
    await show(front, partial(name_dialog, profile, offered, names.append, way_back))
    if names and (unsaved := profile.change(name=names[0])):
        await show(front, partial(report, unsaved))
    return bool(names)


def name_of(front: FrontEnd) -> str:
    return front.profile.settings.name or ""


async def sit(front: FrontEnd, connect: Connect, door: Door | None = None) -> None:
    """Stay at a table. Raises the Problem that kept the player out, or ended their stay."""
    if (session := await _logging_in(front, connect, can_ask=door is None)) is None:
        return
    binding = Binding(session, front.profile, door)
    try:
        await binding.close(await front.sit(binding))
    finally:
        binding.stop()
        front.parting_words = binding.parting_words
        await session.end("broken_off")


async def _logging_in(front: FrontEnd, connect: Connect, can_ask: bool) -> Session | None:
    login = None
    while True:
        try:
            return await front.wait(_("Connecting…"), connect(login))
        except Problem as problem:
            if problem.code not in LOGIN_PROBLEMS or not can_ask:
                raise
            if (login := await _ask_login(front, problem, was_refused=login is not None)) is None:
                raise


async def _ask_login(front: FrontEnd, problem: Problem, was_refused: bool) -> Login | None:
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
