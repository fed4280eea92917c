"""Runs many cases of jobs/sized.py for one import of PyTorch, and gives each its own verdict."""

from pathlib import Path
from typing import NamedTuple

from guard import GPU_JOBS, PYTHON, events, latest, run, run_python

MIB = 1 << 20
IN_TURN = [PYTHON, GPU_JOBS / "in_turn.py"]
SIZED = [PYTHON, GPU_JOBS / "sized.py"]
OF_THE_EVENT = ("event", "time", "attempt", "pid", "host", "kind", "rank", "local_rank")


class Ending(NamedTuple):
    status: int
    log: str
    reports: list


def run_cases(cases):
    done = run("--", *IN_TURN, *cases, timeout=600)
    assert done.returncode == 0, done.stderr
    reports = [event for event in events("report") if event["kind"] == "memory"]
    endings = {}
    for case in cases:
        pid, status = map(int, Path(f"{case}.status").read_text().split())
        own = [
            {name: value for name, value in report.items() if name not in OF_THE_EVENT}
            for report in reports
            if report["pid"] == pid
        ]
        endings[case] = Ending(status, Path(f"{case}.log").read_text(), own)
    return endings


def replay(log, reports, *flags):
    """A job that says the same to the supervisor, and fails. Returns its verdict, and its text."""
    lines = [f"link.report('memory', **{report!r})" for report in reports]
    done = run_python("\n".join(["from _rerail import link", *lines, f"exit({log!r})"]), *flags)
    return latest(), " ".join(done.stderr[len(log) :].split())


def verdict_on(ending, *flags):
    assert ending.status == 1, ending.log
    return replay(ending.log, ending.reports, *flags)


def parts(verdict):
    """The phase, and the MiB of weights, gradients and optimizer state."""
    facts = verdict["cause"]["facts"]
    sizes = (facts[f"{name}_bytes"] / MIB for name in ("weights", "gradients", "optimizer"))
    return (facts["phase"], *sizes)


def advises_smaller_batch(verdict):
    fixes = (f"{fix['text']} {fix['command']}" for fix in verdict["fixes"])
    return any("batch" in fix.replace("a smaller batch will not help", "") for fix in fixes)
