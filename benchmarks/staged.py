"""The app on a staged table, for the screen benchmark. F9 is an update from the host."""

import asyncio
import sys

from msgspec.structs import replace

from tools.harness import scenes
from uno_protocol.cards import Card
from uno_protocol.events import Played


async def main(scene: str) -> None:
    stage, play = getattr(scenes, scene)()

    def update() -> None:
        """The dearest kind: the turn comes or goes, so all cards change shade. The log scrolls."""
        table = stage.table
        turn = 1 - table.state.turn
        card = (Card.G5, Card.R5)[turn]
        table.state = replace(table.state, turn=turn, discards=(card,), colour=card.colour)
        table.saved.decision += 1
        table.note(Played(turn, (card,), card.colour), 1, 0)
        stage.hosted.table.pump()

    async def set_up(pilot) -> None:
        await play(pilot)
        # What is timed is the host making one packet, and one guest showing it.
        stage.hosted.table._save = lambda table: True
        for guest in stage.guests[1:]:
            await guest.close(say_goodbye=True)
        # Not as one of the table's keys, which would draw the screen once more.
        queue = stage.app.keys.waiting
        put = queue.put_nowait
        queue.put_nowait = lambda event: update() if event.key == "f9" else put(event)

    await stage.app.run_async(auto_pilot=set_up)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
