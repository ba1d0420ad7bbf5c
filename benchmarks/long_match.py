"""A match ten times the usual length: its last tenth against its first, and resuming it."""

import asyncio
import gc
import time
from statistics import median

import psutil

from benchmarks.report import Row, show
from benchmarks.tables import Game, game, scratch_home
from uno_protocol.rules import Rules
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import read_table

RULES = Rules(target=5000)
FLAT = 1.25
"""How much the end may exceed the beginning."""
PAIRS = 1000


def near_the_end(table: Game) -> bool:
    state = table.hosted.table.host.table.state
    return state is not None and max(state.scores) >= 0.9 * RULES.target


def packet_sizes(table: Game) -> list[int]:
    """From now on, the length of all that the host sends in a round is added to the list."""
    sizes, send = [], table.hosted.links.send

    def measuring(outgoing: list[OutgoingPacket]) -> None:
        if table.hosted.table.host.table.saved.stage == "play":
            sizes.extend(len(letter.packet) for letter in outgoing)
        send(outgoing)

    table.hosted.links.send = measuring
    return sizes


async def time_and_size() -> list[Row]:
    """The old match and a new one move in turns, so that a busy machine slows both alike."""
    async with game(RULES, None) as old:
        moves = 0
        while not near_the_end(old) and await old.move():
            moves += 1
        async with game(RULES, None) as new:
            sizes, pairs = [packet_sizes(new), packet_sizes(old)], []
            while len(pairs) < PAIRS and (late := await old.move()):
                pairs.append((await new.move(), late))
        while await old.move():
            moves += 1
        rounds = len(old.hosted.table.host.table.records)

    began = time.perf_counter()
    resumed = await open_place(read_table(old.hosted.store.path))
    resume_s = time.perf_counter() - began
    assert len(resumed.table.host.table.records) == rounds
    await resumed.close("for_good")

    first_ms, last_ms = (1000 * median(pair[end].whole_s for pair in pairs) for end in (0, 1))
    first_bytes, last_bytes = map(max, sizes)
    return [
        flat("time per move, with the disk", first_ms, last_ms, "{:.2f} ms"),
        flat("largest update", first_bytes, last_bytes, "{:.0f} bytes"),
        Row(
            f"resuming after {rounds} rounds and {moves + len(pairs)} moves",
            "< 1 s",
            "",
            f"{1000 * resume_s:.0f} ms",
            resume_s < 1,
        ),
    ]


async def memory() -> list[Row]:
    """Only the record of the match grows, which every party keeps for the replay."""
    process, marks = psutil.Process(), []
    async with game(RULES, None) as table:
        hosted = table.hosted.table.host.table
        while await table.move():
            tenth = not marks and max(hosted.state.scores) >= RULES.target / 10
            if tenth or hosted.saved.stage == "over":
                gc.collect()
                marks.append((process.memory_info().rss / 2**20, sum(map(len, hosted.records))))
    (first_mib, _), (last_mib, record_bytes) = marks
    what = f"memory of the host and four guests, each with a record of {record_bytes // 1024} KiB"
    return [flat(what, first_mib, last_mib, "{:.1f} MiB")]


def flat(what: str, first: float, last: float, unit: str) -> Row:
    target = f"≤ {FLAT:g}× the first tenth"
    return Row(
        f"target=5000: {what}", target, unit.format(first), unit.format(last), last <= FLAT * first
    )


def measure() -> list[Row]:
    with scratch_home():
        return [*asyncio.run(memory()), *asyncio.run(time_and_size())]


if __name__ == "__main__":
    show(measure())
