"""`make bench`, or `python -m benchmarks [NAME ...]`. Run it on an idle machine."""

import compileall
import subprocess
import sys

ALL = (
    "latency",
    "far",
    "handover",
    "long_match",
    "screens",
    "history",
    "door",
    "web",
    "one_link",
    "scale",
    "big_club",
    "ratings",
    "bots",
    "review",
    "hints",
    "tournament",
)

if __name__ == "__main__":
    # As an install does. The baselines' libraries are compiled, even where Python writes no cache.
    for package in ("uno_tui", "protocol"):
        compileall.compile_dir(package, quiet=1)
    # A process for each, so that none is measured with another's imports and garbage.
    statuses = []
    for name in sys.argv[1:] or ALL:
        print(f"\n{name}", flush=True)
        statuses.append(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]))
    sys.exit(any(statuses))
