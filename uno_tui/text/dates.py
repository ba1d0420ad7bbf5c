"""Times as they are written in lists."""

from datetime import datetime


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
