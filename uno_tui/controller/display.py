"""The value that a front end draws: plain data, in the player's language, encodable as JSON.

A `Line` is a list of (text, role) pairs, and a role is the name of a style. Any text may come
from another player, so none may be read as markup. Nor is anything to be learnt from a text or
a role: whatever a front end decides by is a field of its own.
"""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from uno_protocol.decks import Side
from uno_tui.dialogs.questions import Option, Question, Standings
from uno_tui.text.lines import Line, Paragraph
from uno_tui.text.qr import QrCode


class ActionId(StrEnum):
    PLAY_NOW = auto()
    OPEN_TABLE = auto()
    MORE_TABLES = auto()
    TO_TABLES = auto()
    TABLE = auto()
    TO_HALL = auto()
    TOURNAMENT = auto()
    NEXT_STEP = auto()
    PLAY_BOTS = auto()
    START = auto()
    ADD_BOT = auto()
    PEOPLE = auto()
    CLUB = auto()
    SEATS = auto()
    RULES = auto()
    LENGTH = auto()
    COPY_INVITE = auto()
    COPY_SSH = auto()
    COPY_LINK = auto()
    SHOW_QR = auto()
    COPY_WAY_BACK = auto()
    ELSEWHERE = auto()
    ANYWHERE = auto()
    WANT_SEAT = auto()
    ASK_FOR_SEAT = auto()
    CURSOR = auto()
    NEXT_FIT = auto()
    PLAY = auto()
    PICK = auto()
    DRAW = auto()
    KEEP = auto()
    CHALLENGE = auto()
    UNO = auto()
    CATCH = auto()
    BACKS = auto()
    HINT = auto()
    CANCEL = auto()
    CONFIRM = auto()
    HAND_TO_BOT = auto()
    TAKE_OVER = auto()
    HOST_HERE = auto()
    DARE = auto()
    READY = auto()
    TO_LOBBY = auto()
    NUDGE = auto()
    SCORES = auto()
    COPY_RESULT = auto()
    REPLAY = auto()
    REVIEW = auto()
    STEP_BACK = auto()
    STEP_ON = auto()
    RUN = auto()
    ROUNDS = auto()
    MOMENTS = auto()
    NEXT_SEAT = auto()
    REACT = auto()
    TALK = auto()
    LOG = auto()
    MENU = auto()
    HELP = auto()
    LEAVE = auto()


ActionGroup = Literal["main", "cursor", "general"]
"""`cursor` actions matter only with a keyboard. `general` ones are there at every stage."""


class Action(Struct, frozen=True):
    """A button, or a hint at a key. A `Do` intent does it."""

    id: ActionId
    label: str
    key: str
    """The key that does it, if it has one, as the player would name it."""
    urgent: bool = False
    group: ActionGroup = "main"
    copies: str = ""
    """The text of its `Copy` effect, for a browser that lets a page copy only inside a click."""
    enabled: bool = True
    """If not, it cannot be done now, and is there so that the other buttons keep their places."""
    focused: bool = False
    """The cursor is on it, so Enter does it."""


class CardFace(Struct, frozen=True):
    code: str
    """The same in every language: "R+2"."""
    colour: str
    """The code of its colour, and "W" for a wild."""
    sign: str
    initial: str
    """What its label has besides the sign."""
    label: str
    name: str


class HandCard(Struct, frozen=True):
    face: CardFace
    fits: bool = False
    why_not: str = ""
    faded: bool = False
    """It is no part of the decision at hand. Out of turn, no card is faded."""
    picked: int = 0
    """Its place, from 1, among the cards picked to go down together."""
    key: str = ""
    """The digit that brings the cursor to it, if it fits."""
    lifted: bool = False
    """A first tap or a hint has singled it out, and a tap plays it."""


class Piles(Struct, frozen=True):
    top: CardFace
    colour: str | None
    """The colour in force, unless one has yet to be named."""
    colour_name: str
    colour_initial: str
    direction: int
    direction_name: str
    draw_label: str
    owed: int
    owed_label: str
    """Empty unless there is a debt. That of a Wild Draw Colour has a label, and an `owed` of 0."""
    under: tuple[CardFace, ...] = ()
    """Up to three of the discards below the top one, oldest first."""
    draw_back: CardFace | None = None
    """With a two-sided deck, what lies face up on the draw pile."""


