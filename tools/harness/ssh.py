"""Stock SSH clients against a door on loopback, with none of the account's keys or settings."""

import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

import asyncssh

from tools.harness.programs import need
from tools.harness.terminal import PATIENCE_S
from uno_tui.storage.folders import data_folder
from uno_tui.storage.text_files import write_private

NAME_PROMPT = "What should the others call you"
WAY_BACK = r"ssh -p \d+ [a-z2-7]{32}@127\.0\.0\.1"


def ssh_key(folder, name):
    need("ssh")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    return folder / name


def reuse_rsa_host_key():
    """Give this home the RSA key of earlier tests: to make one takes longer than many a test."""
    if not (path := data_folder("door") / "host_key_rsa").exists():
        write_private(path, _rsa_key())


@cache
def _rsa_key():
    return asyncssh.generate_private_key("ssh-rsa").export_private_key().decode()


def ssh(command, folder, *options, keys=(), program="ssh"):
    """The door's own command, with options put in. It must split into words as it is."""
    need("ssh")
    _, _, port, destination = command.split()
    settings = [
        f"Port={port}",
        f"UserKnownHostsFile={folder}/known_hosts",
        "GlobalKnownHostsFile=/dev/null",
        "StrictHostKeyChecking=accept-new",
        "IdentitiesOnly=yes",
        *(f"IdentityFile={key}" for key in keys or ["none"]),
    ]
    if "-A" not in options:
        settings.append("IdentityAgent=none")
    assert destination.endswith("@127.0.0.1")
    return [program, "-F", "/dev/null", *(f"-o{each}" for each in settings), *options, destination]


def dbclient(command, *options):
    """Dropbear's client, which keeps its known hosts in the test's home."""
    _, _, port, destination = command.split()
    return [need("dbclient"), "-y", "-p", port, *options, destination]


def plink(command, fingerprint, *options):
    """PuTTY's client."""
    _, _, port, destination = command.split()
    settings = ["-ssh", "-noagent", "-noshare", "-hostkey", fingerprint, "-P", port]
    return [need("plink"), *settings, *options, destination]


def attempt(command):
    """Run it with no terminal. Returns the exit status and all that it printed."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE_S,
        start_new_session=True,
    )
    return done.returncode, done.stdout


def guest_processes(host):
    """The folders in /proc of the processes that a host's fork server has started."""
    return [each for server in children(host.pid) for each in children(server.name)]


def children(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += [Path("/proc", pid) for pid in listing.read_text().split()]
    return found


class Door:
    """A headless host with a door, in a process of its own."""

    def __init__(self, processes, *flags, env=None, makes_every_key=False):
        if not makes_every_key:
            reuse_rsa_host_key()
        self.processes, self.folder = processes, processes.folder
        self.host = processes.host("--ssh", 0, *flags, env=env)
        self.opened = self.host.next("open")
        self.command = self.opened["ssh"]

    def enter(self, *options, command=None, keys=(), env=None):
        words = ssh(command or self.command, self.folder, *options, keys=keys)
        return self.processes.terminal(words, env=env)

    def sit(self, name, keys=()):
        guest = self.enter(keys=keys)
        guest.see(NAME_PROMPT)
        guest.press(name, "enter")
        guest.see(rf"{name}( \d)? +you")
        return guest
