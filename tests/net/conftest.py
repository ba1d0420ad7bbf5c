import pytest

from tools.harness.mosquitto import open_folder, public, shipped, start
from tools.harness.processes import Processes, free_port
from tools.harness.terminal import PATIENCE_S
from uno_protocol.address import Address
from uno_tui.net import dialling, mqtt, streams
from uno_tui.net.broker import Broker


@pytest.fixture(scope="module")
def folder():
    with open_folder() as made:
        yield made


@pytest.fixture(scope="module")
def far(folder):
    """A club's broker: TLS with a private authority, a login, and a WebSocket listener."""
    with Processes(folder) as processes:
        yield public(processes, folder / "far", websockets=True)


@pytest.fixture
def plain(processes):
    port = free_port()
    start(processes, port, shipped("local.conf", port))
    return Broker(Address("127.0.0.1", port))


@pytest.fixture
def patient(monkeypatch):
    """Where the broker does answer, a busy machine is not to look like one that does not."""
    monkeypatch.setattr(dialling, "CONNECT_S", PATIENCE_S)
    monkeypatch.setattr(streams, "ANSWER_S", PATIENCE_S)
    monkeypatch.setattr(mqtt, "_ECHO_S", PATIENCE_S)