class SeatRow(Struct, frozen=True):
    name: str
    is_you: bool
    in_turn: bool
    is_next: bool
    cards: int
    cards_label: str
    score: int | None
    """None if the rules keep no score."""
    score_label: str
    tag: str
    """Who this is to the player: "you", "partner" or a team."""
    status: str
    """Such as "UNO!" or "away"."""
    status_role: str
    holds_up: bool = False
    """It is their turn, and they are away with no bot playing for them."""
    says: str = ""
    """Chat, a reaction or a remark, for the moment in which it is shown at this seat."""
    backs: tuple[CardFace, ...] = ()
    """With a two-sided deck, the idle faces of another player's hand."""


class Board(Struct, frozen=True):
    """A round in play. Seats are in the table's order, by which effects name them."""

    seats: tuple[SeatRow, ...]
    piles: Piles
    hand: tuple[HandCard, ...]
    cursor: int | None = None
    uno_armed: bool = False
    side: Side = "light"
    side_name: str = ""
    """Empty unless the deck has two sides."""


class ScoreRow(Struct, frozen=True):
    place: int
    name: str
    role: str
    ready: bool
    hand: tuple[CardFace, ...]
    status: str
    """What stands in the place of an empty hand."""
    figures: tuple[str, ...]
    status_role: str = "good"
    wins_match: bool = False


class Remark(Struct, frozen=True):
    line: Line
    is_aside: bool = True
    """It can wait until after the scores, unlike a dare or a doubt about the deal."""


class ScoreSheet(Struct, frozen=True):
    """How a round ended, best first."""

    headline: Line
    columns: tuple[str, ...]
    """The titles of each row's figures."""
    rows: tuple[ScoreRow, ...]
    winner: str = ""
    """Who has won the match, or else the round."""
    ends_match: bool = False
    moment: str = ""
    """The moment of the match in a sentence, once it is over."""
    remarks: tuple[Remark, ...] = ()
    """The check of the deal, and the dare."""
    awaits_check: bool = False
    """The first remark only holds the place of the check's result."""
    history: dict[str, list[int]] = {}
    """Each player's score after each round, from the second round on."""


class Invitation(Struct, frozen=True):
    """A command or a link that leads to this table."""

    action: ActionId
    """The action that copies it."""
    caption: str
    text: str
    footnote: str = ""
    qr: QrCode = ()
    reach: Line = []
    """From where it can be used."""


class PersonRow(Struct, frozen=True):
    number: int | None
    """The seat from 1, or None for a spectator. In the hall, the number of their table if any."""
    name: str
    role: str
    notes: str
    says: str = ""
    """A reaction, for the moment in which it is shown beside this person."""


class Lobby(Struct, frozen=True):
    invitations: tuple[Invitation, ...]
    notices: tuple[Line, ...]
    """What stands in the way of newcomers, and what to know of the host."""
    people: tuple[PersonRow, ...]
    rules: tuple[Paragraph, ...]
    is_hosted_here: bool = False
    awaits_start: bool = False
    """The match could begin, and it is for this player to start it."""


class ListedPlayer(Struct, frozen=True):
    name: str
    score: int | None
    is_bot: bool


class ListedTable(Struct, frozen=True, kw_only=True):
    """A table as it is seen from the hall. A `ChooseTable` intent asks what to do there."""

    id: int
    number: int
    name: str
    state: Literal["open", "playing", "idle"]
    """An `open` one has a seat for a newcomer."""
    rules: str
    progress: str
    watchers: int
    watchers_label: str
    """Empty if there are none."""
    players: tuple[ListedPlayer, ...]
    focused: bool = False


HeatState = Literal["done", "now", "ahead"]


