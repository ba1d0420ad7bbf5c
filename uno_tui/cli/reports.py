"""The modes that print an answer and exit."""

import os
import random
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from msgspec import to_builtins

from uno_protocol.limits import MAX_SEATS, MIN_SEATS
from uno_protocol.problem import BadInput, Problem
from uno_protocol.record import MatchRecord
from uno_tui.cli.output import complain, say, say_json
from uno_tui.cli.tables import rules_of
from uno_tui.coach.review import Review, Subject, combined, review_round
from uno_tui.runtime import simulation
from uno_tui.runtime.hosting.club_list import damaged_clubs
from uno_tui.runtime.hosting.own_tables import hosted_leaderboard
from uno_tui.storage.history import past_matches
from uno_tui.storage.replays import read_replay
from uno_tui.storage.settings import Settings
from uno_tui.storage.statistics import statistics
from uno_tui.text.ascii import TO_ASCII
from uno_tui.text.language import _, ngettext
from uno_tui.text.lines import text_of
from uno_tui.text.review import review_lines
from uno_tui.text.share import outcome
from uno_tui.text.statistics import columns, statistics_lines


def replay_to_show(path: Path | None, flag: str) -> MatchRecord:
    """The replay in that file, or with None the latest."""
    if path:
        return read_replay(path)
    if past := past_matches():
        return read_replay(past[0].path)
    raise Problem("nothing_to_replay", flag=flag)


def verify(flags: Namespace, settings: Settings) -> None:
    record = read_replay(Path(flags.verify))
    rounds, winners = len(record.rounds), [record.names[seat] for seat in record.winners]
    if flags.json:
        say_json("verified", rounds=rounds, winners=winners)
        return
    say(
        ngettext(
            "The record is consistent: {n} round.", "The record is consistent: {n} rounds.", rounds
        )
    )
    say(outcome(record))


def review(record: MatchRecord, as_json: bool) -> None:
    """Every seat's, in this process: there is no table here to slow."""
    rounds, names = len(record.rounds), record.names
    done: list[list[Review]] = [[] for _name in names]
    with _progress_bar(_("Review"), len(names) * rounds) as progress:
        for count, (seat, before) in enumerate(product(range(len(names)), range(rounds)), 1):
            done[seat].append(review_round(Subject(record, before + 1, seat)))
            progress(count)
    reviews = [*map(combined, done)]
    if as_json:
        say_json("review", seats=[*map(_reviewed_seat, range(len(names)), names, reviews)])
    else:
        say("\n".join(review_lines(reviews, names)))


def _reviewed_seat(seat: int, name: str, review: Review) -> dict[str, object]:
    found, luck = len(review.mistakes), round(review.luck[seat], 2)
    return {"name": name, "choices": review.choices, "mistakes": found, "luck": luck}


def stats(flags: Namespace, settings: Settings) -> None:
    name = flags.name or settings.name
    figures = statistics(past_matches(name), hosted_leaderboard())
    for _folder, problem in damaged_clubs():
        complain(problem)
    if flags.json:
        say_json("stats", **to_builtins(figures))
        return
    lines = statistics_lines(figures, name, shutil.get_terminal_size().columns)
    text = "\n".join(text_of(line).rstrip() for line in lines)
    say(text.translate(TO_ASCII) if flags.ascii or settings.ascii else text)


def simulate(flags: Namespace, settings: Settings) -> None:
    bots, matches = flags.bot or [], flags.simulate
    if not MIN_SEATS <= len(bots) <= MAX_SEATS:
        raise BadInput("simulation_bots")
    seed = random.randrange(10**9) if flags.seed is None else flags.seed
    sys.path.append(os.getcwd())
    with _progress_bar(_("Matches"), matches) as progress:
        result = simulation.simulate(rules_of(flags)[1], bots, matches, seed, progress)
    if flags.json:
        say_json("simulation", **result._asdict(), seed=seed)
        return
    rows = [[_("Bot"), _("Matches won"), _("Rate"), _("95% interval"), _("Rounds won")]]
    for bot, wins, rounds in zip(bots, result.match_wins, result.round_wins, strict=True):
        low, high = simulation.interval(wins, matches)
        rows.append(
            [bot, str(wins), f"{wins / matches:.1%}", f"{low:.1%} - {high:.1%}", str(rounds)]
        )
    say("\n".join(map(text_of, columns(rows))))
    say(_("Repeat it with --seed {seed}.", seed=seed))


@contextmanager
def _progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
