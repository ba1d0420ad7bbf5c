"""A round in play: from keys and clicks to moves."""

from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region
from textual.timer import Timer

from uno_protocol import moves
from uno_protocol.cards import COLOURS, Cards, Colour, points
from uno_protocol.events import Challenged, Shown
from uno_protocol.requests import HandToBot, MakeMove
from uno_protocol.table import Entry, TableView
from uno_tui.ui.keys import Key, latin
from uno_tui.ui.scenes import prompts
from uno_tui.ui.scenes.choice import Choice, can_get_to_one
from uno_tui.ui.scenes.scene import RoundScene
from uno_tui.ui.screens.dialogs import Choose, Read
from uno_tui.ui.widgets.canvas import Canvas, width_of
from uno_tui.ui.widgets.felt import paint_felt
from uno_tui.ui.widgets.flights import Flights
from uno_tui.ui.widgets.hand import Hand, paint_hand
from uno_tui.ui.widgets.players import Players
from uno_tui.ui.words.cards import cards as count_of_cards
from uno_tui.ui.words.cards import colour_name, initial
from uno_tui.ui.words.language import _, colon
from uno_tui.ui.words.lines import Line, chips
from uno_tui.ui.words.log import log_line

if TYPE_CHECKING:
    from uno_tui.ui.screens.room import Room

_FRAME_S = 1 / 30


