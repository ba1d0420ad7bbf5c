"""Every screen of the page at its fullest, as the messages that draw it in each language.

They come from real tables and controllers, and are recorded once, so that one page can show all.
"""

from contextlib import asynccontextmanager
from random import Random
from typing import NamedTuple

from tools.harness.club_scene import as_club, give_a_past
from tools.harness.hall import ClubRoom
from tools.harness.reviewed import careless_match
from tools.harness.running import until
from tools.harness.scenes import next_round, play_round
from tools.harness.seated import PILE, Seated
from tools.harness.tournament_scene import tournament_scenes
from tools.harness.visitors import Onlooker, Visitor, hall_of
from tools.harness.web import BarePage
from uno_protocol.decks import DECKS
from uno_protocol.requests import PickDare, React, Say, SetLastRound, Start, ToLobby
from uno_tui.controller.bot_offer import WAIT_S
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Moment
from uno_tui.controller.intents import ChooseTable, Do, Seek, TapCard
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Door
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.languages import LANGUAGES
from uno_tui.storage.settings import Settings
from uno_tui.text.language import Locale, using
from uno_tui.text.web import ending
from uno_tui.web.messages import End, Frame, Frames, encode

LONG_NAMES = [
    "Marie-Antoinette", "Wolfgang Amadeus", "Шахерезада Степ", "欧阳长长的名字", "Bartholomew Jr",
    "Fumiko", "Gus", "Hélène", "Игорь", "Maximiliano José",
]  # fmt: skip
LONG_LINE = "and then she played the wild draw four on me again, can you believe it " * 2
LINK = "http://192.168.178.123:8661/#"
DOOR = Door("web", LINK + "o" * 43, LINK + "t" * 16)

IN_PLAY = (".pile", ".discards", ".seat", ".prompt", ".top button", ".bottom button")
ON_MY_TURN = (*IN_PLAY, ".held[data-fits]")
AFTER_A_ROUND = (".result h2", ".ranking tbody tr:nth-child(-n+4)", ".bottom button")
IN_A_DIALOG = (".question header",)


class Screen(NamedTuple):
    name: str
    language: str
    message: str
    in_view: tuple[str, ...]
    """What must be seen whole with no scrolling."""
    opened_by: str = ""
    """A button of the page's own, to be tapped first."""


class Recorder:
    def __init__(self):
        self.screens = []

    def take(self, name, binding, *in_view, opened_by="", after=None, effects=()):
        """`after` is an intent whose answer is to be seen, and so is sent in each language."""
        for language in LANGUAGES:
            binding.profile.change(language=language)
            if after:
                binding.send(after)
            message = (
                encode(Frames().next(binding.display(), [*effects], language)).decode().rstrip()
            )
            self.screens.append(Screen(name, language, message, in_view, opened_by))

    async def take_dialog(self, name, table, action, *answers, in_view=()):
        await table.send(Do(action))
        await until(lambda: not table.display.awaits_answer)
        for answer in answers:
            table.now += 1
            await table.answer(answer)
            await until(lambda: not table.display.awaits_answer)
        self.take(name, table.binding, *IN_A_DIALOG, *in_view)
        while question := table.display.question:
            table.now += 1
            await table.send(Back(question.id))
        table.now += 1


@asynccontextmanager
async def table_of(hands=None, dealt=True, **more):
    options = {"names": LONG_NAMES, "medium": Medium.PAGE, "door": DOOR} | more
    async with Seated(hands, **options).running(dealt) as table:
        table.now = 1000
        yield table


async def screens_at_the_door(link):
    screens = []
    for language in LANGUAGES:
        page = await BarePage.open(link, preferences={"language": language})
        await page.until(lambda page=page: page.display.get("question"))
        in_view = (".question input", ".question button")
        message = encode(Frame(language, page.display, (), True, [])).decode()
        screens.append(Screen("name", language, message, in_view))
        await page.socket.close()
        with using(Locale(language)):
            for code in ("wrong_link", "wrong_origin", "table_closed", "removed", "replaced"):
                message = encode(End(ending(code), "if_asked", LONG_LINE[:60])).decode()
                in_view = (".sentence", ".entrance button")
                screens.append(Screen(f"ending {code}", language, message, in_view))
    return screens


