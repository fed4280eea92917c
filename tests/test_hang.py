"""Stalls are reported, and hangs are ended on request. test_progress.py has what counts as either."""

import json
import os
import re
import signal
import time
from pathlib import Path

import pytest
from guard import (
    PYTHON,
    TORCHRUN,
    is_alive,
    latest,
    read_when_written,
    run,
    run_python,
    started,
    words,
)
from support import PATIENCE, RERAIL, ROOT, release, script, wait_until


@pytest.mark.parametrize(
    ("how", "ranks", "says"),
    [
        ("collective", 3, r"Rank 1(: at| waits for ranks 0, 2 in .* barrier at) hangs.py:29"),
        (
            "loader",
            2,
            r"waiting for its data loader. Its loader worker: at hangs.py:\d+ in __getitem__",
        ),
        ("stopped", 2, "Rank 1: stopped"),
    ],
)
def test_the_odd_gloo_rank_is_named_and_nothing_is_left(how, ranks, says):
    done = run(
        "--hang-timeout",
        "8s",
        "--grace",
        "1s",
        "--",
        *TORCHRUN,
        ranks,
        ROOT / "tests/jobs/hangs.py",
        how,
    )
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
    assert (
        run("--hang-timeout", "2s", "--grace", "200ms", "--", "sh", "-c", launch).returncode == 124
    )
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"], cause["frame"]["line"]) == ("job.hang", 2, 11)
    assert not any(is_alive(int(Path(f"pid{rank}").read_text())) for rank in range(4))


def test_a_process_that_holds_the_interpreter_still_gives_its_line():
    done = run_python(
        "import ctypes\n\nctypes.PyDLL(None).system(b'sleep 600')\n",
        "--hang-timeout",
        "1s",
        "--grace",
        "200ms",
    )
    assert (done.returncode, latest()["cause"]["frame"]["line"]) == (124, 3)


@pytest.mark.parametrize(("function", "status"), [("check_workers", 124), ("recv_bytes", 0)])
def test_a_loader_that_only_checks_on_its_workers_makes_no_progress(function, status):
    """The real one is caught between two waits only now and then. This one is at each look."""
    Path("utils/data").mkdir(parents=True)
    lines = "    time.sleep(0.2)\n" * (40 if status == 0 else 5000)
    loader = f"import time\ndef {function}():\n{lines}def _try_get_data():\n    {function}()\n"
    Path("utils/data/dataloader.py").write_text(loader)
    job = "from utils.data import dataloader\ndataloader._try_get_data()\n"
    assert run_python(job, "--hang-timeout", "4s", "--grace", "200ms").returncode == status


def test_a_job_that_is_not_python_is_judged_by_its_output():
    assert (
        run(
            "--hang-timeout",
            "2s",
            "--",
            "sh",
            "-c",
            "for i in $(seq 20); do echo $i; sleep 0.2; done",
        ).returncode
        == 0
    )
    assert run("--hang-timeout", "500ms", "--", "sleep", "600").returncode == 124
    # No stack shows it.
    assert latest()["cause"]["confidence"] == "likely"


def test_an_inner_run_that_has_ended_no_longer_stands_watch():
    assert (
        run("--hang-timeout", "1s", "--", "sh", "-c", f"{RERAIL} run -- true; sleep 600").returncode
        == 124
    )


def test_time_spent_suspended_does_not_count():
    with started(
        "--hang-timeout",
        "2s",
        "--",
        "sh",
        "-c",
        "echo up >up; until [ -e go ]; do sleep 0.1; echo .; done",
    ) as process:
        read_when_written("up")
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(3)
        os.killpg(process.pid, signal.SIGCONT)
        time.sleep(0.5)
        Path("go").touch()
        assert process.wait(PATIENCE) == 0


def notifications():
    return (
        [json.loads(line) for line in Path("notes").read_text().splitlines()]
        if Path("notes").exists()
        else []
    )


def test_by_default_a_stall_is_reported_and_the_job_goes_on(monkeypatch):
    monkeypatch.setenv("RERAIL_STALL_AFTER", "1s")
    job = script("""
        import os, time
        def wait_for_go():
            while not os.path.exists("go"): time.sleep(0.3)
        wait_for_go()
        print("on again")
    """)
    with started("--notify", "cat >>notes", "--", PYTHON, job) as process:
        (stall,) = wait_until(notifications)
        assert (stall["event"], stall["outcome"], stall["also"][0]["id"]) == (
            "stall",
            "running",
            "job.hang",
        )
        assert latest()["also"][0]["frame"]["function"] == "wait_for_go"
        Path("go").touch()
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, output) == (0, "on again\n")
    assert "the job is left running" in errors
    assert "job.py:4 in wait_for_go" in errors
    assert [(note["event"], note["outcome"]) for note in notifications()[1:]] == [
        ("end", "succeeded")
    ]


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
