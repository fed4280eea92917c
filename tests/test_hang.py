"""Stalls are reported, and hangs are ended on request. test_progress.py has what counts as either."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from guard import (
    FORKED_RANKS,
    PYTHON,
    TORCHRUN,
    is_alive,
    latest,
    read_when_written,
    run,
    run_hung,
    run_python,
    started,
    words,
)
from support import PATIENCE, RERAIL, ROOT, ever_longer, release, script, wait_until, whole_lines


def wrote_their_pids(ranks):
    return lambda done: len(list(Path().glob("pid*"))) == ranks


@pytest.mark.parametrize(
    ("how", "launcher", "ranks", "says"),
    [
        (
            "collective",
            FORKED_RANKS,
            3,
            r"Rank 1(: at| waits for ranks 0, 2 in .* barrier at) hangs.py:30",
        ),
        (
            "loader",
            FORKED_RANKS,
            2,
            r"waiting for its data loader. Its loader worker: at hangs.py:\d+ in __getitem__",
        ),
        ("stopped", TORCHRUN, 2, "Rank 1: stopped"),
    ],
    ids=["collective", "loader", "stopped"],
)
def test_the_odd_gloo_rank_is_named_and_nothing_is_left(how, launcher, ranks, says):
    job = [*launcher, ranks, ROOT / "tests/jobs/hangs.py", how]
    done = run_hung(8, "--grace", "1s", "--", *job, got_there=wrote_their_pids(ranks))
    assert done.returncode == 124
    assert re.search(says, words(done.stderr))
    cause = latest()["cause"]
    # Before that, Gloo has no flight recorder.
    parted = how == "collective" and release("torch") >= (2, 9)
    assert (cause["id"], cause["rank"]) == ("dist.mismatch" if parted else "job.hang", 1)
    assert ("num_workers=0" in done.stderr) == (how == "loader")
    assert not any(is_alive(int(Path(f"pid{rank}").read_text())) for rank in range(ranks))


def test_ranks_without_torch_in_their_own_sessions_and_deaf_to_term():
    script("""
        import os, signal, threading, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        open("pid" + os.environ["RANK"], "w").write(str(os.getpid()))
        def chatter():
            while True:
                print("step 7 loss", time.time())
                time.sleep(0.1)
        threading.Thread(target=chatter, daemon=True).start()
        if os.environ["RANK"] == "2":
            threading.Event().wait()
        time.sleep(3600)
    """)
    launch = f"for r in 0 1 2 3; do RANK=$r setsid {PYTHON} job.py & done; wait"
    done = run_hung(2, "--grace", "200ms", "--", "sh", "-c", launch, got_there=wrote_their_pids(4))
    assert done.returncode == 124
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"], cause["frame"]["line"]) == ("job.hang", 2, 11)
    assert not any(is_alive(int(Path(f"pid{rank}").read_text())) for rank in range(4))


def test_a_process_that_holds_the_interpreter_still_gives_its_line():
    job = script("import ctypes\n\nctypes.PyDLL(None).system(b'touch stuck; sleep 600')\n")
    done = run_hung(1, "--grace", "200ms", "--", PYTHON, job)
    assert (done.returncode, latest()["cause"]["frame"]["line"]) == (124, 3)


@pytest.mark.parametrize(("function", "status"), [("check_workers", 124), ("recv_bytes", 0)])
def test_a_loader_that_only_checks_on_its_workers_makes_no_progress(function, status):
    """The real one is caught between two waits only now and then. This one is at each look."""
    Path("utils/data").mkdir(parents=True)
    job = script("from utils.data import dataloader\ndataloader._try_get_data()\n")
    for timeout in ever_longer(4):
        lines = "    time.sleep(0.2)\n" * (10 * timeout if status == 0 else 5000)
        loader = f"import time\ndef {function}():\n{lines}"
        loader += f"def _try_get_data():\n    open('began', 'w'); {function}()\n"
        Path("utils/data/dataloader.py").write_text(loader)
        done = run("--hang-timeout", f"{timeout}s", "--grace", "200ms", "--", PYTHON, job)
        if Path("began").exists():
            break
    assert done.returncode == status


def test_a_silent_job_that_is_not_python_is_ended_with_no_stack_to_show():
    assert run("--hang-timeout", "500ms", "--", "sleep", "600").returncode == 124
    assert latest()["cause"]["confidence"] == "likely"


def test_an_inner_run_that_has_ended_no_longer_stands_watch():
    assert (
        run("--hang-timeout", "1s", "--", "sh", "-c", f"{RERAIL} run -- true; sleep 600").returncode
        == 124
    )


def test_time_spent_suspended_does_not_count():
    """It is silent for longer than its time-out, but almost all of that while it is suspended."""
    job = ["sh", "-c", "echo up >up; read -r line"]
    for timeout in ever_longer(2):
        Path("up").unlink(missing_ok=True)
        began = time.monotonic()
        with started("--hang-timeout", f"{timeout}s", "--", *job, stdin=subprocess.PIPE) as process:
            read_when_written("up")
            os.killpg(process.pid, signal.SIGSTOP)
            time.sleep(timeout + 1)
            os.killpg(process.pid, signal.SIGCONT)
            time.sleep(0.5)
            process.communicate("\n", PATIENCE)
        seconds_awake = time.monotonic() - began - (timeout + 1)
        if seconds_awake < timeout:
            break
    assert process.returncode == 0


def notifications():
    return [json.loads(line) for line in whole_lines("notes")]


def test_by_default_a_stall_is_reported_and_the_job_goes_on(monkeypatch):
    job = script("""
        import os, time
        def wait_for_go():
            while not os.path.exists("go"): time.sleep(0.3)
        open("waiting", "w"); wait_for_go()
        print("on again")
    """)
    for patience in ever_longer(1):
        monkeypatch.setenv("RERAIL_STALL_AFTER", f"{patience}s")
        for name in ("notes", "waiting", "go"):
            Path(name).unlink(missing_ok=True)
        with started("--notify", "cat >>notes", "--", PYTHON, job) as process:
            stall, *_ = wait_until(notifications)
            if not Path("waiting").exists():
                continue
            running = latest()
            Path("go").touch()
            output, errors = process.communicate(timeout=PATIENCE)
            break
    assert (stall["event"], stall["outcome"]) == ("stall", "running")
    assert stall["also"][0]["id"] == "job.hang"
    assert running["also"][0]["frame"]["function"] == "wait_for_go"
    assert (process.returncode, output) == (0, "on again\n")
    assert "the job is left running" in errors
    assert "job.py:4 in wait_for_go" in errors
    (end,) = wait_until(lambda: notifications()[1:])
    assert (end["event"], end["outcome"]) == ("end", "succeeded")


def test_notify_gets_a_failure_and_the_end():
    run_python("import absent", "--notify", "cat >>notes")
    wait_until(lambda: len(notifications()) == 2)
    assert sorted((note["event"], note["cause"]["id"]) for note in notifications()) == [
        ("end", "setup.missing-module"),
        ("failure", "setup.missing-module"),
    ]


def test_a_notify_command_that_hangs_or_fails_holds_nothing_up():
    waits = "until [ -e go ]; do sleep 0.1; done; echo yes >>finished"
    done = run("--restarts", 1, "--notify", waits, "--", "sh", "-c", 'test "$RERAIL_ATTEMPT" = 2')
    assert (done.returncode, Path("finished").exists()) == (0, False)
    Path("go").touch()
    wait_until(lambda: read_when_written("finished") == "yes\nyes\n")
    failing = run("--notify", "exit 9", "--", "true")
    assert (failing.returncode, failing.stderr) == (
        0,
        "rerail: the --notify command failed with status 9\n",
    )
