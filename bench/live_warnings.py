"""Counts the planted faults that are found, and the false warnings, for leaks and full disks.

By default it gives made-up series of samples to the C detectors. With --real it runs small PyTorch
jobs under `rerail run`, which needs root for a memory cgroup and a small file system.
"""

import argparse
import importlib
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
detectors = importlib.import_module("detectors")
live_jobs = importlib.import_module("live_jobs")


def row(kind: str, name: str, warned: int, runs: int) -> None:
    print(f"| {name.replace('_', ' ')} | {kind} | {warned} of {runs} |", flush=True)


def made_up(runs: int, seed: int) -> None:
    source = random.Random(seed)
    memory = {"healthy": [*detectors.HEALTHY_MEMORY, detectors.epoch_cache]}
    for kind, shapes in {**memory, "planted": detectors.LEAKS}.items():
        for shape in shapes:
            warned = sum(bool(detectors.try_memory(source, shape)) for _ in range(runs))
            row(kind, shape.__name__, warned, runs)
    disks = {"healthy": detectors.HEALTHY_DISKS, "planted": detectors.FILLING_DISKS}
    for kind, jobs in disks.items():
        for job in jobs:
            row(kind, job.__name__, sum(bool(job(source)) for _ in range(runs)), runs)


def real(runs: int) -> None:
    for name, cause in live_jobs.JOBS.items():
        said = [live_jobs.warnings_of(name) for _ in range(runs)]
        warned = sum(cause in each if cause else bool(each) for each in said)
        row("planted" if cause else "healthy", name, warned, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--runs", type=int, help="of each kind: 200 made-up ones, or 1 real one")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    print("| Job | Kind | Warned |\n|---|---|---|")
    if options.real:
        real(options.runs or 1)
    else:
        made_up(options.runs or 200, options.seed)


if __name__ == "__main__":
    main()