class Hall(Struct, frozen=True, kw_only=True):
    """One page of a club's tables, and the first of the people who are here."""

    banner: tuple[Line, ...] = ()
    """What concerns the whole club. It stands above the tables."""
    heats: tuple[HeatState, ...] = ()
    """Those of a tournament that is on, ending with its final. The banner says as much in words."""
    more_standings: ActionId = ActionId.CLUB
    """What leads to the whole of the standings that are shown."""
    tables: tuple[ListedTable, ...]
    tables_title: str
    page: int = 0
    no_tables: str = ""
    """What is said in their place if there are none."""
    people: tuple[PersonRow, ...]
    people_title: str
    unlisted: int = 0
    """How many more are here."""


class LogEntry(Struct, frozen=True):
    id: int
    """Ids only grow. An entry never changes, except with the language."""
    kind: Literal["move", "chat", "notice"]
    line: Line
    cards: tuple[str, ...] = ()
    """The codes of the cards that it names."""
    is_aside: bool = False
    """It is of no use to one who comes later."""


class Replay(Struct, frozen=True):
    """Where a replay stands. The display's board or scores are then those of this position."""

    round: int
    step: int
    steps: int
    seat: int | None
    """From where it is seen. None shows all hands."""
    moments: tuple[int, ...]
    """The steps of this round's big moments."""
    is_running: bool
    hands: tuple[tuple[CardFace, ...], ...]
    """Each seat's, while they lie open."""
    log: tuple[LogEntry, ...]
    """The last moves before this position. The display's own log stays that of the table."""


class Countdown(Struct, frozen=True):
    seconds: int
    label: str
    urgent: bool


class MoveChoice(Struct, frozen=True):
    """A whole legal move, to make with a `ChooseMove` intent."""

    id: str
    """The move in the notation of replays: "play W G uno", "draw"."""
    label: str
    parts: tuple[str, ...]
    """The clauses of its label. The first of a play names its cards."""
    cards: tuple[CardFace, ...] = ()
    colour: str | None = None


class Preferences(Struct, frozen=True):
    language: str
    theme: str
    ascii: bool
    animations: bool
    bell: bool
    remarks: bool = True
    name: str = ""
    notify: bool = True
    sort: str = "colour"
    confirm: bool = False


Halt = Literal["ended", "outage", "pause", "stand_in", "deserted", "dealing"]
"""Why the game stands still for a player. `deserted` is a match of which no player is here."""


class Display(Struct, frozen=True, kw_only=True):
    """All that a player sees. At most one of `hall`, `lobby`, `board` and `scores` is set."""

    stage: Literal["connecting", "hall", "lobby", "play", "scores", "over"] = "connecting"
    stay: int = 0
    """It goes up when the player comes to another place in a club, which has a log of its own."""
    title: str = ""
    title_parts: tuple[str, ...] = ()
    """What the title is made of, for a front end that says only what is new in it."""
    club: str = ""
    """The name of the club, where the title begins with it."""
    is_last_round: bool = False
    """The owner has made this round, or the next, the last. The title says which."""
    is_local: bool = False
    """Nobody else can reach this table."""
    connection: str = ""
    """Whether the player is online, unless the table is local."""
    needs_player: bool = False
    awaits_answer: bool = False
    """The host has yet to answer something that the player asked."""
    halt: Halt | None = None
    window_title: str = "UNO"
    prompt: Line = []
    note: Line = []
    alert: Line = []
    """The `halt` in words. It takes the prompt's place."""
    feedback: Line = []
    """The answer to the last intent, such as a refusal. It takes the note's place."""
    countdown: Countdown | None = None
    hall: Hall | None = None
    lobby: Lobby | None = None
    board: Board | None = None
    scores: ScoreSheet | None = None
    replay: Replay | None = None
    standings: tuple[Standings, ...] = ()
    chat_is_held_up: bool = False
    """Lines of the player's came too fast for the host, and will be sent when it takes them."""
    reactions: tuple[Option, ...] = ()
    """For `React` intents. The label is a sign, and the hint its name."""
    log: tuple[LogEntry, ...] = ()
    actions: tuple[Action, ...] = ()
    moves: tuple[MoveChoice, ...] = ()
    """Every legal move, plays first. There can be hundreds, so only `Medium.LINES` gets them."""
    question: Question | None = None
    preferences: Preferences | None = None

    @property
    def is_ascii(self) -> bool:
        return self.preferences is not None and self.preferences.ascii
