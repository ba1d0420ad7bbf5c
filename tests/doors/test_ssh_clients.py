"""The door with other clients than OpenSSH, with old settings, and in other locales."""

import re

import pytest

from tools.harness.ssh import NAME_PROMPT, Door, attempt, dbclient, plink, ssh


@pytest.mark.parametrize("program", ["dbclient", "plink"])
def test_another_client_gets_in_and_is_told_why_when_it_does_not(processes, program):
    door = Door(processes)

    def client(command, *options):
        if program == "dbclient":
            return dbclient(command, *options)
        return plink(command, door.opened["ssh_fingerprint"], "-no-antispoof", *options)

    guest = processes.terminal(client(door.command, "-t"))
    guest.see(NAME_PROMPT)
    guest.press("Ana", "enter")
    guest.see(r"Ana +you")

    wrong = processes.terminal(client(re.sub(".@", "@", door.command), "-t"))
    wrong.see("This command opens no table")
    wrong.exit_status()
    assert NAME_PROMPT not in wrong.text
    without_terminal = processes.terminal(client(door.command, "-T"))
    without_terminal.see("The game needs a terminal")
    assert without_terminal.exit_status() == 1


def test_a_client_with_no_curve25519_or_ed25519_gets_in(processes):
    door = Door(processes)
    for host_key, exchange in (
        ("ecdsa-sha2-nistp256", "ecdh-sha2-nistp256"),
        ("rsa-sha2-256", "diffie-hellman-group14-sha256"),
    ):
        (door.folder / "known_hosts").unlink(missing_ok=True)
        guest = door.enter(f"-oHostKeyAlgorithms={host_key}", f"-oKexAlgorithms={exchange}")
        guest.see(NAME_PROMPT)


def test_the_door_speaks_each_guests_language_and_not_the_hosts(processes):
    door = Door(processes, "--lang", "fr")
    for locale, refusal in (
        ("LANG=ru_RU.UTF-8", "Игре нужен терминал"),
        ("LC_ALL=fr_FR.UTF-8", "Le jeu a besoin d’un terminal"),
        ("LANG=zh_CN.UTF-8", "游戏需要终端"),
        ("LANG=de_DE.UTF-8", "The game needs a terminal"),
    ):
        status, said = attempt(ssh(door.command, door.folder, f"-oSetEnv={locale}"))
        assert status == 1 and refusal in said
