"""Drives the real binary. TEST_BUILD names another build folder, such as build-sanitized."""

import importlib.metadata
import json
import os
import subprocess
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("TEST_BUILD", "build")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rerail"
RERAIL = str(BUILD / "rerail")
PATIENCE = 240


def rerail(*arguments, **options):
    options = {"capture_output": True, "text": True, "timeout": PATIENCE, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([RERAIL, *map(str, arguments)], **options)


def rerail_json(command, *arguments, **options):
    done = rerail(command, "--format", "json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def explain(log, *arguments):
    """The JSON verdict for a log given as text or bytes."""
    Path("job.log").write_bytes(log if isinstance(log, bytes) else textwrap.dedent(log).encode())
    return rerail_json("explain", *arguments, "job.log")


def release(package):
    return tuple(map(int, importlib.metadata.version(package).split(".")[:2]))


def script(source, name="job.py"):
    Path(name).write_text(textwrap.dedent(source))
    return name


def wait_until(condition):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, "gave up waiting"
        # Many conditions start a process, so a long wait asks less often.
        time.sleep(min(0.02 + waited / 20, 0.25))
    return result


def ever_longer(seconds):
    """Time limits for a trial that says nothing if the machine was too slow for it.

    The caller leaves the loop once it sees that the trial was a fair one, and judges that trial.
    """
    while seconds < PATIENCE / 2:
        yield seconds
        seconds *= 4
    raise AssertionError("no trial got far enough within its time limit")


def whole_lines(path):
    """Of a file that another process may be writing, or may not have made yet."""
    return Path(path).read_text().split("\n")[:-1] if Path(path).exists() else []
