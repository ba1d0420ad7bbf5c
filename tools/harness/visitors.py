"""Controllers in a club: for a member of a club in memory, and before a hall that stands still."""

from itertools import cycle, islice
from random import Random

from msgspec.structs import replace

from tools.harness.stage import new_app
from uno_protocol.club_queries import ClubQuery, ClubStanding, Overview, OverviewQuery, ShownRating
from uno_protocol.hall import (
    HALL,
    PEOPLE_A_PAGE,
    TABLES_A_PAGE,
    HallView,
    ListedSeat,
    Listing,
    Present,
)
from uno_protocol.rules import PRESETS
from uno_protocol.table import Entry, Said, under_way
from uno_tui.client.audits import RoundRevealed
from uno_tui.client.client import NewEntry
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do, Press
from uno_tui.controller.live import LiveController
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.dialogs.answers import Answer
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of
from uno_tui.ui.screens.table import TableScreen

NAMES = [
    "Di", "Chloé", "Boris", "Ana", "Emil", "Fumiko", "Gus", "Hélène", "Игорь", "Jo", "Kwame",
    "Lena", "Mateo", "Noor", "Olu", "Priya", "小明", "Rosa", "Sven", "Tariq", "Uma", "Vera", "Wim",
]  # fmt: skip


class Visitor(LiveController):
    """A member of a `ClubRoom` with a controller, which is on the room's clock."""

    def __init__(self, member, medium=Medium.TERMINAL):
        profile = Profile(Settings(member.client.identity.name, "en"), medium)
        super().__init__(profile, lambda: member.room.now)
        self.member, self.room, self._heard = member, member.room, 0
        self.look()

    def look(self, after_s=0):
        """The display, once all that is under way has arrived."""
        self.room.wait(after_s)
        for _ in range(2):
            self.room.settle()
            news, self._heard = self.member.news[self._heard :], len(self.member.news)
            self._update([each for each in news if not isinstance(each, RoundRevealed)])
        return self.display()

    def act(self, *intents):
        """Each after a second's thought."""
        for intent in intents:
            self.look(after_s=1)
            self.send(intent)
        return self.look()

    def press(self, *keys):
        return self.act(*map(Press, keys))

    def do(self, action):
        return self.act(Do(ActionId(action)))

    def answer(self, option):
        return self.act(Answer(self.look().question.id, option))

    @property
    def said(self):
        shown = self.look()
        return "\n".join(map(text_of, (shown.alert, shown.prompt, shown.feedback, shown.note)))

    def _situation(self, now):
        client = self.member.client
        return Situation(
            table=client.table,
            hall=client.hall,
            stay=client.stays,
            is_moving=client.is_moving,
            farewell=client.farewell,
            pending=tuple(client.requests),
            awaits_club=bool(client.downloads.queries),
            in_match=bool(client.table) and under_way(client.table.stage),
            club=client.club.name,
        )

    def _pass_requests_on(self):
        client = self.member.client
        for request in self._controller.take_requests():
            if isinstance(request, GoTo):
                client.go_to(request.table, self.room.now, request.watch)
            elif isinstance(request, ClubQuery):
                client.downloads.ask(request)
            else:
                client.ask(request)


def hall_of(count, names=NAMES, most_seats=5):
    """The first page of a hall with so many tables, as an operator sees it."""
    dice, listings = Random(count), []
    coming = (f"{name} {n}" if n > 1 else name for n in range(1, 999) for name in names)
    people = [Present(0, name, HALL, not id) for id, name in enumerate(islice(coming, 3))]
    presets = cycle(["classic", "flip", "party", "french-lowest", "no-mercy"])
    for number, preset in zip(range(1, count + 1), presets, strict=False):
        has_room = number % 25 == 2
        size = 2 if has_room else most_seats if number % 3 == 0 else dice.randint(3, 4)
        seats = [ListedSeat(next(coming), "person", dice.randrange(350)) for _ in range(size)]
        people += (Present(0, each.name, number, False) for each in seats)
        listing = Listing(
            1000 + number,
            number,
            preset,
            "lobby" if has_room else "over" if number % 7 == 0 else "play",
            tuple(seats),
            rules=replace(PRESETS[preset], jump_in=True) if number % 4 == 0 else None,
            round=dice.randint(1, 6),
            watchers=dice.choice([0, 0, 2]),
            has_room=has_room,
        )
        listings.append(listing)
    listings.sort(key=lambda each: not each.has_room)
    people = [replace(each, member=id) for id, each in enumerate(people)]
    pages = tuple(listings[:TABLES_A_PAGE]), count, tuple(people[:PEOPLE_A_PAGE]), len(people)
    return HallView(people[0], "classic", PRESETS["classic"], *pages)


def news_in(hall):
    """Some chat, and the club's standings."""
    names = [each.name for each in hall.people]
    lines = "anyone for Flip after this one?", "give me two minutes"
    talk = [Entry(n, Said(names[n], line)) for n, line in enumerate(lines, 1)]
    standings = tuple(
        ClubStanding(n, name, ShownRating(1700 - 37 * n, n == 7), 20, 9 - n, name == hall.you.name)
        for n, name in enumerate(names[:7][::-1], 1)
    )
    overview = Overview(standings, (), (), (), is_operator=True)
    return [*(NewEntry(each, ()) for each in talk), ClubAnswered(OverviewQuery(), overview)]


class Onlooker(LiveController):
    """A controller in a hall that only the test changes. What it asks for is kept in `asked`."""

    def __init__(self, hall, profile, **clock):
        super().__init__(profile, **clock)
        self.hall, self.asked = hall, []
        self._update(news_in(hall))

    def show(self, hall):
        self.hall = hall
        self._update(())

    def _situation(self, now):
        return Situation(hall=self.hall, club="Lunch")

    def _pass_requests_on(self):
        requests = self._controller.take_requests()
        self.asked += [each for each in requests if not isinstance(each, ClubQuery)]


def app_in(hall, **looks):
    """The app, and what takes it into that hall once it runs."""
    app = new_app(**looks)

    async def enter(pilot):
        onlooker = Onlooker(hall, app.profile, clock=app.clock)
        await app.push_screen(TableScreen(app, onlooker))
        await pilot.pause()
        return onlooker

    return app, enter
