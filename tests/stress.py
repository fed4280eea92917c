"""Kills the job or its supervisor at random moments: stress.py ROUNDS [SEED].

After each kill the record must open, and no process that rerail should have ended may be left.
"""

import collections
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from guard import is_alive
from support import PATIENCE, RERAIL, rerail, wait_until

# A launcher with two chatty ranks in sessions of their own. The last attempt ends in order.
JOB = """
import os, sys, time
last = os.environ["RERAIL_ATTEMPT"] == "2"
for rank in range(2):
    if os.fork() == 0:
        os.setsid()
        for step in range(10**9):
            if last and step == 50:
                os._exit(0)
            try:
                print(f"step {step} loss 0.5 " + "x" * 200)
            except OSError:
                pass
            time.sleep(0.001)
for rank in range(2):
    os.wait()
"""


def marked(mark):
    """The live processes that this round started, known by a variable that they all inherit."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if mark.encode() in (entry / "environ").read_bytes() and is_alive(entry.name):
                found.append(int(entry.name))
        except OSError:
            pass
    return found


def launcher_of(supervisor):
    for child in Path(f"/proc/{supervisor}/task/{supervisor}/children").read_text().split():
        try:
            if Path(f"/proc/{child}/cmdline").read_bytes().startswith(sys.executable.encode()):
                return int(child)
        except OSError:
            pass
    return None


def one_round(folder, rng):
    """Returns what was killed, and a fault or None."""
    store = Path(tempfile.mkdtemp(dir=folder))
    command = [
        RERAIL,
        "run",
        "--dir",
        store,
        "--restarts",
        "1",
        "--grace",
        "1s",
        "--",
        sys.executable,
        "-c",
        JOB,
    ]
    supervisor = subprocess.Popen(
        command,
        env={**os.environ, "STRESS_ROUND": str(store)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    victim = rng.choice(["supervisor", "job", "job, then supervisor"])
    # Half the kills land in the first few milliseconds, where the set-up is.
    time.sleep(rng.uniform(0, rng.choice([0.01, 0.25])))
    if victim != "supervisor":
        while not (job := launcher_of(supervisor.pid)):
            time.sleep(0.001)
        os.kill(job, signal.SIGKILL)
        # Until rerail has seen the job die, the orphans are as they would be without it.
        wait_until(lambda: not Path(f"/proc/{job}").exists())
        time.sleep(rng.uniform(0, 0.4))
    if victim != "job":
        supervisor.kill()
    status = supervisor.wait(PATIENCE)

    deadline = time.monotonic() + PATIENCE / 4
    while (left := marked(str(store))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    if left:
        return victim, f"{len(left)} processes survived"
    if victim == "job" and status:
        return victim, f"the restart ended with {status}"
    for run in json.loads(rerail("runs", "--dir", store, "--format", "json").stdout)["runs"]:
        done = rerail("explain", "--format", "json", run["path"])
        if done.returncode > 1 or json.loads(done.stdout)["outcome"] == "running":
            return victim, f"the record does not read back: {done.stderr}"
    return victim, None


def stress(rounds, seed):
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        return collections.Counter(one_round(folder, rng) for _ in range(rounds))


if __name__ == "__main__":
    tally = stress(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1)
    for (victim, fault), count in tally.items():
        print(f"{count:5} killed the {victim}: {fault or 'clean'}")
    sys.exit(any(fault for _, fault in tally))
