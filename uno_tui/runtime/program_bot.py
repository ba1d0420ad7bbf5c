"""A bot that is a program in any language: `--bot exec:COMMAND`."""

import os
import shlex
import signal
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from queue import SimpleQueue
from random import Random
from subprocess import PIPE, Popen
from threading import Semaphore, Thread

from uno_protocol.events import Event
from uno_protocol.moves import Move
from uno_protocol.notation import write_move
from uno_protocol.problem import BadInput, Problem
from uno_protocol.view import View
from uno_tui.bots import Bot
from uno_tui.bots.levels import find_bot
from uno_tui.bots.question import question

GRACE_S = 1.0
"""How long a program has to end by itself, once its input has ended."""
_PREFIX = "exec:"
_LINE_BYTES = 1024


def is_program(name: str) -> bool:
    return name.startswith(_PREFIX)


def open_bot(name: str) -> AbstractContextManager[Bot]:
    """The bot that a `--bot` names. If it is a program, it runs for the length of the block."""
    return closing(ProgramBot(name)) if is_program(name) else nullcontext(find_bot(name))


class ProgramBot:
    """A `Bot` that writes each question to a process, and waits for the line that answers it.

    As with any bot, it is the caller who notices a hang. `close` may come from another thread.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._process = _start(name)
        self._questions = Semaphore(0)
        """Counts those that are not answered yet."""
        self._answers: SimpleQueue[str | Problem] = SimpleQueue()
        self._exit_watcher = Thread(target=self._end_group_after_exit, daemon=True)
        self._exit_watcher.start()
        Thread(target=self._read_answers, daemon=True).start()

    def __call__(self, view: View, events: Sequence[Event], dice: Random) -> Move | None:
        moves = {write_move(move): move for move in view.legal_moves()}
        self._questions.release()
        self._write(question(view, events, dice.getrandbits(31), moves))
        answer = self._answers.get()
        if isinstance(answer, Problem):
            raise answer
        if answer not in moves and (answer or view.my_turn):
            raise Problem("bot_talks_nonsense", bot=self._name, answer=repr(answer[:60]))
        return moves.get(answer)

    def close(self) -> None:
        """End the program, and every process that it has started."""
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._exit_watcher.join(GRACE_S)
        self._process.kill()
        self._exit_watcher.join()

    def _write(self, data: bytes) -> None:
        assert self._process.stdin is not None
        # If the program is gone, the reader of its answers says why.
        with suppress(OSError, ValueError):
            while data:
                data = data[self._process.stdin.write(data) :]

    def _read_answers(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while line := output.readline(_LINE_BYTES):
                if len(line) == _LINE_BYTES or not self._questions.acquire(blocking=False):
                    self._answers.put(Problem("bot_floods", bot=self._name))
                    self._process.kill()
                    return
                self._answers.put(" ".join(line.decode("utf-8-sig", "replace").split()))
        self._answers.put(Problem("bot_exited", bot=self._name, status=self._process.wait()))

    def _end_group_after_exit(self) -> None:
        """At once, or a child that shares the program's output would make it look hung."""
        self._process.wait()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)


def _start(name: str) -> Popen[bytes]:
    """In a session of its own, so that all which it starts can be ended together."""
    try:
        command = shlex.split(name.removeprefix(_PREFIX))
        if not command:
            raise BadInput("bot_has_no_command")
        return Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, start_new_session=True)
    except (OSError, ValueError) as error:
        detail = error.strerror if isinstance(error, OSError) else error
        raise BadInput("bot_not_started", bot=name, detail=detail) from None
