"""A page's frames and intents in the fault simulation, and proof that it can fail."""

from collections import Counter

import pytest

from tests.faults.audit import Broken
from tests.faults.pages import simulate_page
from uno_protocol.page_stream import PageStream

HARMS = {"lost", "repeated", "late", "host restarted", "page reloaded", "relay frozen"}


def test_no_tap_counts_twice_and_the_page_catches_up_whatever_goes_wrong():
    worlds = [simulate_page(seed) for seed in range(40)]
    assert set(sum((each.harm for each in worlds), Counter())) >= HARMS
    assert sum(len(each.door.taps) for each in worlds) > 1000


@pytest.mark.parametrize(
    ("limit", "promise"), [(8 * 1024, "a tap counted twice"), (2**20, "skipped or drawn twice")]
)
def test_a_side_that_takes_a_message_again_is_caught(monkeypatch, limit, promise):
    receive = PageStream.receive

    def forgetful(stream, packet, now):
        messages = receive(stream, packet, now)
        if stream._longest != limit or stream._heard < 2:
            return messages
        stream.last = messages or getattr(stream, "last", [])
        return stream.last

    monkeypatch.setattr(PageStream, "receive", forgetful)
    with pytest.raises(Broken, match=promise):
        for seed in range(10):
            simulate_page(seed)
