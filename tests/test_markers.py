"""`make quick` leaves out what needs an outside program or real time, and nothing else."""

import subprocess

import pytest

from tests.markers import is_integration
from tools.harness.ssh import ssh_key


async def on_an_event_loop():
    pass


def through_the_harness():
    ssh_key(None, "key")


def in_an_inner_function():
    return lambda: subprocess.run(["true"])


def pure():
    return sorted([pure, 2])


@pytest.mark.parametrize(
    "test", [on_an_event_loop, through_the_harness, in_an_inner_function, pure]
)
def test_what_a_test_uses_decides(test):
    assert is_integration(test) == (test is not pure)


def test_a_fixture_brings_the_marker(request, processes):
    assert request.node.get_closest_marker("integration")
