"""For the tests of checkpoints: small jobs that save and resume without PyTorch, and the check."""

import json
import subprocess
import textwrap
from pathlib import Path

from guard import PYTHON
from support import BUILD

WHOLE = ("whole", "")
RESUME = ["--checkpoints", "out/*", "--resume", "--from {}"]

PRELUDE = """
import io, json, os, shutil, signal, sys, time, zipfile
link = sys.modules.get("_rerail.link")
attempt = int(os.environ["RERAIL_ATTEMPT"])
given = sys.argv[-1] if "--from" in sys.argv else None
handed = os.environ.get("RERAIL_RESCUE_FROM")
print(json.dumps([given, handed and os.path.relpath(handed)]), file=open("starts", "a"), flush=True)
run = len(open("starts").readlines())

def save(path, whole=True):
    time.sleep(0.02)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("weights", "x" * 1000)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(data.getvalue()[: None if whole else 500])

def train(steps=10):
    link.send("steps", count=steps)

def rescue(step, ending=".ckpt", whole=True):
    path = f"{os.environ['RERAIL_RESCUE']}/step-{step}{ending}"
    save(path, whole)
    link.report("rescue", framework="plain" if ending == ".pt" else "lightning", step=step, path=path)

def periodic(step):
    link.report("checkpoint-folder", framework="lightning", pattern=os.path.abspath("logs/*.ckpt"))
    save(f"logs/{step}.ckpt")

def resume():
    if handed:
        link.report("resumed", framework="lightning", step=7, path=handed)
    elif given:
        open(given, "rb").read()

def finish():
    link.report("training", finished=True)

def die():
    os.kill(os.getpid(), signal.SIGKILL)
"""


def job(source):
    """A command. The script can do what the hook does, and notes what it was given to resume."""
    Path("job.py").write_text(PRELUDE + textwrap.dedent(source))
    return [PYTHON, "job.py"]


def starts():
    """For each start, the path in the arguments and the one for the hook, without run ids."""
    lines = map(json.loads, Path("starts").read_text().splitlines())
    return [
        (given, Path(handed).name if handed and "rescue" in handed else handed)
        for given, handed in lines
    ]


def said(done):
    return [line[8:] for line in done.stderr.splitlines() if line.startswith("rerail: ")]


def rescues():
    return sorted(path.name for path in Path().glob("rerail-rescue/*/*"))


def check_all(paths):
    """The state of each checkpoint, and the reason for it."""
    driver = [BUILD / "tests/check_checkpoints", *paths]
    lines = subprocess.run(driver, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(lines) == len(paths)
    return [tuple(line.split("\t")) for line in lines]


def check(path):
    return check_all([path])[0]
