"""Measures what `rerail run` costs a healthy job. Each pair is run alternately, in one go."""

from __future__ import annotations

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Callable

RUN = [str(Path(__file__).resolve().parent.parent / "build" / "rerail"), "run", "--"]

TRAIN = """
import statistics, time, torch
torch.manual_seed(0)
model = torch.nn.TransformerEncoderLayer(128, 4, 256, dropout=0.0, batch_first=True)
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(8, 64, 128)
times = []
for step in range(400):
    began = time.perf_counter()
    optimizer.zero_grad()
    model(batch).square().mean().backward()
    optimizer.step()
    print(f"step {step}")
    times.append(time.perf_counter() - began)
print(statistics.mean(times[50:]))
"""
# With nothing to compute, what the hook adds to a step stands out from the machine's noise. The
# step has all that a probe listens to: a batch, a module, a collective and an optimizer.
IDLE = """
import time, torch
import torch.distributed as dist
dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.0)
loader = torch.utils.data.DataLoader(torch.ones(1000, 1))
def timed():
    began = time.perf_counter()
    for batch in loader:
        model(batch).backward()
        optimizer.step()
    return (time.perf_counter() - began) / len(loader)
print(min(timed() for _ in range(10)))
"""
PRINT = "for step in range({}): print('step', step, 'loss', 0.5, 'lr', 3e-4, flush={})"
# The supervisor is the job's parent.
PEAK = "grep VmHWM /proc/$PPID/status >&2"


def wall(command: list[str] | str) -> float:
    began = time.perf_counter()
    subprocess.run(command, shell=isinstance(command, str), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def cpu_seconds(command: list[str]) -> float:
    """Of every process that it starts, with its output read from a pipe."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.PIPE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def step_seconds(prefix: list[str], job: str) -> float:
    done = subprocess.run([*prefix, sys.executable, "-c", job], stdout=subprocess.PIPE, check=True)
    return float(done.stdout.split()[-1])


def alternate(
    rounds: int, bare: Callable[[], float], guarded: Callable[[], float]
) -> tuple[float, float]:
    pairs = [(bare(), guarded()) for _ in range(rounds)]
    return statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs)


def peak_mib(job: str) -> float:
    done = subprocess.run(
        [*RUN, "sh", "-c", f"{job}; {PEAK}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return int(done.stderr.split()[-2]) / 1024


def write_log(path: Path) -> None:
    with path.open("w") as log:
        step = 0
        while log.tell() < 150e6:
            log.writelines(
                f"[rank{n % 8}]: step {n} | lr 3.0e-04 | loss {n % 997 / 997:.5f} | 41 samples/s\n"
                for n in range(step, step + 10000)
            )
            step += 10000


def measure_start_up(rounds: int) -> None:
    def compare(name: str, run: list[str], command: list[str]) -> None:
        added = []
        for measure in (wall, cpu_seconds):
            pair = alternate(rounds, partial(measure, command), partial(measure, run + command))
            added.append(1000 * (pair[1] - pair[0]))
        print(f"start-up of {name}: {added[0]:.1f} ms added, and {added[1]:.1f} ms of CPU time")

    python = [sys.executable, "-c", ""]
    compare("true", [*RUN[:2], "--dir", "true-runs", "--"], ["true"])
    compare("python", RUN, python)

    # As in an image that has no bytecode for the hook, and where Python may not write any.
    build = Path(RUN[0]).parent
    shutil.copytree(build / "hook", "plain/hook", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("rerail", "librerail-hook.so"):
        shutil.copy(build / name, "plain")
    uncompiled = ["plain/rerail", "run", "--dir", "plain/runs", "--"]
    compare("python, with no bytecode for the hook", uncompiled, [sys.executable, "-B", "-c", ""])

    model = next(Path("true-runs").iterdir())
    for number in range(500):
        shutil.copytree(model, f"full/20200101-000000-{number:06}")
    compare("python, with 500 recorded runs", [*RUN[:2], "--dir", "full", "--"], python)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--start-up", action="store_true", help="measure nothing else")
    arguments = parser.parse_args()
    rounds = arguments.rounds
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(RERAIL_DIR=f"{folder}/runs", OMP_NUM_THREADS="1")
        # With the second, a hook that pip has not compiled would be compiled at each start.
        for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        measure_start_up(5 * rounds)
        if arguments.start_up:
            return

        for lines, flush in ((1_000_000, False), (300_000, True)):
            command = [sys.executable, "-c", PRINT.format(lines, flush)]
            bare, guarded = alternate(
                rounds, partial(cpu_seconds, command), partial(cpu_seconds, RUN + command)
            )
            print(f"CPU time of a job that only prints, flush={flush}: {guarded / bare:.2f} times")

        write_log(Path("log"))
        tee, relay = alternate(
            rounds,
            lambda: wall("cat log | tee copy | cat; rm copy"),
            lambda: wall(f"'{RUN[0]}' run -- cat log | cat; rm -r runs"),
        )
        print(f"relaying and recording 150 MB: {100 * tee / relay:.0f}% of the speed of tee")

        for job, load in (
            ("cat log", "150 MB"),
            ("for i in $(seq 20); do cat log; done", "3 GB"),
            (f"for i in $(seq 5000); do {sys.executable} -c ''; done", "5,000 Python processes"),
        ):
            print(f"supervisor's peak memory after {load}: {peak_mib(job):.1f} MiB")

        def steps(job: str) -> tuple[float, float]:
            return alternate(rounds, lambda: step_seconds([], job), lambda: step_seconds(RUN, job))

        bare, guarded = steps(TRAIN)
        print(f"a {1000 * bare:.1f} ms training step: {100 * (guarded / bare - 1):+.1f}%")
        bare, guarded = steps(IDLE)
        print(f"a step with nothing to compute: {1e6 * (guarded - bare):.1f} microseconds added")


if __name__ == "__main__":
    main()