async def lobbies(record):
    rules = {"jump_in": True, "seven_zero": True}
    async with table_of(dealt=False, seats=5, preset="no-mercy", set=rules) as table:
        guest = table.controller_for(table.guests[1])
        await table.ask(1, React("applauds"))
        await table.ask(2, Say(LONG_LINE))
        record.take("owner's lobby", table.binding, ".bottom button", ".prompt", ".bubble")
        record.take("guest's lobby", guest, ".bottom button", ".prompt")
        guest.stop()
        record.take("chat", table.binding, "#chat", ".reactions button", opened_by=".last-said")
        react = '.top [data-key="react"]'
        record.take("reactions", table.binding, ".reactions button", opened_by=react)
        await record.take_dialog("bots", table, ActionId.ADD_BOT)
        await record.take_dialog("players", table, ActionId.PEOPLE)
        await record.take_dialog("rules", table, ActionId.RULES)
        await record.take_dialog("editor", table, ActionId.RULES, "edit", in_view=["footer button"])
        await record.take_dialog("settings", table, ActionId.MENU, "settings")


async def classic_rounds(record):
    others = ["R5 Y1 Y3 B7 B8", "G5 B1 G9", "W+4 R8"]
    rules = {"teams": True, "many_numbers": True, "stacking": "any"}
    case = {"draw": PILE, "turn": 3, "scores": [488, 310, 488, 310], "set": rules}
    async with table_of(["W+4 G2", *others], **case) as table:
        await table.move("3 play W+4 B")
        table.now += 1
        record.take("five buttons", table.binding, *ON_MY_TURN)
        record.take("refusal", table.binding, *ON_MY_TURN, ".note", after=TapCard(0))
        await table.send(TapCard(1))
        record.take(
            "colour wheel", table.binding, ".inline-choice button", ".status button", ".held"
        )
    async with table_of(["R7 B7 G7 Y7 B1 B2 W", *others], **case | {"turn": 0}) as table:
        for seat in range(4):
            table.now += 5
            await table.ask(seat, Say(LONG_LINE))
            record.take(f"bubble at seat {seat}", table.binding, *ON_MY_TURN, ".bubble")
        table.now += 5
        await table.send(TapCard(table.view.hand.index("R7")))
        await table.ask(0, SetLastRound(True))
        record.take("picking", table.binding, *ON_MY_TURN, ".status button")
        await record.take_dialog("menu", table, ActionId.MENU)
        await record.take_dialog("help", table, ActionId.HELP)
        await record.take_dialog("timing", table, ActionId.MENU, "timing")
    async with table_of(["R7", *others], **case) as table:
        swap = Moment("swap", 1, f"{LONG_NAMES[1]} и {LONG_NAMES[2]} меняются картами")
        record.take("next, on one card", table.binding, *IN_PLAY, ".banner", effects=[swap])
    async with table_of(["R7 B7 B1", *others], **case | {"turn": 1}, turn_s=120) as table:
        table.now += 1000
        record.take("an idle player", table.binding, *IN_PLAY, ".status button")


async def large_hands(record):
    deck = [card for card in DECKS["classic"].cards["light"] if card.colour]
    misfits = [card for card in deck if card.colour != "R" and card.face != "3"]
    others = ["R5 R1 R2", "R6 R7", "R8 R9 RS"]
    async with table_of([" ".join(misfits[::2][:28]), *others], draw=f"W {PILE}") as table:
        await table.move("0 draw")
        record.take("29 cards", table.binding, *ON_MY_TURN)
    Random(3).shuffle(deck)
    hands = [" ".join([*misfits[:43], "R3", "W"]), *(" ".join(deck[n::30]) for n in range(9))]
    async with table_of(hands, draw=PILE, scores=[47 * seat for seat in range(10)]) as table:
        record.take("45 cards at a table of ten", table.binding, *ON_MY_TURN)


async def flip_rounds(record):
    for seats in (2, 4, 6, 10):
        async with table_of(preset="flip", seats=seats, set={"hand_size": 9}) as table:
            record.take(f"Flip for {seats}", table.binding, *IN_PLAY)
    async with table_of(preset="flip", seats=4, set={"hand_size": 10, "teams": True}) as table:
        record.take("Flip in teams", table.binding, *IN_PLAY)
        await record.take_dialog("backs", table, ActionId.BACKS)


async def results(record):
    async with table_of(seats=4, set={"target": 200, "forfeit": True}) as table:
        await play_round(table)
        await table.ask(0, SetLastRound(True))
        record.take("scores", table.binding, *AFTER_A_ROUND, ".note")
        await next_round(table)
        await play_round(table)
        await table.ask(table.view.result.winners[0], PickDare(LONG_LINE[:90].strip()))
        await until(lambda: ActionId.COPY_RESULT in table.offered)
        copy = '[data-key="copy_result"]'
        record.take("result with a dare", table.binding, *AFTER_A_ROUND, ".remarks p", copy)
        await table.ask(0, ToLobby())
        record.take("lobby after a match", table.binding, ".bottom button", copy)
    async with table_of(seats=3, set={"scoring": "none"}) as table:
        await play_round(table)
        record.take("result", table.binding, *AFTER_A_ROUND, copy)
    async with table_of(["R1", "", "G1 G2"], preset="no-mercy", knocked_out=[1]) as table:
        await table.move("0 play R1")
        record.take("knocked out", table.binding, *AFTER_A_ROUND)


