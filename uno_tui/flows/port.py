"""What a flow needs of a front end, and the questions that it asks through one."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from uno_protocol.problem import Problem
from uno_tui.controller.binding import Binding
from uno_tui.controller.effects import Leave
from uno_tui.controller.live import LiveController
from uno_tui.controller.profile import Profile
from uno_tui.dialogs.stack import Dialog, Dialogs, Item, choice, text_entry
from uno_tui.flows.past_game import PastGame, PickedGame
from uno_tui.flows.plan import Plan
from uno_tui.replay.totals import Statistics

T = TypeVar("T")


class GuestFrontEnd(Protocol):
    """Enough to ask a name and sit at a table, which is all that a guest of a door does."""

    profile: Profile
    parting_words: str
    """Of the table that was last left: the recap, and the way back if there is one."""

    async def ask(self, dialogs: Dialogs) -> None:
        """Show the open questions and pass on their answers, until none is left."""

    async def wait(self, text: str, work: Awaitable[T]) -> T | None:
        """Say what is going on, if it takes a while. None if the player gives it up."""

    async def sit(self, binding: Binding, /) -> Leave:
        """Start the binding, and show the table until the player's stay is over."""


class FrontEnd(GuestFrontEnd, Protocol):
    """The front end of a player who has files of their own to look back on."""

    async def sit(self, controller: LiveController, /) -> Leave:
        """The same for any controller, such as that of a replay."""

    async def pick_match(self, past: list[PastGame], highlighted: int) -> PickedGame | None:
        """Ask for one of the past matches, of which there may be thousands."""

    async def show_statistics(self, statistics: Statistics) -> None: ...


Flow = Callable[[FrontEnd, Plan], Awaitable[None]]


class Pick(NamedTuple, Generic[T]):
    """An option of `choose`, with the value that it stands for."""

    label: str
    value: T
    hint: str = ""


async def show(front: GuestFrontEnd, build: Callable[[], Dialog]) -> None:
    dialogs = Dialogs()
    dialogs.open(build)
    await front.ask(dialogs)


async def choose(front: FrontEnd, title: str, picks: Iterable[Pick[T]], **details: Any) -> T | None:
    """Ask for one of several things. None if the player goes back."""
    chosen: list[T] = []
    items: Sequence[Item] = [
        Item(str(place), each.label, partial(chosen.append, each.value), each.hint)
        for place, each in enumerate(picks)
    ]
    await show(front, partial(choice, title, items, **details))
    return chosen[0] if chosen else None


async def enter(
    front: GuestFrontEnd,
    title: str,
    text: str,
    read: Callable[[str], T],
    problem: Problem | None = None,
    **details: Any,
) -> T | None:
    """Ask for text until `read` takes it without raising a Problem. None if the player goes back.

    `problem` is why an earlier answer was of no use.
    """
    entered: list[T] = []
    dialogs = Dialogs()
    dialogs.open(
        partial(text_entry, title, text, lambda typed: entered.append(read(typed)), **details)
    )
    if problem:
        dialogs.fail(problem)
    await front.ask(dialogs)
    return entered[0] if entered else None
