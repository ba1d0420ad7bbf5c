"""Lines that people type at a table, and every screen at which they may type them."""

from typing import NamedTuple

from tools.harness.running import ON_LOOPBACK
from tools.harness.seated import PILE
from uno_protocol.requests import HandToBot
from uno_protocol.table import Said

WORDS = {
    "en": "gg|good evening|wait for me|all here?|damn|thanks|me too|lol|k|u|y|a|x|d|c|q|w|b|?|+|:)|"
    "1 sec|2 more|10 points|4?|come on|uh oh|well done|ok|no|Keep going",
    "es": "y|a|o|e|q|dale|buenas|¿qué?|¡uno más!|1 momento|ya voy|k tal|cuál|jaja|vale|gracias",
    "fr": "à|a|y|c|é|ça va|bravo Sam|d'accord|coucou|2 secondes|(pardon)|mdr|quoi ?|à toi|-_-",
    "pt": "é|e|o|a|q|vc|kkk|de novo|calma|boa noite|3 cartas|ué|cadê?|tá bom|rsrs|obrigado",
    "ru": "в|с|к|и|а|у|я|о|да|всем привет|ладно|где ты|сейчас|1 минуту|чего|ходи|ещё|)))|ъ",
    "zh": "好|哈哈|等一下|你好|该你了|666|233|1分钟|2 张|我来了|谢谢|？|。。。|１|快点|牛",
}
WORDS = {language: words.split("|") for language, words in WORDS.items()}


def random_line(dice, language):
    """Some words, of which any may be a number. A digit alone is a key."""
    words = dice.choices([*WORDS[language], *"0123456789"], k=dice.randint(2, 5))
    line = ("" if language == "zh" else " ").join(words)
    return dice.choice([line, line, line.capitalize(), line.upper()])


def said_at(table):
    return [each.what.text for each in table.table.saved.log if isinstance(each.what, Said)]


class Screen(NamedTuple):
    """A position, the moves made from it, whose screen it is, and the keys pressed there."""

    hands: tuple = ()
    moves: tuple = ()
    keys: str = ""
    seat: int = 0
    table: dict = {}  # noqa: RUF012
    has_stand_in: bool = False

    def at(self, kind):
        """A staged table of this kind, what leads to the screen once it runs, and the rest."""
        usual = {"draw": PILE} if self.hands else {"seats": 3, "network": ON_LOOPBACK}
        table = kind([*self.hands] or None, **usual | self.table)

        async def prepare():
            await table.move(*self.moves)
            if self.has_stand_in:
                await table.ask(0, HandToBot(table.table.saved.seats[0].id))
            if self.seat == len(table.guests):
                await table.join("Zoé", watch=True)
                await table.settle()

        return table, prepare, self.seat, self.keys.split()


_OTHERS = "R5 Y1 Y2", "G1 G2 G4"
SCREENS = {
    "owner's lobby": Screen(),
    "guest's lobby": Screen(seat=1),
    "on a button": Screen(keys="tab tab"),
    "rules": Screen(keys="tab tab tab enter"),
    "in turn": Screen(("R1 R2 G3 W", *_OTHERS)),
    "nothing fits": Screen(("B1 B2", *_OTHERS)),
    "call due": Screen(("R1 R2", *_OTHERS)),
    "call late": Screen(("R1 B2", *_OTHERS), ("0 play R1",)),
    "catch": Screen(("R1 B2 B3", "G1 G2", "R5 Y1"), ("2 play R5",), table={"turn": 2}),
    "out of turn": Screen(("R1 B2 B3", *_OTHERS), table={"turn": 1}),
    "jump in": Screen(("R3 B2 B3", *_OTHERS), table={"turn": 1, "preset": "party"}),
    "picking": Screen(("R5 G5 B5 B1", *_OTHERS), keys="up", table={"preset": "party"}),
    "drawn card": Screen(("B1 B2", *_OTHERS), ("0 draw",), table={"draw": "R8 " + PILE}),
    "owed": Screen(("B1 B2", "G1 G2", "W+4 R9 G2"), ("2 play W+4 G",), table={"turn": 2}),
    "colour": Screen(("B1 B2 W", *_OTHERS), keys="enter"),
    "opening wild": Screen(("B1 B2", *_OTHERS), table={"discard": None, "draw": "W " + PILE}),
    "swap": Screen(("R7 B1 B2", *_OTHERS), keys="enter", table={"preset": "party"}),
    "menu": Screen(("R1 B2 B3", *_OTHERS), keys="escape"),
    "help": Screen(("R1 B2 B3", *_OTHERS), keys="f1"),
    "stand-in": Screen(("R1 B2 B3", *_OTHERS), table={"turn": 1}, has_stand_in=True),
    "spectator": Screen(("R1 B2 B3", *_OTHERS), seat=3),
    "scores": Screen(("R1", *_OTHERS), ("0 play R1",)),
    "dare": Screen(("R1", "G1 G2"), ("0 play R1",), "enter", table={"preset": "russian"}),
    "result": Screen(("R1", *_OTHERS), ("0 play R1",), table={"set": {"scoring": "none"}}),
}
