"""Programs that some tests need. Without one they are skipped, with the command to install it."""

import os
import shutil

import pytest

_PACKAGES = {
    "caddy": "caddy",
    "chromium-headless-shell": "chromium-headless-shell",
    "dbclient": "dropbear-bin",
    "jq": "jq",
    "mosquitto": "mosquitto",
    "mosquitto_passwd": "mosquitto",
    "openssl": "openssl",
    "plink": "putty-tools",
    "setsid": "util-linux",
    "ssh": "openssh-client",
    "systemd-analyze": "systemd",
}


def need(program):
    """Returns its path."""
    if path := shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin"):
        return path
    pytest.skip(f"needs {program}: sudo apt install {_PACKAGES[program]}")
