"""The job's output arrives whole, whatever becomes of the job, the reader, the disk or the record."""

import contextlib
import fcntl
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from guard import (
    PYTHON,
    events,
    latest,
    read_when_written,
    run,
    run_hung,
    run_python,
    shell,
    started,
    until_recorded,
)
from support import PATIENCE, RERAIL, script, wait_until


@pytest.mark.parametrize("death", ["os.kill(os.getpid(), 9)", "os.abort()", "os._exit(3)"])
@pytest.mark.parametrize("lines", [3, 50000])
def test_a_crash_or_a_kill_loses_no_line(death, lines):
    done = run_python(f"import os\nfor n in range({lines}): print('zählt', n)\n{death}")
    expected = "".join(f"zählt {n}\n" for n in range(lines))
    assert done.stdout == expected
    assert Path(latest()["run"]["path"], "run-1.log").read_text() == expected


def test_a_job_that_is_ended_as_hung_loses_no_line():
    job = script("import time\nprint('last words')\nopen('stuck', 'w'); time.sleep(600)")
    done = run_hung(1, "--", PYTHON, job)
    assert (done.returncode, done.stdout) == (124, "last words\n")


@pytest.mark.parametrize("end", ["sys.exit(1)", "os.abort()"])
def test_lines_that_leave_the_buffer_late_do_not_hide_the_error(end):
    run_python(f"""
        import os, sys
        for step in range(700):
            print("step", step, "loss", 1 / (step + 1))
        print("train: giving up: CUDA error: an illegal memory access was encountered", file=sys.stderr)
        os.system({until_recorded("illegal memory")!r})
        {end}
    """)
    assert latest()["cause"]["id"] == "cuda.illegal-access"


SAVES_ON_TERM = """
    import signal
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    open("up", "w").write("yes")
    signal.sigwait([signal.SIGTERM])
    print("x" * 200000)
"""


@pytest.mark.parametrize("reader", ["slow", "late"])
def test_all_output_arrives_after_a_term(reader):
    with started("--", PYTHON, script(SAVES_ON_TERM)) as process:
        read_when_written("up")
        process.terminate()
        if reader == "late":
            assert process.wait(PATIENCE) == 0
        size = 0
        while part := os.read(process.stdout.fileno(), 8192):
            size += len(part)
            time.sleep(0.08 * (reader == "slow"))
    assert size == 200001


def test_a_stuck_reader_keeps_no_signal_from_the_job():
    job = "yes >&2 & trap 'echo yes >got; kill $!; exit' USR1; echo up >up; wait"
    reading, writing = os.pipe()
    os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))
    # The folder makes rerail itself write to the full pipe.
    with open(reading), open(writing, "w") as full, started(
        "--dir", "/dev/null/runs", "--", "sh", "-c", job, stderr=full
    ) as process:
        read_when_written("up")
        process.send_signal(signal.SIGUSR1)
        assert read_when_written("got")


@pytest.mark.parametrize(
    ("place", "cause"), [(">/dev/full", "host.disk-full"), ("1</dev/null", "host.io")]
)
def test_output_that_cannot_be_written_is_a_failure_and_is_not_restarted(place, cause):
    job = f"{PYTHON} -c 'print(1)'"
    assert shell(f"{job} {place}").returncode
    assert shell(f"{RERAIL} run --restarts 2 -- {job} {place}").returncode == 1
    assert (latest()["cause"]["id"], latest()["run"]["attempt"]) == (cause, 1)


def test_a_file_that_is_full_is_a_failure_but_our_own_lost_notice_is_none():
    done = shell(f"ulimit -f 8; {RERAIL} run --no-record -- seq 100000 >log")
    assert (done.returncode, "error[host.disk-full]" in done.stderr) == (1, True)
    assert shell(f"{RERAIL} run --dir /dev/null/runs -- true 2>/dev/full").returncode == 0


