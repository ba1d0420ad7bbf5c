"""A target beside its baseline and its result."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import NamedTuple

from uno_protocol.limits import MAX_SPECTATORS

MOST_MB_A_GUEST = 2.0


class Row(NamedTuple):
    what: str
    target: str
    baseline: str
    result: str
    met: bool


def memory_row(guest: str, megabytes_with: Callable[[int], Coroutine[None, None, float]]) -> Row:
    """What one more such guest costs a host, from its memory with one and with the most."""
    alone, crowded = (asyncio.run(megabytes_with(guests)) for guests in (1, MAX_SPECTATORS))
    each = (crowded - alone) / (MAX_SPECTATORS - 1)
    return Row(
        f"{guest} in the host, mean of {MAX_SPECTATORS - 1}",
        f"< {MOST_MB_A_GUEST:g} MB",
        f"{alone:.0f} MB with one",
        f"{each:.2f} MB",
        each < MOST_MB_A_GUEST,
    )


def show(rows: list[Row]) -> None:
    lines = [("", "", "target", "baseline", "result")]
    lines += [("ok" if row.met else "MISS", *row[:4]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip(), flush=True)
