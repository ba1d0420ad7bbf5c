"""The conversation at a table: tell what happens, and turn each line into an intent."""

from collections import deque
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from uno_protocol.text import plain
from uno_tui.controller.display import ActionId, Display, MoveChoice
from uno_tui.controller.effects import Bell, Copy, Leave, OpenChat
from uno_tui.controller.intents import Chat, ChooseMove, Do, Intent, Press
from uno_tui.controller.keys import latin
from uno_tui.controller.live import LiveController
from uno_tui.dialogs.answers import Back
from uno_tui.dialogs.questions import Question, modal
from uno_tui.plain import facts, hall, offers
from uno_tui.plain.asking import Asker, number_in, numbered, only_informs, out_of_range
from uno_tui.plain.console import Console
from uno_tui.plain.moves import branches, described_by, may_be_a_word, named_by, read_plays
from uno_tui.plain.narrator import Narrator
from uno_tui.text.language import _
from uno_tui.text.plain import (
    Word,
    aloud,
    help_lines,
    labelled,
    narrow,
    not_understood,
    read_word,
    squeezed,
)
from uno_tui.text.refusals import refusal

_LINES_AGAIN = 10
_IN_THE_HELP = (ActionId.TALK, ActionId.HELP, ActionId.LEAVE)


class Conversation:
    """One player's stay at a table. It waits for nothing: `sitting.py` decides when it runs."""

    def __init__(self, controller: LiveController, console: Console) -> None:
        self.display = Display()
        self.leave: Leave | None = None
        self.has_moved = False
        """Whether the last line asked anything of the table."""
        self._controller, self._console = controller, console
        self._narrator = Narrator()
        self._asker = Asker()
        self._recent: deque[str] = deque(maxlen=_LINES_AGAIN)
        self.narrowed: tuple[MoveChoice, ...] = ()
        """The moves that are left after a card was chosen, such as the colours of a Wild."""
        self._is_chatting = False
        self._is_interrupted = False
        """A question has come between the player and their turn, and has given other numbers."""
        self._keys_heard: dict[str, str] = {}
        """The labels of the actions on offer so far in rounds. Their keys say why not now."""

    def catch_up(self) -> None:
        """Say what is new, and carry out the controller's effects."""
        effects, before = self._controller.take_effects(), self.display
        self.display = display = self._controller.display()
        self.leave = self.leave or next((each for each in effects if isinstance(each, Leave)), None)
        if display.board and not display.replay:
            self._keys_heard |= {squeezed(each.label): each.key for each in offers.named(display)}
        if offers.turn_moves(display) != offers.turn_moves(before):
            self.narrowed = ()
        question = self._question
        # There is no clipboard, so the text is said, and not that it was copied.
        copied = [
            line for each in effects if isinstance(each, Copy) for line in each.text.splitlines()
        ]
        # Why a stay has ended is said by whoever takes the Problem that `Binding.close` raises.
        news = self._narrator.news(replace(display, alert=before.alert) if self.leave else display)
        if copied:
            news = [*(each for each in news if each != aloud(display.feedback)), *copied]
            question = question and replace(question, notice="")
        self._tell(news)
        if self.leave:
            return
        if any(isinstance(each, Bell) for each in effects):
            self._console.ring()
        if OpenChat() in effects:
            self._open_chat()
        self._console.say(self._asker.news(question))
        if question is None:
            self._is_interrupted |= display.needs_player and modal(before.question) is not None
        elif only_informs(question) and not display.awaits_answer:
            self._send(Back(question.id))
        elif display.board and display.needs_player and not before.needs_player:
            self._console.say([f"{_('Your turn.')} {labelled(0, _('back'))}"])

    def offer(self) -> None:
        """Say what the player can do now, unless they know. It comes last, after all the news."""
        if self._question is None:
            self._tell(self._narrator.offer(self.display, anew=self._is_interrupted))
            self._is_interrupted = False

    @property
    def _question(self) -> Question | None:
        """The question to ask. An inline one has its answers in the list of moves."""
        return modal(self.display.question)

    def _tell(self, lines: Iterable[str]) -> None:
        said = [line for line in lines if line.strip()]
        self._recent += said
        self._console.say(said)

    def _send(self, intent: Intent) -> None:
        self._controller.send(intent)
        self.catch_up()

    def hear(self, typed: str) -> None:
        """Act on a line, or say why not."""
        meaning: Intent | list[str]
        if self._is_chatting:
            self._is_chatting, meaning = False, Chat(typed)
        elif question := self._question:
            meaning = self._asker.read(question, typed)
        else:
            meaning = self._read(typed)
        self.has_moved = not isinstance(meaning, list | Chat) or bool(self.narrowed)
        if isinstance(meaning, list):
            self._console.say(meaning)
        elif isinstance(meaning, Press):
            self._press(meaning)
        else:
            self._send(meaning)

    def _press(self, key: Press) -> None:
        """Send a key, and say so if it was none: about that the controller is silent."""
        said_before = self._console.lines_said
        is_offered = any(action.key == f"/{key.key}" for action in self.display.actions)
        self._send(key)
        is_sent = self.display.awaits_answer
        if not (is_offered or is_sent or self.leave or self._console.lines_said > said_before):
            self.has_moved = False
            self._console.say([not_understood()])

    def _read(self, line: str) -> Intent | list[str]:
        """What a line means at the table: an intent, or else something to say in return.

        A command is the whole line and names what it does. Any other line is chat, as typed.
        """
        typed = narrow(line).strip()
        if not typed:
            return self._choices() if self.narrowed else self._narrator.offer(self.display, True)
        if typed.removesuffix(".").isdecimal():
            return self._read_number(typed)
        if len(typed) == 2 and typed[0] == "/":
            return self._read(typed[1]) if read_word(typed[1]) else Press(latin(typed[1]))
        first, *rest = line.split(maxsplit=1)
        if (word := read_word(first)) and (not rest or word is Word.SAY):
            return self._answer(word, "".join(rest))
        if self.display.hall and (meaning := hall.read(self.display.hall, typed)):
            return meaning
        choosing = self.narrowed or [
            move for move in offers.turn_moves(self.display) if move.colour and not move.cards
        ]
        if len(described := named_by(typed, choosing)) == 1:
            return ChooseMove(described[0].id)
        wanted = squeezed(typed)
        for action in offers.named(self.display):
            if wanted in (squeezed(action.label), action.id):
                return Do(action.id)
        for move in self.display.moves:
            if wanted == squeezed(move.label):
                return ChooseMove(move.id)
        if wanted in map(squeezed, (_("leave"), _("quit"), "leave", "quit")):
            return Do(ActionId.LEAVE)
        if self.display.board and wanted in self._keys_heard:
            return Press(self._keys_heard[wanted].removeprefix("/"))
        if not may_be_a_word(typed) and (play := self._read_play(typed)):
            return play
        can_talk = any(action.id is ActionId.TALK for action in self.display.actions)
        return Chat(line) if can_talk and plain(typed) and typed[0] != "/" else [not_understood()]

    def _read_number(self, typed: str) -> Intent | list[str]:
        display = self.display
        if moves := self.narrowed or offers.turn_moves(display):
            listed = branches(moves, narrowed=bool(self.narrowed))
            if (place := number_in(typed, len(listed))) is not None:
                return self._choose(listed[place].moves)
            if typed == "0" and self.narrowed:
                self.narrowed = ()
                return self._narrator.offer(display, anew=True)
            return [out_of_range(len(listed))]
        if typed == "0" and display.replay:
            return Do(ActionId.LEAVE)
        if ways := offers.ways_on(display):
            place = number_in(typed, len(ways))
            return [out_of_range(len(ways))] if place is None else Do(ways[place].id)
        if offers.is_asking(display):
            return Do(ActionId.TAKE_OVER)
        return [refusal("not_your_turn") if display.board else _("There is nothing to choose now.")]

    def _read_play(self, typed: str) -> Intent | list[str] | None:
        """The play that a line names. None for words that only begin like one, as "well done"."""
        hand = self.display.board.hand if self.display.board and not self.display.replay else ()
        readings = read_plays(typed) if hand else []
        for play in readings:
            moves = play.among(self.display.moves)
            if meant := described_by(play.rest, moves) if play.rest else moves:
                return self._choose(meant)
        if not readings:
            return None
        play, held = readings[0], {card.face.code: card for card in hand}
        if not held.keys() >= set(play.codes):
            return None if play.rest else [refusal("not_held")]
        # A card in the hand and one more word is a move gone wrong, which the others must not hear.
        if play.rest not in ("", squeezed(typed.split()[-1])):
            return None
        if play.rest and play.among(self.display.moves):
            return [not_understood()]
        return [held[play.codes[0]].why_not or refusal("one_at_a_time")]

    def _choose(self, moves: Sequence[MoveChoice]) -> Intent | list[str]:
        if len(moves) == 1:
            self.narrowed = ()
            return ChooseMove(moves[0].id)
        self.narrowed = tuple(moves)
        return self._choices()

    def _choices(self) -> list[str]:
        labels = [each.label for each in branches(self.narrowed, narrowed=True)]
        return [*numbered(labels), labelled(0, _("back"))]

    def _answer(self, word: Word, rest: str) -> Intent | list[str]:
        display, board = self.display, self.display.board
        match word:
            case Word.SAY:
                return Chat(rest) if rest else Do(ActionId.TALK)
            case Word.GUIDE:
                return Do(ActionId.HELP)
            case Word.HELP:
                ways = offers.ways_on(display)
                listed = [each for each in offers.actions(display) if each not in ways]
                own = [each for each in listed if each.id not in _IN_THE_HELP]
                about_hall = [hall.help_line()] if display.hall else []
                return [
                    *help_lines(),
                    *about_hall,
                    f"{facts.by_letter(own)} {labelled('/q', _('leave'))}",
                ]
            case Word.AGAIN:
                return [*self._recent]
            case Word.SCORES if display.hall and display.standings:
                return [*map(facts.results, display.standings)]
            case Word.SCORES:
                return facts.scores(display)
            case Word.WAIT:
                return []
            case Word.COUNTS if display.hall:
                return Do(ActionId.PEOPLE)
            case Word.COUNTS if display.lobby:
                return facts.people(display.lobby)
            case _ if board is None:
                return [_("No round is being played.")]
            case Word.HAND if board:
                return facts.hands(display, board)
            case Word.TOP if board:
                return [facts.top_card(board), board.piles.owed_label]
            case Word.TURN if board:
                return [facts.turn(board)]
        return facts.counts(board) if board else []

    def _open_chat(self) -> None:
        self._is_chatting = True
        self._console.say([_("What do you say?")])