@pytest.mark.parametrize(
    ("job", "status"),
    [("seq 40000", 141), (f"{PYTHON} job.py", 0), ("sh -c 'seq 1000000; exit 0'", 0)],
)
def test_a_reader_that_leaves_early_gives_the_status_that_it_gives_bare(job, status):
    script("import time\nfor n in range(5): print(n); time.sleep(0.05)")
    for prefix in ("", f"{RERAIL} run --"):
        done = shell(f"{prefix} {job} | (sleep 0.5; head -1); exit ${{PIPESTATUS[0]}}")
        assert (done.returncode, done.stderr) == (status, "")


def test_two_jobs_that_share_a_pipe_keep_their_lines():
    script("import os, sys\nfor _ in range(30000): os.write(1, sys.argv[1].encode() * 70 + b'\\n')")
    job = f"{RERAIL} run -- {PYTHON} job.py"
    assert set(shell(f"({job} a & {job} b; wait) | cat").stdout.split()) == {"a" * 70, "b" * 70}


@pytest.mark.parametrize(("closes", "given"), [(1, ""), (3, "3>&1 >/dev/null")])
def test_the_reader_sees_the_end_of_what_the_job_closes(closes, given):
    job = f"exec {closes}>&-; until [ -e seen ]; do sleep 0.1; done; echo ended >&2"
    assert shell(f"{RERAIL} run -- sh -c '{job}' {given} | (cat; touch seen)").stderr == "ended\n"


def test_nothing_comes_twice_after_a_change_of_encoding():
    done = run_python("""
        import sys
        sys.stdout.reconfigure(encoding="ascii", errors="replace")
        print("\\xe9" * 12, "step 1 done", flush=True)
        sys.exit(1)
    """)
    assert done.stdout == "?" * 12 + " step 1 done\n"


def test_standard_output_can_be_synced_where_it_is_a_file():
    job = script("""
        import os, sys
        for sync in (os.fsync, os.fdatasync):
            print("x" * 100000, flush=True)
            sync(1)
            print(os.path.getsize("log"), file=sys.stderr)
    """)
    for prefix in ("", f"{RERAIL} run --"):
        assert shell(f"{prefix} {PYTHON} {job} >log").stderr == "100001\n200002\n"
        assert "[Errno 22]" in shell(f"{prefix} {PYTHON} {job} | cat >log").stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")
@pytest.mark.parametrize(("mode", "status"), [(0o666, 0), (0o600, 2)])
def test_another_user_can_open_dev_stdout_where_it_could_bare(mode, status):
    Path("log").touch()
    Path("log").chmod(mode)
    job = "setpriv --reuid=54321 --regid=54321 --clear-groups sh -c 'echo hi >/dev/stdout'"
    for prefix in ("", f"{RERAIL} run --"):
        assert shell(f"{prefix} {job} >log").returncode == status
        assert Path("log").read_text() == "hi\n" * (not status)


@pytest.fixture
def freezable():
    """A small file system of its own, which stands for an NFS home that can hang."""
    made = shell("truncate -s 64M disk && mkfs.ext4 -q disk && mkdir m && mount -o loop disk m")
    if made.returncode:
        pytest.skip(f"no file system can be mounted here: {made.stderr}")

    @contextlib.contextmanager
    def frozen():
        subprocess.run(["fsfreeze", "--freeze", "m"], check=True)
        try:
            yield
        finally:
            subprocess.run(["fsfreeze", "--unfreeze", "m"], check=True)

    yield frozen
    subprocess.run(["umount", "--lazy", "m"], check=True)


