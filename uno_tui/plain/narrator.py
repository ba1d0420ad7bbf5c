"""From one display to the next: the sentences that say what is new, and nothing twice."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from uno_tui.controller.display import (
    Board,
    CardFace,
    Display,
    Hall,
    HandCard,
    LogEntry,
    MoveChoice,
    Replay,
)
from uno_tui.plain import facts, hall, offers
from uno_tui.plain.asking import numbered
from uno_tui.plain.moves import branches
from uno_tui.text.language import _, clauses, ngettext
from uno_tui.text.lines import text_of
from uno_tui.text.plain import aloud, labelled, stopped

_ENTRIES_ON_ARRIVAL = 6


class _Turn(NamedTuple):
    """What was offered in a turn."""

    top: CardFace
    hand: tuple[HandCard, ...]
    moves: list[MoveChoice]
    races: str


class Narrator:
    """Remembers what the listener has been told."""

    def __init__(self) -> None:
        self._last = Display()
        self._last_entry = 0
        self._told: set[str] = set()
        """What holds for the whole of this stage, and has been said."""
        self._offered: _Turn | list[str] | None = None
        """The last offer: that of a turn, or else its lines."""
        self._knows_the_clock = False

    def news(self, display: Display) -> list[str]:
        """What has happened, and what the player should know of it."""
        if display.stay != self._last.stay:
            self._last = Display()
        last, is_arriving = self._last, self._last.stage == "connecting"
        is_new_stage = _stage_of(display) != _stage_of(last)
        if is_new_stage:
            self._told, self._offered = set(), None
        entries = self._new_entries(display, is_arriving)
        events = [*map(_entry_aloud, entries)]
        if display.replay:
            lines = [*events, *_about_replay(display, display.replay, last)]
        elif display.hall:
            lines = _about_hall(display, display.hall, last.hall, events)
        elif display.board:
            new_parts = (part for part in display.title_parts if part not in last.title_parts)
            heading = _heading(new_parts) if is_new_stage else ""
            about = self._about_round(display.board, is_new_stage, is_arriving, entries)
            lines = [heading, *events, *about]
            if is_arriving and not display.needs_player:
                lines.append(f"{facts.top_card(display.board)} {facts.turn(display.board)}")
        else:
            # A remark on the scores may be in the log too, but belongs after the result.
            remarks = (
                [aloud(each.line) for each in display.scores.remarks] if display.scores else []
            )
            lines = [each for each in events if each not in remarks]
            lines[:0] = [_heading(display.title_parts)] if is_arriving and display.stay else []
            lines += self._about_pause(display, has_news=bool(events))
        notices = dict.fromkeys(self._notices(display))
        self._last = display
        return [*lines, *(each for each in notices if each not in lines)]

    def _new_entries(self, display: Display, is_arriving: bool) -> list[LogEntry]:
        entries = [entry for entry in display.log if entry.id > self._last_entry]
        self._last_entry = entries[-1].id if entries else self._last_entry
        if is_arriving:
            entries = [entry for entry in entries if not entry.is_aside]
            return entries[-_ENTRIES_ON_ARRIVAL:]
        return entries

    def _about_round(
        self, board: Board, is_new: bool, is_arriving: bool, told: list[LogEntry]
    ) -> list[str]:
        """The hand is said when it has changed in a way that the log has not spelled out."""
        lines = facts.counts(board) if is_arriving else []
        held = self._last.board.hand if self._last.board else ()
        old, new = (Counter(card.face.code for card in hand) for hand in (held, board.hand))
        unexplained = {*(new - old), *(old - new)}.difference(*(entry.cards for entry in told))
        return [*lines, facts.hand(board)] if board.hand and (is_new or unexplained) else lines

    def _about_pause(self, display: Display, has_news: bool) -> list[str]:
        """The lobby, or the result of a round."""
        lines, last = [], self._last
        if lobby := display.lobby:
            # An invite is long to listen to, and a guest has just used it.
            lines = facts.lobby(lobby if lobby.is_hosted_here else replace(lobby, invitations=()))
        elif sheet := display.scores:
            remarks = sheet.remarks[1:] if sheet.awaits_check else sheet.remarks
            lines = [
                aloud(sheet.headline),
                facts.standings(sheet),
                *(aloud(each.line) for each in remarks),
            ]
            lines += [aloud([(sheet.moment, "text")])] if sheet.moment else []
        if display.club and not display.stay:
            lines.insert(0, labelled(_("The club"), display.club))
        lines += map(facts.results, display.standings)
        if lobby:
            # Rules can change and change back, so only what still stands counts as told.
            self._told &= set(lines)
        fresh = [line for line in lines if line not in self._told]
        self._told.update(lines)
        # The log tells who comes and goes, but not of bots, teams or a change of seat.
        if lobby and (last.lobby is None or (lobby.people != last.lobby.people and not has_news)):
            fresh += facts.people(lobby)
        return fresh

    def _notices(self, display: Display) -> Iterator[str]:
        last = self._last
        if display.feedback is not last.feedback:
            yield aloud(display.feedback)
        if display.alert != last.alert and display.halt != "dealing":
            if display.alert:
                clock = display.countdown if display.halt == "deserted" else None
                yield stopped(
                    f"{text_of(display.alert)} {_seconds(clock.seconds) if clock else ''}"
                )
            elif last.halt == "outage":
                yield _("The game goes on.")
        if display.note != last.note:
            yield aloud(display.note)

    def offer(self, display: Display, anew: bool = False) -> list[str]:
        """What the player can do now, unless that has been said."""
        if display.halt == "dealing" or display.stage == "connecting":
            return []
        if display.board and display.needs_player:
            return self._offer_turn(display, display.board, anew)
        is_routine = display.board and not _concerns_the_player(display.board)
        lines = [
            aloud(display.prompt) if (anew or not is_routine) and not display.replay else "",
            *numbered([action.label for action in offers.ways_on(display)]),
            facts.by_letter(offers.lettered(display)),
        ]
        before, self._offered = self._offered, lines
        if display.scores and display.countdown and before is None:
            lines = [*lines, _("The table waits {time}.", time=_seconds(display.countdown.seconds))]
        if anew or not isinstance(before, list):
            return lines
        if display.hall:
            # Buttons come and go with the number of tables. Only a new way on is worth saying.
            return lines[1:-1] if lines[1:-1] != before[1:-1] else []
        return [line for line in lines if line not in before]

    def _offer_turn(self, display: Display, board: Board, anew: bool) -> list[str]:
        moves, races = offers.turn_moves(display), facts.by_letter(offers.lettered(display))
        before = self._offered if isinstance(self._offered, _Turn) else None
        now = self._offered = _Turn(board.piles.top, board.hand, moves, races)
        goes_on = before is not None and not anew and before.top == now.top
        if before and goes_on and (before.hand, before.moves) == (now.hand, now.moves):
            return [races] if races != before.races else []
        lines = [] if goes_on else [f"{_('Your turn.')} {facts.top_card(board)}"]
        if board.piles.owed or any(move.colour and not move.cards for move in moves):
            lines.append(aloud(display.prompt))
        if display.countdown and (anew or not self._knows_the_clock):
            self._knows_the_clock = True
            lines.append(_("The table waits {time}.", time=_seconds(display.countdown.seconds)))
        return [*lines, *numbered([each.label for each in branches(moves)]), races]


def _stage_of(display: Display) -> Hashable:
    """What differs from one stage to the next, and from one round to the next."""
    if display.replay:
        return display.stage, display.replay.round
    return display.stage, display.title_parts if display.board else ()


def _about_hall(display: Display, now: Hall, before: Hall | None, events: list[str]) -> list[str]:
    """All of it on arrival. After that its talk, its banner, and a page that was asked for."""
    banner = [aloud(each) for each in now.banner if before is None or each not in before.banner]
    banner = [each for each in banner if each not in events]
    if before is None:
        heading = f"{_heading(display.title_parts)} {stopped(now.people_title)}"
        return [heading, *events, *banner, *hall.tables(now)]
    return [*events, *banner, *(hall.tables(now) if now.page != before.page else ())]


def _about_replay(display: Display, replay: Replay, last: Display) -> list[str]:
    """The moves that led to a new position, and after a jump how the cards lie there."""
    old = last.replay
    if old and (old.round, old.step, old.seat) == (replay.round, replay.step, replay.seat):
        return []
    is_same_round = old is not None and old.round == replay.round
    lines = [
        "" if is_same_round else _heading(display.title_parts[:1]),
        aloud(display.prompt) if display.prompt != last.prompt else "",
        *map(_entry_aloud, replay.log),
    ]
    if sheet := display.scores:
        return [*lines, aloud(sheet.headline), facts.standings(sheet)]
    is_next_step = is_same_round and old and (old.step + 1, old.seat) == (replay.step, replay.seat)
    if (board := display.board) and not is_next_step:
        lines += [f"{facts.top_card(board)} {facts.turn(board)}", *facts.hands(display, board)]
    return lines


def _heading(parts: Iterable[str]) -> str:
    text = clauses(parts)
    return stopped(text[:1].upper() + text[1:])


def _concerns_the_player(board: Board) -> bool:
    """Whether, out of turn, they could jump in, or the table waits for someone who is away."""
    return any(card.fits for card in board.hand) or any(seat.holds_up for seat in board.seats)


def _entry_aloud(entry: LogEntry) -> str:
    return text_of(entry.line) if entry.kind == "chat" else aloud(entry.line)


def _seconds(count: int) -> str:
    return ngettext("{n} second", "{n} seconds", count)
