"""`rerail status`, on living jobs."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from guard import PYTHON, read_when_written, run, started, words
from support import PATIENCE, RERAIL, rerail, rerail_json, script, wait_until
from test_schema import check

WAITS = "echo; read -r line"

# Three ranks for one import of PyTorch. Rank 1 is slow, and later waits for a lock for ever.
RANKS = """
import itertools, os, threading, time, torch, torch._dynamo, torch.distributed as dist
def take_lock_twice():
    lock = threading.Lock()
    lock.acquire(); lock.acquire()
rank = next((rank for rank in (1, 2) if not os.fork()), 0)
dist.init_process_group("gloo", "file://" + os.path.abspath("store"), rank=rank, world_size=3)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 4))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for step in itertools.count(1):
    time.sleep(0.25 if rank == 1 else 0.05)
    if rank == 1 and os.path.exists("deadlock"):
        take_lock_twice()
    model(torch.ones(2, 4)).sum().backward()
    optimizer.step()
    if rank == 0:
        print(f"step {step} loss {1 / step:.4f}", flush=True)
    if rank == 0 and step == 5:
        torch.save(model.state_dict(), "saved-5.pt")
"""


def status(*arguments):
    return check("status", rerail_json("status", *arguments))


def status_when(condition):
    return wait_until(lambda: (seen := status()) and condition(seen) and seen)


def text(*arguments):
    done = rerail("status", *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    # Only a path is never cut.
    assert max(len(line) for line in done.stdout.splitlines() if " /" not in line) <= 80
    return done.stdout


@contextlib.contextmanager
def waiting(*flags):
    """A run that is in the record, and that ends at a line of input."""
    earlier = len(rerail_json("runs")["runs"])
    with started(*flags, "--", "sh", script(WAITS, "job.sh"), stdin=subprocess.PIPE) as job:
        assert job.stdout.readline() == "\n", job.stderr.read()
        wait_until(
            lambda: len(runs := rerail_json("runs")["runs"]) > earlier and runs[0]["command"]
        )
        yield job


def folder():
    return Path(rerail_json("runs")["runs"][0]["path"])


def test_real_ranks_with_a_straggler_and_then_a_deadlock():
    with started("--", PYTHON, script(RANKS)) as job:
        assert job.stdout.readline().startswith("step 1")
        seen = status_when(lambda seen: seen["warnings"])
        assert [each["rank"] for each in seen["ranks"]] == [0, 1, 2]
        assert seen["steps"] >= 20 and 0 < seen["loss"] < 0.1 and seen["steps_per_second"] < 4.5
        assert seen["checkpoint"]["path"] == os.path.abspath("saved-5.pt")
        assert seen["memory"]["bytes"] > seen["ranks"][0]["memory_bytes"] > 0
        waits = [each["split"]["waiting"] for each in seen["ranks"]]
        assert waits[1] == min(waits)
        shown = text()
        assert re.search(r"Loss +0\.0\d+  █[▁-▇]+  from 1\n", shown)
        assert "warning[job.straggler]: rank 1 on" in shown
        assert all("frames" in each for each in status("--stacks")["ranks"])

        Path("deadlock").touch()
        stuck = status_when(
            lambda seen: seen["overdue"] and "take_lock_twice" in seen["ranks"][1]["place"]
        )
        assert stuck["steps_per_second"] == 0 and stuck["since_step_seconds"] >= 3
        wait_until(lambda: "Ranks 0, 2: at job.py:14 in <module>, inside" in text())
        shown = text()
        assert "and no step for" in shown and "Rank 1: at job.py:5 in take_lock_twice." in shown
        assert re.search(r"job.py:13 in <module>\n.*job.py:5 in take_lock_twice", text("--stacks"))

        os.kill(stuck["ranks"][2]["pid"], signal.SIGSTOP)
        status_when(lambda seen: seen["ranks"][2]["state"] == "stopped")
        assert "Rank 2: stopped by a signal or a debugger." in text()
        assert job.poll() is None


def test_a_job_without_pytorch_shows_what_it_prints_and_where_it_is():
    source = """
        import sys
        for step in range(1, 41):
            print(f"step {step} loss {'nan' if step > 30 else 2 / step}", flush=True)
        open("ready", "w").write("yes")
        sys.stdin.readline()
    """
    with started("--name", "jax", "--", PYTHON, script(source), stdin=subprocess.PIPE):
        read_when_written("ready")
        seen = status_when(lambda seen: seen["steps"] == 40)
        assert (seen["loss"], seen["loss_curve"]["nan_from"]) == (None, 31)
        shown = text("jax", "--stacks")
    assert "not a finite number" in shown and "The job: at job.py:6 in <module>." in shown


def test_it_says_when_a_job_takes_steps_and_prints_no_loss():
    source = "import sys\nsys.modules['_rerail.link'].send('steps', count=5)\nsys.stdin.readline()"
    with started("--", PYTHON, script(source), stdin=subprocess.PIPE):
        wait_until(lambda: rerail("status").returncode == 0)
        status_when(lambda seen: seen["steps"] == 5)
        assert "Loss        none found in the job's output" in text()


def test_a_torn_checkpoint_is_not_the_newest():
    with waiting("--restarts", 1, "--checkpoints", "save-*.zip", "--resume", "--from {}"):
        assert "Checkpoint  none seen" in text()
        with zipfile.ZipFile("save-1.zip", "w") as archive:
            archive.writestr("weights", "0" * 100)
        Path("save-2.zip").write_bytes(Path("save-1.zip").read_bytes()[:-30])
        assert re.search(r"Checkpoint  save-1.zip, \d+s ago", text())


def write_node(place, host, numbers, age=0, **changes):
    """As a node that has answered every question, unless it is old."""
    ranks = [
        {
            "rank": number,
            "host": host,
            "pid": 100 + number,
            "steps": 900 + number % 7,
            "state": "running",
            "memory_bytes": (6 << 30) + number * 1000,
            "gpu_bytes": 60 << 30,
            "split": {
                "seconds": 2,
                "loading": 0.02,
                "computing": 1.9 if number == 1371 else 1.2 + number % 5 / 100,
                "waiting": 0.08 if number == 1371 else 0.78 - number % 5 / 100,
                "gpu": False,
            },
            "place": f"at train.py:{41 if number == 1371 else 46} in main",
        }
        for number in numbers
    ]
    answers = 0 if age else 10**6
    node = {"time": time.time() - age, "attempt": 1, "host": host, "look_seconds": 1}
    node |= {"answers": answers, "answers_stacks": answers, "world_size": 4096, "ranks": ranks}
    node |= {"steps": 906, "step_seconds": 2, "quiet_seconds": 1, **changes}
    (place / f"run-status-node-{host}-1.jsonl").write_text(json.dumps(node))


def test_4096_ranks_fit_one_screen_and_the_odd_ones_stand_out():
    with waiting():
        place = folder()
        for node in range(511):
            write_node(place, f"node{node}", range(8 * node, 8 * node + 8), age=600 * (node == 9))
        write_node(place, "earlier", range(8), attempt=0)
        seen, shown = status(), text()
    assert [each["rank"] for each in seen["ranks"]] == list(range(4088))
    assert (seen["steps"], seen["steps_per_second"]) == (906, 0.5)
    assert len(shown.splitlines()) <= 24
    assert re.search(r"\n  1371 +node171 +906 +1% +95% +4% ", shown)
    assert re.search(r"\n  4079 ranks +510 hosts ", shown)
    assert re.search(r"\n  72-79 +node9 +906\? ", shown)
    assert "rerail on node9 did not answer, so its figures are 10m" in shown
    assert (
        "Ranks 4088-4095: ended, not started yet" in shown and "Rank 1371: at train.py:41" in shown
    )


def test_a_long_quiet_is_called_stuck():
    with waiting():
        place = folder()
        write_node(
            place, "a", [0], overdue=True, quiet_seconds=300, since_step_seconds=310, world_size=1
        )
        shown = words(text())
    assert "The job looks stuck: it has shown no sign of work for 5m." in shown
    assert "906, and no step for 5m10s (a step took 2s)" in shown


@pytest.mark.parametrize(
    "odd", [None, -1, 1e308, "\x1b[31m<b>\n", [], [None, 1, {}], {"points": [[], "x"], "bytes": 1}]
)
def test_any_snapshot_is_shown_as_text(odd):
    keys = "steps loss loss_curve memory gpu_memory warnings saves checkpoints world_size"
    keys += " step_seconds quiet_seconds since_step_seconds look_seconds"
    rank = dict.fromkeys(["rank", "host", "steps", "state", "split", "place", "frames"], odd)
    with waiting():
        place = folder()
        write_node(place, "a", [], **dict.fromkeys(keys.split(), odd), ranks=[rank, odd])
        assert "\x1b" not in text("--stacks")


def test_watch_goes_on_until_the_run_ends():
    with waiting() as job:
        command = [RERAIL, "status", "--watch", "--format", "json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
            first, second = (json.loads(watcher.stdout.readline()) for _ in range(2))
            job.communicate("\n", PATIENCE)
            said = watcher.communicate(timeout=PATIENCE)[1]
    assert second["seconds"] > first["seconds"]
    assert watcher.returncode == 0 and b"has ended (succeeded)" in said


def test_a_run_that_cannot_be_shown_says_why():
    def refusal(*arguments):
        done = rerail("status", *arguments)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    assert "no run has been recorded from this directory" in refusal()
    assert "no recorded run 'absent'" in refusal("absent")
    assert "one run" in refusal("a", "b")
    run("--", "false")
    assert f"has ended (failed); for its verdict: rerail explain {folder().name}" in refusal()
    with waiting():
        pass
    assert "rerail was killed" in refusal(folder())


def test_asking_opens_no_port_and_leaves_nothing_that_pruning_would_miss():
    with waiting() as job:
        status("--stacks")
        sockets = {path.readlink().name for path in Path(f"/proc/{job.pid}/fd").iterdir()}
        for table in ("tcp", "tcp6", "udp", "udp6"):
            rows = Path(f"/proc/net/{table}").read_text().splitlines()[1:]
            assert not sockets & {f"socket:[{row.split()[9]}]" for row in rows}
        assert job.communicate("\n", PATIENCE) == ("", "")
    assert all(re.fullmatch(r"run.*\.(jsonl|log)", path.name) for path in folder().iterdir())
