"""Helpers for the tests of --rescue."""

import contextlib
import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from guard import PYTHON, events, started
from support import ROOT, whole_lines

JOB = ROOT / "tests/jobs/rescued.py"
MODULES = {"trainer": ["transformers.trainer"], "lightning": ["lightning"], "plain": []}


def variables(faults="", **options):
    return {**os.environ, "FAULTS": faults, "OPTIONS": json.dumps(options)}


def logged(event, folder=".", **fields):
    """The lines of the job's log, of rank 0 unless told."""
    lines = whole_lines(Path(folder, "log"))
    wanted = {**({"event": event} if event else {}), "rank": 0, **fields}.items()
    return [each for each in map(json.loads, lines) if wanted <= each.items()]


def state_of(line):
    return line["step"], line["state"], line["buffers"]


def reports(kind):
    return [each for each in events("report") if each["kind"] == kind]


def rescues():
    """All that is in the folders of rescues, hidden or not."""
    return sorted(path.name for path in Path("rerail-rescue").glob("*/*"))


class Attempt(NamedTuple):
    status: int
    errors: str
    begin: list
    end: list
    reports: list

    def report(self, kind):
        found = [each for each in self.reports if each["kind"] == kind]
        return found[-1] if found else None


class Attempts:
    """Runs attempts under one `rerail run --rescue`, at the cost of one import of the framework.

    The test plays the supervisor's part: it says what each attempt is to resume.
    """

    def __init__(self, framework, process):
        self.framework, self.process = framework, process
        self.references = {}

    def run(self, fault="", resume="", folder=".", words=None, environment=None, **options):
        folder = Path(folder).resolve()
        folder.mkdir(exist_ok=True)
        if "RERAIL_ATTEMPT" not in (environment or {}):
            (folder / "log").unlink(missing_ok=True)
        (folder / "reports").write_text("")
        given = {
            "FAULTS": fault,
            "OPTIONS": json.dumps(options),
            "RERAIL_RESCUE": str(folder / "rerail-rescue/run"),
            "RERAIL_RESCUE_FROM": str(resume),
            **(environment or {}),
        }
        words = list(map(str, words or [JOB, self.framework]))
        request = {"folder": str(folder), "words": words, "variables": given}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        status = int(self.process.stdout.readline())
        return Attempt(
            status,
            (folder / "errors").read_text(),
            list(map(state_of, logged("begin", folder))),
            list(map(state_of, logged("end", folder))),
            list(map(json.loads, (folder / "reports").read_text().splitlines())),
        )

    def reference(self, **options):
        """The state after each step, and at the end, of a training that nothing disturbs."""
        key = json.dumps(options)
        if key not in self.references:
            done = self.run(folder="reference", environment={"RERAIL_RESCUE": ""}, **options)
            assert done.status == 0, done.errors
            steps = {line["step"]: state_of(line) for line in logged("step", "reference")}
            self.references[key] = {**steps, "end": done.end}
        return self.references[key]


@contextlib.contextmanager
def attempts_of(framework, folder, grace=120):
    flags = ["--dir", folder / "records", "--rescue", "--grace", f"{grace}s"]
    job = [PYTHON, ROOT / "tests/jobs/forks_attempts.py", *MODULES[framework]]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with started(*flags, "--", *job, cwd=folder, **pipes) as process:
        yield Attempts(framework, process)
