"""The review of a match as a player goes through it: the wait, the list, and each mistake."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from uno_protocol.record import MatchRecord
from uno_tui.coach.mistakes import Mistake
from uno_tui.coach.review import Review, Subject, combined
from uno_tui.controller.context import Context
from uno_tui.dialogs.questions import Balance, Bar, Progress
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.runtime.reviewing import News
from uno_tui.text import review as words
from uno_tui.text.language import _, colon

_FULL_BAR = 6
"""So many cards of luck fill a bar, unless someone had more."""

ShowMistake = Callable[[Mistake, int], object]
"""It is given the seat too."""


class ReviewController:
    """The controller's part for a review. It says which round it wants next, and is told of it.

    What it has been told is kept, so a review that was left goes on where it stopped.
    """

    def __init__(self, context: Context, record: MatchRecord) -> None:
        self.record = record
        self.is_open = False
        self._context = context
        self._seat = self._own_seat()
        self._rounds: dict[int, list[Review]] = defaultdict(list)
        self._share = 0.0
        self._has_failed = False
        self._chosen: Mistake | None = None
        self._is_at_the_list = False

    def _own_seat(self) -> int | None:
        """The seat with this player's name, or else that of the only person among bots."""
        table, players = self._context.situation.table, self.record.players
        name = table.me.name if table else self._context.profile.settings.name
        people = [seat for seat, each in enumerate(players) if each.kind == "person"]
        named = [seat for seat in people if players[seat].name == name] or people
        return named[0] if len(named) == 1 else None

    def open(self, show: ShowMistake) -> None:
        """Show the list, or first ask whose it is to be."""
        self.is_open, self._is_at_the_list, self._has_failed = True, True, False
        self._context.dialogs.close_all()
        self._ask(self._whose_dialog if self._seat is None else self._list_dialog, show)

    def _ask(self, build: Callable[[ShowMistake], Dialog], show: ShowMistake) -> None:
        self._context.dialogs.open(partial(build, show), lambda: self.is_open)

    def update(self) -> None:
        """Going back from the list leaves the review."""
        if self._is_at_the_list and self._context.dialogs.question() is None:
            self.close()

    @property
    def is_at_a_mistake(self) -> bool:
        """Whether the player has gone from the list to the replay."""
        return self.is_open and not self._is_at_the_list

    @property
    def covers_the_replay(self) -> bool:
        return self.is_open and self._is_at_the_list

    def close(self) -> None:
        self.is_open, self._share = False, 0

    def wanted(self) -> Subject | None:
        """The round that should now be under review."""
        if not self.is_open or self._has_failed or self._seat is None:
            return None
        round = len(self._rounds[self._seat]) + 1
        return Subject(self.record, round, self._seat) if round <= len(self.record.rounds) else None

    def hear(self, news: News) -> None:
        """Take in news of the round that is wanted."""
        assert self._seat is not None
        self._share, self._has_failed = news if isinstance(news, float) else 0, news is None
        if isinstance(news, Review):
            self._rounds[self._seat].append(news)

    def mistake_at(self, round: int, step: int) -> Mistake | None:
        """The one that is made next from this position, as far as is known."""
        rounds = self._rounds[self._seat] if self._seat is not None else []
        found = rounds[round - 1].mistakes if round <= len(rounds) else ()
        return next((each for each in found if each.step == step), None)

    def _list_dialog(self, show: ShowMistake) -> Dialog:
        """A screen shows what has been found so far. A listener hears it once, when it is whole."""
        assert self._seat is not None
        names, wanted = self.record.names, self.wanted()
        is_held_back = wanted is not None and self._context.is_heard
        review = combined([] if is_held_back else self._rounds[self._seat])
        mistakes = review.mistakes
        items = [
            Item(
                f"{each.round} {each.step}",
                words.mistake_label(each, names),
                partial(self._go_to, each, show),
                words.mistake_hint(each, names),
            )
            for each in mistakes
        ]
        if wanted is None:
            ask = partial(self._ask, self._whose_dialog, show)
            items.append(Item("whose", _("Another player"), ask))
        return choice(
            colon(_("Review")) + names[self._seat],
            items,
            text="" if wanted or self._has_failed else words.verdict(review),
            error=_("The review stopped. Open it again to go on.") if self._has_failed else "",
            progress=wanted and self._progress(wanted.round),
            balance=self._luck(review) if review.luck else None,
            highlighted=mistakes.index(self._chosen) if self._chosen in mistakes else 0,
            stays_open=True,
        )

    def _progress(self, round: int) -> Progress:
        rounds = len(self.record.rounds)
        label = _("Looking at round {round} of {rounds}…", round=round, rounds=rounds)
        return Progress((round - 1 + self._share) / rounds, label)

    def _luck(self, review: Review) -> Balance:
        full = max(_FULL_BAR, *map(abs, review.luck))
        bars = [
            Bar(name, words.luck_figure(luck), round(luck) / round(full), seat == self._seat)
            for seat, (name, luck) in enumerate(zip(self.record.names, review.luck, strict=True))
        ]
        return Balance(words.luck_title(), tuple(sorted(bars, key=lambda bar: -bar.length)))

    def _go_to(self, mistake: Mistake, show: ShowMistake) -> None:
        assert self._seat is not None
        self._chosen, self._is_at_the_list = mistake, False
        self._context.dialogs.close_all()
        show(mistake, self._seat)

    def _whose_dialog(self, show: ShowMistake) -> Dialog:
        def choose(seat: int) -> None:
            self._seat, self._share = seat, 0
            self.open(show)

        names = self.record.names
        items = [Item(str(seat), name, partial(choose, seat)) for seat, name in enumerate(names)]
        return choice(_("Whose play?"), items, highlighted=self._seat or 0)
