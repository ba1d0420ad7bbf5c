"""The process in which a review runs: its priority, its turn, and its end."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from tools.harness.chance import random_match
from tools.harness.reviewed import careless_match
from tools.harness.running import until
from uno_tui.coach.review import Review, Subject, review_round
from uno_tui.controller.live import LiveController
from uno_tui.controller.profile import Medium, Profile
from uno_tui.runtime import reviewing
from uno_tui.runtime.reviewing import RunningReview
from uno_tui.storage.settings import Settings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="priorities and locks of POSIX")

QUICK, SLOW = Subject(careless_match(), 1, 1), Subject(random_match(1), 1, 0)
HOLD_THE_LOCK = "import fcntl, sys; fcntl.lockf(int(sys.argv[1]), fcntl.LOCK_EX); print(); input()"


def reviewers():
    found = []
    for child in psutil.Process().children():
        try:
            found += [child] if "uno_tui.runtime.reviewer" in child.cmdline() else []
        except psutil.NoSuchProcess:
            continue
    return found


async def test_reviews_run_one_at_a_time_at_the_lowest_priority_and_end_when_stopped():
    first_news, second_news = [], []
    first = RunningReview(SLOW, first_news.append)
    RunningReview(QUICK, second_news.append)
    await until(reviewers)
    (process,) = reviewers()
    await until(lambda: process.nice() == 19)
    assert second_news == []
    first.stop()
    await until(lambda: second_news)
    assert second_news == [review_round(QUICK)] and not process.is_running()
    assert not any(isinstance(each, Review | None) for each in first_news)


async def test_a_guest_who_goes_takes_the_process_with_them():
    controller = LiveController(Profile(Settings(name="Ana"), Medium.PAGE))
    controller.review(SLOW.record)
    controller.start(lambda: None)
    await until(reviewers)
    await controller.break_off()
    await until(lambda: not reviewers())


async def test_a_process_that_dies_is_reported():
    news = []
    RunningReview(SLOW, news.append)
    await until(reviewers)
    reviewers()[0].kill()
    await until(lambda: news[-1:] == [None])


async def test_forks_take_turns_and_one_that_is_killed_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(reviewing, "_shared_lock", None)
    reviewing.take_turns_with_forks()
    with reviewing._shared_lock as lock:
        command, pipe = [sys.executable, "-uc", HOLD_THE_LOCK, str(lock.fileno())], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, pass_fds=[lock.fileno()]) as other:
            await asyncio.to_thread(other.stdout.readline)
            tries, lockf, news = [], reviewing.fcntl.lockf, []
            monkeypatch.setattr(
                reviewing.fcntl, "lockf", lambda *how: (tries.append(how), lockf(*how))
            )
            RunningReview(QUICK, news.append)
            await until(lambda: len(tries) > 1)
            assert reviewers() == [] and news == []
            other.kill()
        await until(lambda: tries[-1][1] == reviewing.fcntl.LOCK_UN)
        await until(lambda: news == [review_round(QUICK)])
