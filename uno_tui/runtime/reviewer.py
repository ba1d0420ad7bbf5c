"""The process that reviews one round. Its subject comes on standard input.

It writes a line of JSON for each part that is done, and then one with the review. So it ends soon
after whoever reads them, however they end.
"""

import sys

from msgspec import json

from uno_tui.coach.review import Review, Subject, review_round

_PARTS = 20


def main() -> None:
    told = 0

    def progress(done: float) -> None:
        nonlocal told
        if (parts := int(done * _PARTS)) > told:
            told = parts
            _write(parts / _PARTS)

    _write(review_round(json.decode(sys.stdin.buffer.read(), type=Subject), progress))


def _write(news: float | Review) -> None:
    sys.stdout.buffer.write(json.encode(news) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
