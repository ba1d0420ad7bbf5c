"""`make picture`: the README's picture, taken of the real table."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from tests.kit.processes import home_at
from tests.kit.scenes import mid_round


async def take(path):
    stage, play = mid_round()
    async with stage.app.run_test(size=(120, 36)) as pilot:
        await play(pilot)
        await pilot.pause()
        picture = stage.app.export_screenshot()
    # A picture in a page may not fetch a font, and some viewers drop leading spaces unless told.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,")
    path.write_text(picture.replace("<svg ", '<svg xml:space="preserve" ', 1), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(home_at(home))
        asyncio.run(take(Path(sys.argv[1])))
