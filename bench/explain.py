"""Measures what `rerail explain` costs, beside a search of the same log, and on two cores."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any, Callable, Iterable

import logs

ROOT = Path(__file__).resolve().parent.parent
RERAIL = str(ROOT / "build" / "rerail")
EXPLAIN = [RERAIL, "explain", "--format", "json"]
WORDS = "error|exception|traceback|killed|timeout"


def cpu_seconds(command: list[str]) -> float:
    before = getrusage(RUSAGE_CHILDREN)
    # Given /dev/null, a search may stop at its first hit.
    if subprocess.run(command, stdout=subprocess.PIPE).returncode not in (0, 1):
        sys.exit(f"failed: {' '.join(command)}")
    after = getrusage(RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


def explain(log: Path) -> tuple[Any, str]:
    """The verdict, and a line on it and its cost."""
    # A child of Python would count the interpreter's memory in its peak.
    done = subprocess.run(["time", "-f", "%e %U %S %M", *EXPLAIN, str(log)], capture_output=True)
    wall, user, system, kib = map(float, done.stderr.split()[-4:])
    verdict = json.loads(done.stdout)
    cause = verdict["cause"] or {"id": verdict["outcome"], "rank": None}
    rank = "" if cause["rank"] is None else f" on rank {cause['rank']}"
    capped = any(note.startswith("Limit reached") for note in verdict["notes"])
    return cause, (
        f"{wall:5.2f} s ({user + system:.2f} s of CPU), {kib / 1024:5.1f} MiB: "
        f"{cause['id']}{rank}{', limit reached' if capped else ''}"
    )


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Their medians. A busy machine then slows them all alike."""
    turns = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*turns)]


def check_verdict(cause: Any) -> None:
    if (cause["id"], cause["rank"]) != ("gpu-memory.exhausted", logs.CULPRIT):
        sys.exit(f"the verdict is wrong: {cause['id']} on rank {cause['rank']}")


def against_search(name: str, log: Path, rounds: int) -> None:
    ours, search = in_turns(
        rounds,
        lambda: cpu_seconds([*EXPLAIN, str(log)]),
        lambda: cpu_seconds(["rg", "-ci", WORDS, str(log)]),
    )
    print(f"  {name:28}{ours:6.3f} s against {search:.3f} s: {ours / search:.2f}")


def time_newlines(log: Path, other: Path, rounds: int) -> None:
    logs.write(log, logs.newlines(other.stat().st_size))
    empty, usual = in_turns(
        rounds,
        lambda: cpu_seconds([*EXPLAIN, str(log)]),
        lambda: cpu_seconds([*EXPLAIN, str(other)]),
    )
    log.unlink()
    print(f"  {'nothing but newlines':28}{empty:6.3f} s, {empty / usual:.2f} of the log above")


def against_one_core(name: str, command: list[str], rounds: int) -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    outputs = set()

    def run_on(some: list[int]) -> None:
        pinned = ["taskset", "-c", ",".join(map(str, some)), *command]
        outputs.add(subprocess.run(pinned, stdout=subprocess.PIPE).stdout)

    def seconds_on(*copies: list[int]) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            list(pool.map(run_on, copies))
        return time.perf_counter() - start

    # The cores of a virtual machine may slow each other. Two separate copies show by how much.
    two, one, copies = in_turns(
        rounds,
        lambda: seconds_on(cores),
        lambda: seconds_on(cores[:1]),
        lambda: seconds_on(cores[:1], cores[1:]),
    )
    print(f"  {name:28}{two:6.3f} s against {one:.3f} s: {two / one:.2f}", end="")
    print(f", where the cores allow {copies / 2 / one:.2f}")
    if len(outputs) != 1:
        sys.exit("the output depends on the cores")


def time_small_log(log: Path) -> None:
    times = []
    for _ in range(51):
        start = time.perf_counter()
        subprocess.run([*EXPLAIN, str(log)], stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    print(f"50 lines, start to verdict, median of 51: {statistics.median(times) * 1000:.1f} ms")


def report(name: str, log: Path, pieces: Iterable[bytes]) -> Any:
    cause, cost = explain(logs.write(log, pieces))
    log.unlink()
    print(f"  {name:28}{cost}")
    return cause


def time_large_logs(folder: Path, given: Path | None, rounds: int) -> None:
    print(f"CPU time against rg -ci '{WORDS}', medians of {rounds}")
    log = folder / "large.log"
    for name, job in (
        ("300 MB of progress bars", logs.job_of_bars),
        ("300 MB of warnings", logs.job_of_warnings),
        ("300 MB of plain warnings", logs.job_of_plain_warnings),
        ("300 MB from 512 ranks", logs.cluster_job),
    ):
        check_verdict(explain(logs.write(log, job(300 * logs.MB)))[0])
        against_search(name, log, rounds)
    if given:
        print(f"  {given.name:28}{explain(given)[1]}")
        against_search(given.name, given, rounds)
    time_newlines(folder / "empty.log", given or log, rounds)
    log.unlink()


def time_cores(folder: Path, rounds: int) -> None:
    print(f"Wall time on two cores against one, medians of {rounds}")
    ranks = logs.write_rank_logs(folder / "ranks", 300 * logs.MB)
    check_verdict(explain(ranks)[0])
    against_one_core("512 logs, 300 MB in all", [*EXPLAIN, str(ranks)], rounds)
    jobs = logs.write_jobs(folder / "jobs", 10_000)
    against_one_core("triage of 10,000 jobs", [RERAIL, "triage", str(jobs)], rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log", type=Path, help="time this log too")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    for tool in ("rg", "time"):
        if not shutil.which(tool):
            sys.exit(f"'{tool}' is not installed; run: make bench")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "job.log")
        time_large_logs(Path(folder), options.log, options.rounds)
        time_small_log(logs.write(scratch, logs.fifty_lines()))
        time_cores(Path(folder), max(1, options.rounds // 3))

        print("Time and peak memory")
        check_verdict(report("3 GB from 512 ranks", scratch, logs.cluster_job(3000 * logs.MB)))
        report("3 GB of newlines", scratch, logs.newlines(3000 * logs.MB))
        report("a 200 MB line of filler", scratch, logs.line_of_filler(200 * logs.MB))
        report("a 200 MB line of errors", scratch, logs.line_of_errors(200 * logs.MB))
        report("a 200 MB line of frames", scratch, logs.line_of_frames(200 * logs.MB))
        report("1M errors, 100,000 ranks", scratch, logs.distinct_errors(1_000_000, 100_000))
        report("3M frames", scratch, logs.deep_traceback(3_000_000))


if __name__ == "__main__":
    main()
