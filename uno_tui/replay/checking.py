"""Playing a record through the engine, and comparing it with what a guest was shown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from uno_protocol.deal import HOST, RoundRecord, Transcript, promise, seed_of
from uno_protocol.events import Event, seen_by
from uno_protocol.limits import HIGHEST_SCORE
from uno_protocol.notation import Malformed, read_step
from uno_protocol.problem import BadInput, ProblemCode
from uno_protocol.record import MatchRecord
from uno_protocol.view import View
from uno_protocol.watching import as_watched
from uno_tui.engine import Illegal, State, apply, deal, end_match, view_of

NOT_NOTATION = re.compile(r"[^ -~\n]")


class Flaw(BadInput):
    """The first thing about a round that does not add up."""


class Verdict(NamedTuple):
    """The result of checking one round's deal against what a guest was shown."""

    round: int
    flaw: Flaw | None
    seen: int = 0
    """Of how many positions the guest saw something, out of `positions`."""
    positions: int = 0
    witnessed: bool = False
    """The guest saw the final list of promises before the deal."""
    left_out: bool = False
    """The guest has a seat, but its randomness is not in the deal."""
    unrevealed: tuple[str, ...] = ()
    """Who promised randomness that the deal was then made without."""
    begun_again: bool = False

    @property
    def raises_doubt(self) -> bool:
        return bool(self.flaw or self.begun_again or self.unrevealed or self.left_out)


def round_fits(round: RoundRecord, seats: int) -> bool:
    """Whether a record from another peer has the shape that the rest of this file relies on."""
    return (
        {len(round.scores), len(round.secrets), len(round.promises.seats)} == {seats}
        and max(round.winners + round.early_winners, default=0) < seats
        and all(0 <= score <= HIGHEST_SCORE for score in round.scores)
    )


def positions(record: MatchRecord, number: int) -> Iterator[tuple[State, list[Event]]]:
    """Every position of a round from the deal on, with the events that led to it. Raises Flaw."""
    round = record.rounds[number - 1]
    _check_promises(record, number)
    dealer = record.tag.dealer(number, len(record.players))
    seed = seed_of(round.host_secret, round.secrets)
    state, events = deal(record.rules, record.scores_before(number), dealer, seed)
    yield state, events
    for step, written in enumerate(round.steps.splitlines(), 1):
        try:
            state, events = apply(state, read_step(written))
        except (Malformed, Illegal):
            raise Flaw("illegal_step", round=number, step=step, move=written[:40]) from None
        if state.result and round.early_winners:
            if state.result.winners or round.winners:
                raise Flaw("wrong_winners", round=number)
            state = end_match(state)
        yield state, events
    if state.result is None:
        raise Flaw("round_unfinished", round=number)
    if state.scores != round.scores:
        claimed, true = (" ".join(map(str, each)) for each in (round.scores, state.scores))
        raise Flaw("wrong_scores", round=number, claimed=claimed, true=true)
    winners = round.winners or round.early_winners
    if state.result.winners != winners or (winners and number < len(record.rounds)):
        raise Flaw("wrong_winners", round=number)


def _check_promises(record: MatchRecord, number: int) -> None:
    round = record.rounds[number - 1]
    if round.promises.host != promise(record.tag.id, number, HOST, round.host_secret):
        raise Flaw("host_promise_broken", round=number)
    for seat, secret in enumerate(round.secrets):
        if secret and round.promises.seats[seat] != promise(record.tag.id, number, seat, secret):
            raise Flaw("promise_broken", round=number, name=record.names[seat])


def check_match(record: MatchRecord) -> None:
    """Play every round through the engine. Raises Flaw."""
    for number in range(1, len(record.rounds) + 1):
        for _ in positions(record, number):
            pass


def check_deal(record: MatchRecord, number: int, seen: Transcript) -> Verdict:
    """Compare the host's record of a round with what this guest was shown of it."""
    round = record.rounds[number - 1]
    try:
        _check_same_promises(round, number, seen)
        count = _check_what_was_shown(record, number, seen)
    except Flaw as flaw:
        return Verdict(number, flaw)
    promised = zip(record.names, round.promises.seats, round.secrets, strict=True)
    own = None if seen.seat is None else round.secrets[seen.seat]
    return Verdict(
        number,
        None,
        seen=len({step for step, _ in seen.views} | set(seen.events)),
        positions=count,
        witnessed=bool(seen.final_promises),
        left_out=seen.seat is not None and (own is None or seen.secret not in (None, own)),
        unrevealed=tuple(name for name, given, secret in promised if given and not secret),
        begun_again=len(seen.host_promises) > 1 or seen.after_abandoned_deal,
    )


def _check_same_promises(round: RoundRecord, number: int, seen: Transcript) -> None:
    """Raise Flaw if the promises of a round were changed.

    Once secrets are out under one promise of the host's, nobody may promise anew under it.
    """
    if seen.host_promises and seen.host_promises[-1] != round.promises.host:
        raise Flaw("promises_changed", round=number)
    if any(
        each.host == round.promises.host and each != round.promises for each in seen.final_promises
    ):
        raise Flaw("promises_changed", round=number)


def _check_what_was_shown(record: MatchRecord, number: int, seen: Transcript) -> int:
    """Compare what a guest saw with the record, and count the round's positions. Raises Flaw."""
    views: dict[int, list[View]] = {}
    for step, view in seen.views:
        views.setdefault(step, []).append(view)
    step = 0
    for step, (state, events) in enumerate(positions(record, number)):
        for view in views.get(step, ()):
            if view != (true := as_watched(view_of(state, seen.seat))):
                raise Flaw(_difference(view, true), round=number, step=step)
        true_events = seen_by(seen.seat, events)
        if any(event not in true_events for event in seen.events.get(step, ())):
            raise Flaw("shown_other_events", round=number, step=step)
    if (last := max([*views, *seen.events], default=0)) > step:
        raise Flaw("shown_other_events", round=number, step=last)
    return step + 1


def _difference(shown: View, true: View) -> ProblemCode:
    if shown.hand != true.hand:
        return "shown_other_hand"
    return "shown_other_scores" if shown.scores != true.scores else "shown_other_table"
