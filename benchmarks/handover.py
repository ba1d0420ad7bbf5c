"""How long a planned handover stops a table, from the heir's yes until all are at the new one."""

import asyncio
import time
from contextlib import AsyncExitStack
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.report import Row, show
from benchmarks.tables import SEATS, scratch_home
from tools.harness.processes import Processes, free_port
from tools.harness.running import new_table, play, until
from uno_protocol.requests import HandOver
from uno_protocol.rules import Rules
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.runtime.hosting.table_config import NetworkOptions
from uno_tui.runtime.playing.session import host_table, join_table
from uno_tui.storage.seats import JoinTarget

MOST_S = 2.0


async def hand_round_the_table(where: str, network: NetworkOptions) -> Row:
    async with AsyncExitStack() as opened:
        table = new_table(Rules(target=10_000), network, policies=WITH_SCREEN, starts_with=SEATS)
        began = time.perf_counter()
        sessions = [await host_table(table, "Player 1", None, None)]
        for seat in range(2, SEATS + 1):
            sessions.append(await join_table(JoinTarget(str(sessions[0].invite)), f"Player {seat}"))
        opening_s = time.perf_counter() - began
        for session in sessions:
            opened.push_async_callback(session.end, "broken_off")
        guests, times = [each.guest for each in sessions], []
        await play(guests, lambda: guests[0].table.round == 4 and guests[0].table.step > 5)
        for host, heir in pairwise(sessions):
            host.guest.ask(HandOver(heir.guest.table.you))
            await until(lambda heir=heir: heir.takeover.machine.chance)
            began = time.perf_counter()
            heir.takeover.accept()
            await until(
                lambda heir=heir: (
                    heir.hosted
                    and all(
                        each.invite.code == heir.hosted.code and not each.guest.waiting
                        for each in sessions
                    )
                )
            )
            times.append(time.perf_counter() - began)
    result = f"{median(times):.2f} s, at most {max(times):.2f} s"
    baseline = f"{opening_s:.2f} s to open and join"
    return Row(
        f"a planned handover, {where}", f"< {MOST_S:g} s", baseline, result, max(times) < MOST_S
    )


def measure() -> list[Row]:
    with scratch_home() as folder, Processes(Path(folder)) as processes:
        processes.mosquitto(port := free_port())
        places = {
            "embedded broker": NetworkOptions(bind="127.0.0.1", port=0),
            "mosquitto": NetworkOptions(bind="127.0.0.1", broker=f"mqtt://127.0.0.1:{port}"),
        }
        return [asyncio.run(hand_round_the_table(*place)) for place in places.items()]


if __name__ == "__main__":
    show(measure())
