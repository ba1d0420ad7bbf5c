import pytest

from tests.kit.running import Running
from uno_tui.net import mqtt
from uno_tui.runtime import guest


@pytest.fixture
async def running(monkeypatch):
    """On a busy machine a slow answer must not pass for none."""
    monkeypatch.setattr(guest, "NO_TABLE_S", 60)
    monkeypatch.setattr(mqtt, "_ANSWER_S", 60)
    async with Running() as opened:
        yield opened