class Play(RoundScene):
    def __init__(self, room: "Room", table: TableView) -> None:
        super().__init__(room, table)
        self.choice = Choice()
        self._flights = Flights()
        self._frames: Timer | None = None
        self._across = 1
        self._challenge: Line = []
        self._first_step = table.step
        self._new_decision()
        self._go_to_fit(0)

    def update(self, table: TableView) -> None:
        old, old_view = self.table, self.view
        super().update(table)
        self.choice.follow(old_view, self.view)
        if table.decision != old.decision:
            self._new_decision()
        elif self.view.hand != old_view.hand:
            self.hold_keys()

    def _new_decision(self) -> None:
        self.hold_keys()
        self.close_question()
        self.choice.picked, self.choice.colouring = [], None
        if self.view.my_turn and self.view.phase == "drawn":
            self._go_to_fit(0)

    def needs_player(self) -> bool:
        return self.view.my_turn and not self.table.me.stand_in

    def hear(self, entry: Entry) -> None:
        if entry.round != self.table.round or entry.step <= self._first_step:
            return
        if isinstance(entry.what, Challenged):
            self._challenge = log_line(entry.what, self.table.names)
        if isinstance(entry.what, Shown) and not self.table.me.stand_in:
            title = _("The hand of {name}", name=self.table.names[entry.what.other])
            lines = [chips(entry.what.cards), [], self._challenge]
            self.room.app.push_screen(Read(title, lambda width: lines))
        if self.room.uno.settings.animations:
            self._flights.add(entry.what, self.room.uno.clock())
            if self._flights.flying and self._frames is None:
                self._frames = self.room.set_interval(_FRAME_S, self._next_frame)

    def _next_frame(self) -> None:
        self._flights.land(self.room.uno.clock())
        if not self._flights.flying and self._frames:
            self._frames.stop()
            self._frames = None
        self.room.redraw()

    def keys(self) -> list[Key]:
        view, choice = self.view, self.choice
        if self._naming_colour():
            return self._colour_keys()
        keys = self.spectator_keys()
        if view.hand:
            keys += self._cursor_keys() + self._move_keys()
        player = self.table.seats[view.turn or 0]
        if self.is_owner and player.away and not player.stand_in:
            keys.append(
                Key(
                    "b",
                    self.if_meant(partial(self.room.ask, HandToBot(player.id))),
                    _("bot now"),
                    urgent=True,
                )
            )
        if choice.picked or choice.armed:
            keys.append(Key("escape", self._unpick))
        return keys

    def _cursor_keys(self) -> list[Key]:
        count = len(self.view.hand)
        return [
            Key("right", partial(self._go, 1), _("choose"), cap="←→"),
            Key("left", partial(self._go, -1)),
            Key("down", partial(self._go_down, 1)),
            Key("up", partial(self._go_down, -1)),
            Key("home", partial(self._go, -self.choice.cursor)),
            Key("end", partial(self._go, count - 1 - self.choice.cursor)),
            Key("tab", partial(self._go_to_fit, 1)),
            Key("shift+tab", partial(self._go_to_fit, -1)),
        ]

    def _move_keys(self) -> list[Key]:
        view, card = self.view, self.view.hand[self.choice.cursor]

        def move_key(keys: str, move: moves.Move, label: str, urgent: bool = False) -> Key:
            legal = move in view.actions
            return Key(
                keys,
                self.if_meant(partial(self._send, move)),
                label if legal else "",
                urgent=urgent,
            )

        draw = _("draw {count}", count=view.owed) if view.owed else _("draw")
        several = self.choice.picked or (card in view.fits and view.followers(card))
        calls = view.exposed == view.seat or (
            can_get_to_one(view) and view.rules.uno_check != "off"
        )
        return [
            Key("enter", self.if_meant(self._play), _("play") if view.fits else ""),
            Key("space", self._pick, _("pick") if several else ""),
            move_key("d", moves.Draw(), draw, urgent=not view.fits),
            move_key("k", moves.Pass(), _("keep")),
            move_key("x", moves.Challenge(), _("challenge")),
            Key("u", self._call_uno, "UNO" if calls else "", urgent=not self.choice.armed),
            Key(
                "c",
                partial(self._send, moves.Catch()),
                _("catch") if moves.Catch() in view.actions else "",
                urgent=True,
            ),
        ]

    def _go(self, places: int) -> None:
        self.choice.cursor = (self.choice.cursor + places) % len(self.view.hand)

    def _go_down(self, rows: int) -> None:
        count = len(self.view.hand)
        if self._across >= count:
            self._go_to_fit(rows)
        else:
            self.choice.cursor = max(0, min(count - 1, self.choice.cursor + rows * self._across))

    def _go_to_fit(self, way: int) -> None:
        """To the next card that fits. With 0, the one under the cursor will do."""
        hand, start = self.view.hand, self.choice.cursor + way
        places = ((start + step * (way or 1)) % len(hand) for step in range(len(hand)))
        self.choice.cursor = next(
            (place for place in places if hand[place] in self.view.fits), self.choice.cursor
        )

    def _click(self, place: int) -> None:
        if place >= len(self.view.hand):
            return
        self.choice.cursor, self.choice.colouring, card = place, None, self.view.hand[place]
        if self.choice.picked or (card in self.view.fits and self.view.followers(card)):
            self._pick()
        else:
            self.if_meant(self._play)()

    def _pick(self) -> None:
        view, picked, place = self.view, self.choice.picked, self.choice.cursor
        card = view.hand[place]
        if place in picked:
            del picked[picked.index(place) :]
        elif not picked and (foul := view.why_not(card)):
            self.room.complain(foul)
        elif card in view.followers(view.hand[picked[0]]) if picked else view.followers(card):
            picked.append(place)
        else:
            self.room.complain("one_at_a_time")

    def _unpick(self) -> None:
        self.choice.armed = self.choice.armed and bool(self.choice.picked)
        self.choice.picked = []

    def _play(self) -> None:
        view, choice = self.view, self.choice
        cards = tuple(view.hand[place] for place in choice.picked or [choice.cursor])
        if foul := view.why_not(cards[0]):
            self.room.complain(foul)
        elif cards[0].colour is None:
            held = [[card for card in view.hand if card.colour is colour] for colour in COLOURS]
            choice.colouring = cards
            choice.colour = held.index(max(held, key=lambda cards: (len(cards), points(cards))))
        elif len(swaps := view.swaps(cards)) > 1:
            self.room.uno.go(self._swap(cards))
        else:
            self._send(moves.Play(cards, swap=swaps[0] if swaps else None, uno=choice.armed))

    async def _swap(self, cards: Cards) -> None:
        view = self.view
        choices = [
            (colon(self.table.names[seat]) + count_of_cards(view.counts[seat]), "", seat)
            for seat in view.swaps(cards)
        ]
        seat = await self.question(Choose(_("Swap hands with"), choices))
        if seat is not None:
            self._send(moves.Play(cards, swap=seat))

    def _naming_colour(self) -> bool:
        return bool(self.choice.colouring) or (self.view.my_turn and self.view.phase == "colour")

    def _colour_keys(self) -> list[Key]:
        choice = self.choice

        def turn(way: int) -> None:
            choice.colour = (choice.colour + way) % len(COLOURS)

        keys = [
            Key("right tab", partial(turn, 1), _("choose"), cap="←→"),
            Key("left shift+tab", partial(turn, -1)),
            Key(
                "enter",
                self.if_meant(partial(self._name, COLOURS[choice.colour])),
                _("this colour"),
            ),
            Key(
                "u",
                self._call_uno,
                "UNO" if len(self.view.hand) == 2 else "",
                urgent=not choice.armed,
            ),
        ]
        for number, colour in enumerate(COLOURS, 1):
            names = f"{number} {latin(initial(colour))} {colour.lower()}"
            keys.append(Key(names, self.if_meant(partial(self._name, colour))))
        if choice.colouring:
            keys.append(Key("escape", partial(setattr, choice, "colouring", None), _("cancel")))
        return keys

    def _name(self, colour: Colour) -> None:
        cards, self.choice.colouring = self.choice.colouring, None
        self._send(
            moves.Play(cards, colour, uno=self.choice.armed) if cards else moves.NameColour(colour)
        )

    def _call_uno(self) -> None:
        """With the card if there is still time, else after it."""
        if self.view.exposed == self.view.seat or any(
            isinstance(move, moves.Play) for move in self._on_their_way()
        ):
            self._send(moves.CallUno())
        elif can_get_to_one(self.view):
            self.choice.armed = True
        elif len(self.view.hand) > 1:
            self.room.complain("nothing_to_call")

    def _on_their_way(self) -> list[moves.Move]:
        return [each.move for each in self.room.guest.client.requests if isinstance(each, MakeMove)]

    def _send(self, move: moves.Move) -> None:
        """One move for one decision, however often the key is pressed on a slow link."""
        waiting = self._on_their_way()
        if isinstance(move, moves.CallUno | moves.Catch):
            waiting = [each for each in waiting if each == move]
        else:
            waiting = [
                each for each in waiting if not isinstance(each, moves.CallUno | moves.Catch)
            ]
        if not waiting:
            self.room.ask(MakeMove(self.table.decision, move))

    def paint(self, canvas: Canvas, area: Region) -> None:
        table, view, choice = self.table, self.view, self.choice
        draw = self.if_meant(partial(self._send, moves.Draw()))
        felt = paint_felt(canvas, area, Players(table.seats, view), _("Log and chat"), draw)
        self.paint_log(canvas, felt.side)
        faded = (
            set(view.hand) - set(view.fits)
            if (view.my_turn and view.phase != "colour") or view.fits
            else set()
        )
        if choice.picked:
            faded = {card for card in view.hand if card.face != view.hand[choice.picked[0]].face}
        self._across = paint_hand(
            canvas, felt.hand, Hand(view.hand, choice.cursor, faded, choice.picked, self._click)
        )

        seconds = self.room.countdown()
        clock: Line = (
            []
            if seconds is None
            else [(f"  {_('{seconds} s', seconds=seconds)}", "bad" if seconds <= 5 else "dim")]
        )
        if self._naming_colour() and not self.room.alert():
            self.room.paint_prompt(
                canvas,
                felt.prompt.split_horizontal(1)[0],
                [(_("Which colour?"), "accent"), *clock],
                [],
            )
            self._paint_colours(canvas, felt.prompt)
        else:
            self.room.paint_prompt(
                canvas,
                felt.prompt,
                prompts.prompt(table, view, choice) + clock,
                prompts.note(table, view, choice),
            )
        self._flights.paint(canvas, felt, view.seat, self.room.uno.clock())

    def _paint_colours(self, canvas: Canvas, area: Region) -> None:
        buttons: list[Line] = []
        for place, colour in enumerate(COLOURS):
            name = (
                f" {place + 1} {colour_name(colour)} "
                if area.width >= 60
                else f" {initial(colour)} "
            )
            left, right = "▶◀" if place == self.choice.colour else "  "
            buttons.append([(left, "accent"), (name, f"card.{colour}"), (right, "accent")])
        x = area.x + (area.width - sum(map(width_of, buttons))) // 2
        for colour, button in zip(COLOURS, buttons, strict=True):
            canvas.spot(
                Region(x, area.y + 1, width_of(button), 1),
                self.if_meant(partial(self._name, colour)),
            )
            x = canvas.line(x, area.y + 1, button)
