"""Helpers for the tests of `rerail run`."""

import contextlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

from support import (
    CACHE,
    PATIENCE,
    RERAIL,
    ROOT,
    ever_longer,
    rerail,
    rerail_json,
    script,
    wait_until,
    whole_lines,
)

EXAMPLES = ROOT / "examples"
GPU_JOBS = ROOT / "tests/gpu/jobs"
PYTHON = sys.executable
TRAIN = [PYTHON, GPU_JOBS / "train.py"]
# The first line of a job that uses tests/gpu/jobs/faults.py.
IMPORT_FAULTS = f"import sys; sys.path.append({str(GPU_JOBS)!r}); import faults, simulated, torch"
# With the name of one of its functions, this fails in half the time that TRAIN takes to start.
FAULT = [PYTHON, GPU_JOBS / "faults.py"]
FORKED_RANKS = [PYTHON, ROOT / "tests/jobs/forked_ranks.py"]
TORCHRUN = ["torchrun", "--standalone", "--nproc-per-node"]


def other_pythons():
    """Each other Python from 3.8 that is installed, oldest first, by its version."""
    found = {}
    for minor in {*range(8, 20)} - {sys.version_info.minor}:
        places = [
            *Path.home().glob(f".pyenv/versions/3.{minor}.*/bin/python"),
            *CACHE.glob(f"python3.{minor}/bin/python"),
            *Path("/usr/bin").glob(f"python3.{minor}"),
        ]
        if places:
            found[minor] = places[0]
    return {f"3.{minor}": found[minor] for minor in sorted(found)}


def bare(*command, **options):
    options = {"capture_output": True, "text": True, "timeout": PATIENCE, **options}
    return subprocess.run(list(map(str, command)), **options)


def shell(line):
    return bare("bash", "-c", line)


def run(*words, **options):
    return rerail("run", *words, **options)


def run_python(source, *flags, **options):
    return run(*flags, "--", PYTHON, script(source), **options)


def run_hung(seconds, *words, got_there=lambda done: Path("stuck").exists(), **options):
    """Runs a job that hangs, with that --hang-timeout. It makes the file `stuck` just before.

    On a loaded machine so short a time-out may end the job while it starts. Then it runs again.
    """
    for timeout in ever_longer(seconds):
        done = run("--hang-timeout", f"{timeout}s", *words, **options)
        if done.returncode != 124 or got_there(done):
            return done


def until_recorded(pattern, lines=1):
    """A shell command with which a job waits until its supervisor has seen something."""
    count = f'cat "$RERAIL_RUN"/* 2>/dev/null | grep -cE {shlex.quote(pattern)}'
    return f"until [ $({count}) -ge {lines} ]; do sleep 0.1; done"


UNTIL_NVML_IS_READ = until_recorded('"used":')


@contextlib.contextmanager
def started(*words, **options):
    """A `rerail run` in a process group of its own, killed if the test leaves it running."""
    options = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
        **options,
    }
    process = subprocess.Popen([RERAIL, "run", *map(str, words)], start_new_session=True, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait(PATIENCE)


def latest():
    return rerail_json("explain")


def events(kind, node="run"):
    newest = rerail_json("runs")["runs"][0]
    lines = whole_lines(Path(newest["path"], f"{node}.jsonl"))
    return [event for event in map(json.loads, filter(None, lines)) if event["event"] == kind]


def read_when_written(name):
    return wait_until(lambda: Path(name).exists() and Path(name).read_text())


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def words(text):
    """Text with its wrapping undone."""
    return " ".join(text.split())


def nvidia_smi(query):
    """The rows of its answer about the first card."""
    command = ["nvidia-smi", query, "--format=csv,noheader,nounits", "--id=0"]
    return [row.split(", ") for row in subprocess.check_output(command, text=True).splitlines()]


@contextlib.contextmanager
def neighbor(share, *arguments):
    """Another process on the card. It leaves when its input is closed."""
    command = [PYTHON, GPU_JOBS / "neighbor.py", str(share), *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        # In a container NVML may list it under another number, or not at all.
        listed = nvidia_smi("--query-compute-apps=pid,used_memory")
        process.is_listed = str(process.pid) in [pid for pid, _ in listed]
        yield process