async def replays(record):
    controls = (".top button", ".timeline", ".transport button")
    in_view = (".pile", ".discards", ".seat", ".open-hands li:first-child", *controls)
    async with table_of(seats=4, set={"target": 200}) as table:
        await play_round(table)
        await table.ask(0, SetLastRound(True))
        await next_round(table)
        await play_round(table)
        await table.send(Do(ActionId.REPLAY), Seek(12))
        record.take("replay", table.binding, *in_view, ".moved", '[data-key="rounds"]')
        await record.take_dialog("moments", table, ActionId.MOMENTS)
        await table.send(Do(ActionId.NEXT_SEAT))
        record.take("replay from a seat", table.binding, *in_view, ".prompt")
        await table.send(Seek(table.display.replay.steps))
        record.take("result in a replay", table.binding, ".result h2", *controls)
        table.binding.review(careless_match())
        record.take("review under way", table.binding, *IN_A_DIALOG, ".progress")
        await table.send(Seek(0))  # Any intent sets the work going.
        await until(lambda: table.display.question.balance)
        record.take("review", table.binding, *IN_A_DIALOG)
        question = table.display.question
        await table.send(Answer(question.id, question.options[-2].id))
        record.take("mistake", table.binding, *in_view, ".prompt", ".note", ".bottom button")
    for preset, seats in (("classic", 10), ("flip", 4)):
        async with table_of(preset=preset, seats=seats, set={"scoring": "none"}) as table:
            await play_round(table)
            await table.send(Do(ActionId.REPLAY), Seek(12))
            record.take(f"replay of {preset} for {seats}", table.binding, *in_view)


async def clubs(record):
    table = Seated(seats=4, names=LONG_NAMES, medium=Medium.PAGE, door=DOOR, set={"target": 1})
    async with as_club(table, "The Thursday Night Card Society").running(dealt=False):
        table.now = 1000
        give_a_past(table)
        await table.ask(0, Start())
        await until(lambda: table.display.board)
        await play_round(table)
        await until(lambda: table.display.note)
        record.take("result at a club", table.binding, *AFTER_A_ROUND, ".note")
        await table.ask(0, ToLobby())
        record.take("club's lobby", table.binding, ".bottom button", ".note")
        await record.take_dialog("club", table, ActionId.CLUB)
        await record.take_dialog("standings", table, ActionId.CLUB, "standings")
        await record.take_dialog("rating", table, ActionId.CLUB, "own", in_view=[".course svg"])
        await record.take_dialog("matches", table, ActionId.CLUB, "matches")
        await record.take_dialog("members", table, ActionId.CLUB, "members")
        await record.take_dialog("member", table, ActionId.CLUB, "members", "2")
        await record.take_dialog("joining", table, ActionId.CLUB, "members", "2", "join", "3")


async def halls(record):
    in_view = (".top button", ".prompt", ".bottom button", ".tables > :first-child")
    for tables, most_seats in ((0, 0), (2, 0), (4, 6), (100, 10)):
        hall = hall_of(tables, [name[:13].strip() for name in LONG_NAMES], most_seats)
        onlooker = Onlooker(hall, Profile(Settings(), Medium.PAGE))
        record.take(f"hall with {tables} tables", onlooker, *in_view)
    for name, intent in (("table", ChooseTable(1003)), ("people", Do(ActionId.PEOPLE))):
        onlooker.send(intent)
        record.take(f"{name} from the hall", onlooker, *IN_A_DIALOG)
        onlooker.send(Back(onlooker.display().question.id))
    room, *_players = ClubRoom.playing()
    visitor = Visitor(room.join(LONG_NAMES[0]), Medium.PAGE)
    visitor.do(ActionId.PLAY_NOW)
    visitor.look(after_s=WAIT_S)
    record.take("bots on offer", visitor, ".bottom button", ".prompt", '[data-key="play_bots"]')


async def tournaments(record):
    in_hall = (".top button", ".prompt", ".bottom button", ".hall-banner")
    for name, visitor in tournament_scenes(LONG_NAMES, Medium.PAGE):
        in_view = IN_A_DIALOG if visitor.display().question else in_hall
        record.take(f"tournament's {name}", visitor, *in_view)
        visitor.profile.change(language="en")


async def screens_at_a_table():
    record = Recorder()
    for scenes in (
        lobbies,
        classic_rounds,
        large_hands,
        flip_rounds,
        results,
        replays,
        halls,
        tournaments,
        clubs,
    ):
        await scenes(record)
    return record.screens
