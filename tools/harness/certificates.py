"""A mosquitto with no login, behind a certificate that signs itself."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from tools.harness.mosquitto import start
from tools.harness.processes import free_port
from tools.harness.programs import need
from uno_protocol.address import Address


class SelfSigned(NamedTuple):
    address: Address
    certificate: Path


def self_signed(processes, folder, days=1, serial=1):
    """With negative `days`, the certificate has expired."""
    port, openssl = free_port(), need("openssl")
    key, request, certificate = (folder / f"{port}.{kind}" for kind in ("key", "csr", "crt"))
    for command in (
        f"req -newkey rsa:2048 -nodes -subj /CN=relay -keyout {key} -out {request} "
        "-addext subjectAltName=IP:127.0.0.1",
        f"x509 -req -in {request} -key {key} -out {certificate} -copy_extensions copy "
        f"-days {days} -set_serial {serial}",
    ):
        subprocess.run([openssl, *command.split()], check=True, capture_output=True)
    key.chmod(0o644)
    listener = f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}\n"
    start(processes, port, f"allow_anonymous true\n{listener}")
    return SelfSigned(Address("127.0.0.1", port, tls=True), certificate)
