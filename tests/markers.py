"""Gives the marker `integration` to each test that needs an outside program or real time.

It follows from what a test uses, so nobody has to remember it. `make quick` leaves those out.
"""

import inspect
from functools import cache

import pytest

_FIXTURES = {"processes", "running", "snap_compare"}
_NAMES = {"need", "Processes", "subprocess", "asyncio", "wait_for"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _FIXTURES & set(item.fixturenames) or is_integration(item.function):
            item.add_marker(pytest.mark.integration)


@cache
def is_integration(function):
    """Whether it runs on a real event loop, or it or a helper of ours names one of `_NAMES`."""
    waiting, seen = [inspect.unwrap(function)], set()
    while waiting:
        seen.add(each := waiting.pop())
        names = _names_in(each.__code__)
        if inspect.iscoroutinefunction(each) or names & _NAMES:
            return True
        named = (each.__globals__.get(name) for name in names)
        waiting += {helper for helper in named if _is_helper(helper)} - seen
    return False


def _names_in(code):
    """The names that it uses, also in the functions within it."""
    return set(code.co_names).union(*map(_names_in, filter(inspect.iscode, code.co_consts)))


def _is_helper(thing):
    return inspect.isfunction(thing) and thing.__module__.startswith(("tests.", "tools."))
