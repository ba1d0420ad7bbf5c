"""The files of broker_config/, run on loopback with only ports, addresses and paths changed."""

import re
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import aiomqtt

from tools.harness.processes import free_port, is_listening, wait_for
from tools.harness.programs import need
from uno_protocol.address import Address
from uno_tui.net.broker import Broker

SHIPPED = Path(__file__).parents[2] / "broker_config"


@contextmanager
def open_folder():
    """Started by root, mosquitto becomes a user who may not enter pytest's folders."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def shipped(name, port, secrets=None):
    text = (SHIPPED / name).read_text().replace("/etc/mosquitto/certs/uno", str(secrets))
    return re.sub(r"(?m)^listener .*", f"listener {port} 127.0.0.1", text)


def script(name, *arguments):
    """Returns the password that it made."""
    need("mosquitto")
    need("openssl")
    printed = subprocess.check_output([SHIPPED / name, *arguments], text=True)
    return re.search(r"password: (\S+)", printed)[1]


def start(processes, port, text):
    config = processes.folder / f"mosquitto-{port}.conf"
    config.write_text(text)
    return processes.mosquitto(port, config)


class Public(NamedTuple):
    broker: Broker
    secrets: Path
    websocket: Broker | None

    @property
    def url(self):
        return f"mqtts://uno@{self.broker.address}"

    @property
    def env(self):
        return {
            "UNO_TUI_BROKER_PASSWORD": self.broker.password,
            "UNO_TUI_BROKER_HOST": self.broker.address.host,
        }


def public(processes, secrets, name="127.0.0.1", more="", websockets=False):
    port, password = free_port(), script("make-secrets.sh", name, secrets)
    broker = Broker(Address(name, port, True, user="uno"), password, f"{secrets}/ca.crt")
    text, websocket = shipped("public.conf", port, secrets) + more, None
    if websockets:
        websocket = replace(broker, address=broker.address._replace(port=free_port(), path="/mqtt"))
        text += shipped("websockets.conf", websocket.address.port, secrets)
    start(processes, port, text)
    if websocket:
        wait_for(lambda: is_listening(websocket.address.port), "the WebSocket listener")
    return Public(broker, secrets, websocket)


def client(broker):
    host, port, tls, *_ = broker.address
    login = {"username": broker.address.user, "password": broker.password}
    return aiomqtt.Client(
        host, port, tls_context=broker.tls_context() if tls else None, timeout=60, **login
    )