def test_a_record_folder_that_hangs_stops_neither_a_job_nor_its_verdict(freezable, monkeypatch):
    monkeypatch.setenv("RERAIL_DIR", str(Path("m/runs").resolve()))
    after = "echo yes >wrote; until [ -e thawed ]; do sleep 0.05; done; echo 'Segmentation fault'"
    job = f"echo up >up; until [ -e go ]; do sleep 0.05; done; seq 3000000; {after}; exit 1"
    with started("--name", "first", "--", "sh", "-c", job, stdout=subprocess.DEVNULL) as process:
        read_when_written("up")
        with freezable():
            Path("go").touch()
            read_when_written("wrote")
            other = run("--", PYTHON, "-c", "import absent", cwd="/")
            assert (other.returncode, "error[setup.missing-module]" in other.stderr) == (1, True)
            assert other.stderr.count("the record's folder does not answer") == 1
        log = Path(latest()["run"]["path"], "run-1.log")
        wait_until(lambda: log.exists() and log.stat().st_size > 3 << 20)
        Path("thawed").touch()
        assert process.wait(PATIENCE) == 1
    # Some of the middle was left out, and the lines after it keep their numbers.
    last = max(log.parent.glob("run-1.*.log"), key=lambda path: int(path.name.split(".")[1]))
    assert last.name.endswith(".3000001.log") and latest()["cause"]["file"] == str(last)


def test_a_log_file_that_hangs_keeps_no_signal_from_the_job(freezable):
    job = "trap 'echo yes >got; exit' USR1; echo up >up; until [ -e go ]; do sleep 0.05; done; echo line; echo yes >wrote; while :; do sleep 0.05; done"
    with open("m/log", "w") as log, started("--", "sh", "-c", job, stdout=log) as process:
        read_when_written("up")
        with freezable():
            Path("go").touch()
            read_when_written("wrote")
            process.send_signal(signal.SIGUSR1)
            read_when_written("got")
        assert process.wait(PATIENCE) == 0
    assert Path("m/log").read_text() == "line\n"


def test_output_flows_while_scontrol_hangs(monkeypatch):
    Path("scontrol").write_text(
        "#!/bin/sh\necho yes >asked; until [ -e go ]; do sleep 0.05; done\n"
    )
    Path("scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", os.getcwd(), prepend=os.pathsep)
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    job = "trap '' TERM; echo up >up; until [ -e asked ]; do sleep 0.05; done; seq 500000; touch go"
    with open("errors", "a") as errors, started(
        "--requeue", "--", "sh", "-c", job, stderr=errors
    ) as process:
        read_when_written("up")
        print(
            "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-01T00:00:00 DUE TO TIME LIMIT ***",
            file=errors,
            flush=True,
        )
        process.terminate()
        assert process.communicate(timeout=PATIENCE)[0].endswith("\n500000\n")
    said = Path("errors").read_text()
    assert "requeuing the job" in said and "did not answer" not in said


TRAINS_ON = """
    import os, signal, sys, time
    if os.environ["RERAIL_ATTEMPT"] == "2":
        sys.exit(0)
    got = []
    signal.signal({number}, lambda *_: got.append(1))
    open("up", "w").write("yes")
    step = 0
    while not os.path.exists("go") and not (got and {obeys}):
        step += 1
        print("step", step)
        time.sleep(0.02)
    time.sleep({obeys} * 1.5)
    {end}
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_that_the_job_outlived_is_forgotten(number):
    job = script(TRAINS_ON.format(number=number.value, obeys=False, end="sys.exit(3)"))
    with started("--restarts", 1, "--", PYTHON, job) as process:
        read_when_written("up")
        process.send_signal(number)
        wait_until(lambda: events("stop-outlived"))
        assert latest()["outcome"] == "running"
        Path("go").touch()
        errors = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, "error[unknown]: the job exited with status 3" in errors) == (
        0,
        True,
    )


@pytest.mark.parametrize(
    ("obeys", "end"), [(True, "sys.exit(1)"), (False, "os.kill(os.getpid(), 9)")]
)
def test_a_job_that_saves_and_leaves_or_is_then_killed_was_still_cancelled(obeys, end):
    job = script(TRAINS_ON.format(number=signal.SIGTERM.value, obeys=obeys, end=end))
    with started("--restarts", 1, "--", PYTHON, job) as process:
        read_when_written("up")
        process.terminate()
        if not obeys:
            wait_until(lambda: events("stop-outlived"))
            Path("go").touch()
        process.communicate(timeout=PATIENCE)
    assert (latest()["cause"]["id"], latest()["run"]["attempt"]) == ("job.cancelled", 1)
