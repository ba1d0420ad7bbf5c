"""The keys by which ssh recognises this machine's door. All of an account's tables share them."""

import logging
import os
from pathlib import Path

import asyncssh

from uno_protocol.problem import BadInput
from uno_tui.storage.folders import data_folder
from uno_tui.storage.locks import Lock
from uno_tui.storage.text_files import write_private

logger = logging.getLogger(__name__)

_ALGORITHM_BY_FILE = {
    "host_key": "ssh-ed25519",
    "host_key_ecdsa": "ecdsa-sha2-nistp256",
    "host_key_rsa": "ssh-rsa",
}


def host_keys() -> list[asyncssh.SSHKey]:
    """Load the keys, making any that are missing. Ed25519 is first; old clients need the others."""
    folder = data_folder("door")
    return [_host_key(folder / name, algorithm) for name, algorithm in _ALGORITHM_BY_FILE.items()]


def _host_key(path: Path, algorithm: str) -> asyncssh.SSHKey:
    if not os.path.exists(path):
        key = asyncssh.generate_private_key(algorithm)
        try:
            _save_unless_present(key, path)
        except OSError as error:
            # A table is played even where nothing can be saved, and says so itself.
            logger.warning("The SSH host key %s could not be saved: %s", path.name, error.strerror)
            return key
    try:
        # The key is our own, and checking an RSA key takes longer than opening a table.
        return asyncssh.read_private_key(path, unsafe_skip_rsa_key_validation=True)
    except OSError as error:
        raise BadInput("unreadable_file", path=path, detail=error.strerror) from None
    except ValueError:
        raise BadInput("store_damaged", path=path) from None


def _save_unless_present(key: asyncssh.SSHKey, path: Path) -> None:
    """Save a key. Of two tables that open at once, both use the first one's."""
    lock = Lock(path)
    lock.take(wait_s=10)
    try:
        if not path.exists():
            write_private(path, key.export_private_key().decode())
    finally:
        lock.release()
