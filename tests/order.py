"""Puts the files that wait for processes and clocks first, and those that only compute last.

A file stays with one worker, so a slow one that began late would end alone, with the cores idle.
"""

from collections import defaultdict
from statistics import mean

import pytest


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    marked = defaultdict(list)
    for item in items:
        marked[item.path].append(item.get_closest_marker("integration") is not None)
    share = {path: mean(marks) for path, marks in marked.items()}
    items.sort(key=lambda item: -share[item.path])
