"""A target beside its baseline and its result."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    target: str
    baseline: str
    result: str
    met: bool


def show(rows: list[Row]) -> None:
    lines = [("", "", "target", "baseline", "result")]
    lines += [("ok" if row.met else "MISS", *row[:4]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip(), flush=True)
