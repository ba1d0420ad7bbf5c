"""Earlier releases, taken from this repository's history, to play against."""

import compileall
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

FIRST = "e3c1c59"
_ROOT = Path(__file__).parents[2]


def install(commit, folder):
    """Unpack a release, and return the variables under which `python -m uno_tui` runs it."""
    archive = subprocess.run(
        ["git", "archive", commit, "uno_tui", "protocol"], cwd=_ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip(f"needs commit {commit} of this repository: git fetch --unshallow")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
    compileall.compile_dir(folder, quiet=1)
    env = {"PYTHONPATH": f"{folder}:{folder}/protocol", "PYTHONSAFEPATH": "1"}
    where = "import uno_tui, uno_protocol; print(uno_tui.__file__, uno_protocol.__file__)"
    found = subprocess.check_output([sys.executable, "-c", where], env=env, text=True)
    assert [path.startswith(str(folder)) for path in found.split()] == [True, True]
    return env
