"""A real table in one process, at a position of the test's choosing, and a controller at it."""

from contextlib import asynccontextmanager
from itertools import count
from random import Random
from unittest.mock import patch

from msgspec import convert
from msgspec.structs import replace

from tools.harness.running import until
from uno_protocol.events import Opened
from uno_protocol.notation import read_step
from uno_protocol.requests import MakeMove, Start
from uno_protocol.rules import PRESETS
from uno_tui.client.identity import Identity
from uno_tui.controller.binding import Binding
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do, Press
from uno_tui.controller.profile import OWN_FILES, Medium, Profile
from uno_tui.dialogs.answers import Answer
from uno_tui.host import match
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.referee import Case, position
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import Session, host_table
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of

NAMES = ["Di", "Chloé", "Boris", "Ana", "Emil", "Fumiko", "Gus", "Hélène", "Игорь", "Jo"]
PILE = "Y7 B9 G8 R6 Y2 B4 " * 10


class StagedTable:
    """The player under test hosts and has seat 0. The test plays the other seats."""

    def __init__(
        self,
        hands=None,
        preset="classic",
        set=None,
        seats=None,
        names=NAMES,
        network=None,
        turn_s=None,
        **more,
    ):
        case = {key: more.pop(key) for key in Case.__struct_fields__ if key in more}
        self.case = hands and convert(
            {"hands": hands, "rules": preset, "set": set or {}, "discard": "R3"} | case, Case
        )
        self.names = names[: seats or len(hands)]
        options = TableOptions(
            preset,
            replace(PRESETS[preset], **set or {}),
            WITH_SCREEN,
            pace_s=0,
            level="easy",
            turn_s=turn_s,
        )
        config = TableConfig(options, network, host_key=b"h" * 32, seat_key=b"0" * 32)
        self.to_open, self.more = TableToOpen(config), more
        self.guests = []

    @property
    def view(self):
        return self.guests[0].table.view

    async def gather(self):
        self.session = await self.sit_down()
        self.hosted, self.guests = self.session.hosted, [self.session.guest]
        self.table = self.hosted.table.host.table
        self.table.entropy = Random(7).randbytes
        for name in self.names[1:]:
            await self.join(name)
        await self.settle()

    async def join(self, name, watch=False):
        identity = Identity(bytes([len(self.guests)]) * 32, name, watch=watch)
        guest = Guest(
            self.hosted.code,
            identity,
            self.hosted.links.guest_link(),
            keeps_records=False,
        )
        self.guests.append(guest)
        await guest.open()
        return guest

    async def deal(self):
        await self.gather()
        dealt = match._dealt
        if self.case:
            state = position(self.case)
            dealt = lambda _match: (state, [Opened(len(self.names) - 1, state.discards[0])])  # noqa: E731
        with patch.object(match, "_dealt", dealt):
            self.guests[0].ask(Start())
            await until(lambda: self.table.saved.stage == "play")
        await self.settle()

    async def settle(self):
        """Until every request is answered and every guest has the latest."""
        saved = self.table.saved
        here = lambda: [each for each in self.guests if each._running and not each.client.farewell]  # noqa: E731
        await until(
            lambda: all(
                not each.client.requests
                and each.client._heard == saved.logged
                and each.table.stage == saved.stage
                for each in here()
            )
        )

    async def ask(self, seat, request):
        self.guests[seat].ask(request)
        await self.settle()

    async def move(self, *steps):
        for seat, move in map(read_step, steps):
            await self.ask(seat, MakeMove(self.table.saved.decision, move))
            assert self.table.saved.seats[seat].refusal is None

    @property
    def steps(self):
        return self.table.match.round.steps

    def controller_for(self, guest, language="en"):
        """A second player's controller, whose clock jumps at every look."""
        profile = Profile(Settings(language=language), Medium.PAGE)
        binding = Binding(Session(guest), profile, clock=count().__next__)
        binding.start(lambda: None)
        return binding

    async def send_guests_home(self):
        for guest in self.guests[1:]:
            await guest.close(say_goodbye=False)


class Seated(StagedTable):
    """A controller with no front end. Its clock jumps at every look until `now` is set."""

    now = None

    async def sit_down(self):
        more, ticks = dict(self.more), count()
        medium, door = more.pop("medium", Medium.TERMINAL), more.pop("door", None)
        settings = Settings(**{"name": self.names[0], "language": "en"} | more)
        self.profile = Profile(settings, medium, None if door else OWN_FILES)
        session = await host_table(self.to_open, self.names[0], None, None)
        self.binding = Binding(session, self.profile, door, lambda: self.now or next(ticks))
        self.effects = []
        self.binding.start(lambda: self.effects.extend(self.binding.take_effects()))
        return session

    @property
    def display(self):
        return self.binding.display()

    @property
    def said(self):
        """The alert, the prompt, the feedback and the note, as one text."""
        shown = self.display
        lines = shown.alert, shown.prompt, shown.feedback, shown.note
        return "\n".join(map(text_of, lines)).replace("\u00a0", " ")

    @property
    def logged(self):
        return [text_of(entry.line).replace("\u00a0", "") for entry in self.display.log]

    @property
    def offered(self):
        return [action.id for action in self.display.actions if action.enabled]

    async def send(self, *intents):
        for intent in intents:
            self.binding.send(intent)
            await self.settle()

    async def press(self, *keys):
        await self.send(*map(Press, keys))

    async def do(self, *actions):
        await self.send(*(Do(ActionId(each)) for each in actions))

    async def answer(self, option, value=""):
        await self.send(Answer(self.display.question.id, option, value))

    @asynccontextmanager
    async def running(self, dealt=True):
        await (self.deal() if dealt else self.gather())
        try:
            yield self
        finally:
            self.binding.stop()
            await self.send_guests_home()
            await self.session.end()


def seated(hand, others=("Y1 Y2 Y4", "G1 G2 G4"), **more):
    """`async with seated("R1 B2") as table`: three players, and a red 3 on the discards."""
    return Seated([hand, *others], **{"draw": PILE} | more).running()
