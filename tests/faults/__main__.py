"""`python -m tests.faults N [FIRST_SEED]` plays N seeds on all the cores that it may use."""

import os
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from multiprocessing import Pool

from tests.faults.clubs import simulate_club
from tests.faults.hall import simulate_hall
from tests.faults.takeovers import simulate_takeovers
from tests.faults.tournament import simulate_tournament
from tests.faults.world import simulate


def outcome(seed, simulate=simulate):
    """What failed, if anything, and what the match went through."""
    began = time.process_time()
    try:
        world = simulate(seed)
    except Exception as failure:
        return f"seed {seed}: {failure!r}", Counter(cpu_s=time.process_time() - began)
    moves = sum(map(len, world.audit.steps.values()))
    return None, world.harm + Counter(moves=moves, cpu_s=time.process_time() - began)


def main():
    parser = ArgumentParser(prog="python -m tests.faults")
    parser.add_argument("seeds", type=int)
    parser.add_argument("first", type=int, nargs="?", default=0)
    parser.set_defaults(simulate=simulate)
    for flag, world, help in [
        ("--takeovers", simulate_takeovers, "hosts hand over, die and split"),
        ("--clubs", simulate_club, "the same at a club, to which the match then comes home"),
        ("--hall", simulate_hall, "people come and go between a club's hall and its tables"),
        ("--tournaments", simulate_tournament, "a tournament is played in that hall"),
    ]:
        parser.add_argument(flag, dest="simulate", action="store_const", const=world, help=help)
    flags = parser.parse_args()
    seeds = range(flags.first, flags.first + flags.seeds)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    failures, total = 0, Counter()
    with Pool(cores) as pool:
        for failure, counts in pool.imap_unordered(
            partial(outcome, simulate=flags.simulate),
            seeds,
            chunksize=10,
        ):
            total += counts
            if failure:
                failures += 1
                print(failure, file=sys.stderr, flush=True)
    print(f"{len(seeds)} seeds from {flags.first}: {failures} failed")
    for what, count in sorted(total.items()):
        print(f"{count:12,.0f}  {what}")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
