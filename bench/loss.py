"""Counts the planted faults that a loss warning finds, and the healthy jobs that get one."""

from __future__ import annotations

import argparse
import collections
import contextlib
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path
from typing import TextIO

import loss_jobs
import numpy as np
from loss_jobs import FAULTS, FORMS, FRAMEWORKS, UPSETS

BUILD = Path(__file__).resolve().parent.parent / "build"
HEALTHY = "healthy"
LENGTHS = (200, 500, 1000)


def run_job(trouble: str, form: str, chance: random.Random, out: TextIO) -> str | None:
    """Returns the cause to warn of, or HEALTHY, judged by the loss on all of the data and not by
    the output. Returns None where a fault did no harm, or an upset did."""
    if trouble in ("gan", "q-learning"):
        (loss_jobs.gan if trouble == "gan" else loss_jobs.q_learning)(300, out)
        return HEALTHY
    for fold in range(3 if trouble == "folds" else 1):
        job = loss_jobs.Job(trouble, chance, 200 if form in FRAMEWORKS else chance.choice(LENGTHS))
        start = job.measure()
        print(f"Fold {fold + 1}" if trouble == "folds" else "Starting", file=out)
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
            (FORMS | FRAMEWORKS)[form](job, out)
    end = job.measure()
    wrecked = end > max(3 * job.before, start / 2)
    if trouble in UPSETS:
        return HEALTHY if math.isfinite(end) and not wrecked else None
    return "model.nan" if not math.isfinite(end) else "model.diverged" if wrecked else None


def warnings_of(log: Path) -> tuple[set[str], set[str]]:
    """What `rerail explain` warns of, and what would have been said while the job ran."""
    explain = [str(BUILD / "rerail"), "explain", "--format", "json", str(log)]
    verdict = json.loads(subprocess.run(explain, capture_output=True, check=False).stdout)
    follow = [str(BUILD / "tests" / "follow_loss"), "64", str(log)]
    said = json.loads(subprocess.run(follow, capture_output=True, check=True).stdout)["said"]
    return (
        {warning["id"] for warning in verdict["warnings"]},
        {"model.diverged" if each["what"] == "loss-diverged" else "model.nan" for each in said},
    )


def make_logs(folder: Path, seed: int, frameworks: bool) -> None:
    """Each log's name ends with its right answer."""
    chance = random.Random(seed)
    np.random.seed(seed)
    np.seterr(all="ignore")
    forms = [*FORMS, *FORMS, *(FRAMEWORKS if frameworks else ())]
    jobs = [(trouble, form) for trouble in FAULTS + UPSETS for form in forms]
    for index, (trouble, form) in enumerate(jobs + [("gan", "own"), ("q-learning", "own")] * 3):
        log = folder / "output"
        with log.open("w", newline="") as out:
            truth = run_job(trouble, form, chance, out)
        log.rename(folder / f"{seed}-{index}, {trouble}, {form}, {truth}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="leave out Trainer and Lightning")
    parser.add_argument("--keep", type=Path, help="a folder for the logs; those in it are reused")
    arguments = parser.parse_args()
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        if not any(folder.iterdir()):
            with contextlib.chdir(scratch):
                make_logs(folder, arguments.seed, not arguments.quick)
        for log in sorted(folder.glob("*, *")):
            truth = log.name.rpartition(", ")[2]
            if truth == "None":
                continue
            counts[truth, "jobs"] += 1
            for when, warned in zip(("explain", "live"), warnings_of(log)):
                hit = bool(warned) if truth == HEALTHY else truth in warned
                counts[truth, when] += hit
                if hit == (truth == HEALTHY):
                    print(f"wrong, {when}: {log.name}")
    for truth in ("model.nan", "model.diverged", HEALTHY):
        print(
            f"{truth}: of {counts[truth, 'jobs']} jobs, explain warns of "
            f"{counts[truth, 'explain']}, and {counts[truth, 'live']} are warned while they run"
        )


if __name__ == "__main__":
    main()
