"""A job that works behaves the same under `rerail run`."""

import contextlib
import fcntl
import os
import pty
import random
import re
import select
import shutil
import signal
import struct
import subprocess
import termios
import time
from pathlib import Path

import pytest
from guard import (
    EXAMPLES,
    PYTHON,
    TORCHRUN,
    is_alive,
    latest,
    read_when_written,
    run,
    run_python,
    shell,
    started,
    words,
)
from support import PATIENCE, RERAIL, rerail, script, wait_until


def test_bytes_pass_unchanged_and_nothing_is_added():
    data = random.Random(1).randbytes(3_000_000)
    done = run("--", "sh", "-c", "tee /dev/stderr", input=data, text=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, data, data)


def test_output_and_error_keep_their_order_in_one_place():
    job = "for i in $(seq 2000); do echo $i >&$((i % 2 + 1)); done"
    with open("log", "w") as log:
        subprocess.run([RERAIL, "run", "--", "bash", "-c", job], stdout=log, stderr=log, check=True)
    assert Path("log").read_text().split() == [str(i) for i in range(1, 2001)]


def test_a_slow_reader_loses_nothing():
    done = shell(f"{RERAIL} run -- head -c 5000000 /dev/zero | (sleep 0.5; wc -c)")
    assert done.stdout.strip() == "5000000"


@pytest.mark.parametrize("status", [0, 1, 3, 124, 255])
def test_the_exit_status_is_the_jobs(status):
    assert run("--", "sh", "-c", f"exit {status}").returncode == status


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_fatal_signal_is_raised_again(number):
    assert run("--", "sh", "-c", f"kill -{number.value} $$").returncode == -number


def test_126_and_127_are_as_in_a_shell():
    Path("plain").write_text("")
    missing, plain = run("--", "no-such-program"), run("--", "./plain")
    assert (missing.returncode, missing.stderr) == (
        127,
        "rerail: no-such-program: command not found\n",
    )
    assert (plain.returncode, plain.stderr) == (126, "rerail: ./plain: Permission denied\n")


def test_yes_into_head_ends_as_yes_would():
    done = shell(f"{RERAIL} run -- yes | head -1; echo ${{PIPESTATUS[0]}}")
    assert (done.stdout, done.stderr) == ("y\n141\n", "")


def test_the_job_inherits_what_it_would_have():
    probe = "grep -E 'Sig(Blk|Ign)' /proc/self/status; ulimit -Sn; umask; ls /proc/self/fd"
    before = "trap '' HUP CHLD; ulimit -Sn 512; umask 027; exec 7</dev/null; exec"
    bare = shell(f'{before} bash -c "{probe}"')
    assert shell(f'{before} {RERAIL} run -- bash -c "{probe}"').stdout == bare.stdout != ""


def test_a_closed_stream_stays_closed():
    done = shell(f"{RERAIL} run -- sh -c 'test -e /proc/self/fd/1 || echo closed >&2' >&-")
    assert (done.returncode, done.stderr) == (0, "closed\n")


COUNT_SIGNALS = """
    import os, signal, sys
    got = []
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGTERM])
    open("pid", "w").write(str(os.getpid()))
    got.append(signal.sigwait([signal.SIGUSR1, signal.SIGTERM]))
    while more := signal.sigtimedwait([signal.SIGUSR1, signal.SIGTERM], 1):
        got.append(more.si_signo)
    print(len(got))
"""


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM])
@pytest.mark.parametrize("target", ["rerail", "group", "rerail then group", "tree"])
def test_a_signal_reaches_the_job_once(target, number):
    def signal_a_job():
        Path("pid").unlink(missing_ok=True)
        with started("--", PYTHON, script(COUNT_SIGNALS)) as process:
            read_when_written("pid")
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            began = time.monotonic()
            if target != "group":
                os.kill(process.pid, number)
            if target.endswith("group"):
                os.killpg(process.pid, number)
            for child in children if target == "tree" else []:
                # One that only reads the job's packages or code may have ended.
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(child), number)
            # Signals that come far apart are rightly two. A loaded machine may have parted them.
            together = time.monotonic() - began < 0.02
            return together and process.communicate(timeout=PATIENCE)

    assert wait_until(signal_a_job) == ("1\n", "")


def test_a_daemon_is_neither_killed_nor_waited_for():
    daemon = "echo $$ >pid; until [ -e go ]; do sleep 0.05; done; echo late; echo yes >survived"
    with open("log", "w") as log:
        subprocess.run(
            [RERAIL, "run", "--", "sh", "-c", f"setsid sh -c '{daemon}' &"],
            stdout=log,
            stderr=log,
            timeout=PATIENCE,
            check=True,
        )
    assert is_alive(int(read_when_written("pid")))
    Path("go").touch()
    assert read_when_written("survived") == "yes\n"
    assert read_when_written("log") == "late\n"


def test_orphans_are_adopted_and_reaped():
    done = run_python("""
        import os, time
        if os.fork() == 0:
            parent = os.getpid()
            if os.fork() == 0:
                while os.getppid() == parent:
                    time.sleep(0.02)
                open("orphan", "w").write(f"{os.getpid()} {os.getppid()}")
            os._exit(0)
        while not os.path.exists("orphan") or not open("orphan").read():
            time.sleep(0.02)
        pid, parent = open("orphan").read().split()
        while os.path.exists(f"/proc/{pid}"):
            time.sleep(0.02)
        print(int(parent) == os.getppid())
    """)
    assert done.stdout == "True\n"


def test_it_works_as_pid_1():
    unshare = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if (
        not shutil.which("unshare")
        or subprocess.run([*unshare, "true"], capture_output=True).returncode
    ):
        pytest.skip("no pid namespace can be made here")
    job = "echo $PPID; trap 'trap - TERM; kill $$' TERM; kill 1; while :; do sleep 0.05; done"
    done = subprocess.run(
        [*unshare, RERAIL, "run", "--", "sh", "-c", job],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.stdout, done.returncode) == ("1\n", 128 + signal.SIGTERM)


def test_killing_rerail_kills_the_job():
    with started("--", "sh", "-c", "setsid sleep 600 & echo $$ $! >pids; wait") as process:
        pids = [int(pid) for pid in read_when_written("pids").split()]
        process.kill()
        assert wait_until(lambda: not any(map(is_alive, pids)))


class Terminal:
    """An interactive bash on a real pseudo-terminal."""

    def __init__(self):
        self.fd, theirs = pty.openpty()
        self.resize(30, 100)
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "bash", "--norc", "--noediting", "-i"],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**os.environ, "PS1": "ready> ", "TERM": "xterm"},
        )
        os.close(theirs)
        self.unread = ""
        self.expect("ready> ")

    def resize(self, rows, columns):
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, text):
        os.write(self.fd, text.encode())

    def expect(self, pattern):
        while not (match := re.search(pattern, self.unread)):
            assert select.select([self.fd], [], [], PATIENCE)[0], (
                f"no {pattern!r} in {self.unread!r}"
            )
            self.unread += os.read(self.fd, 65536).decode(errors="replace")
        seen, self.unread = self.unread[: match.end()], self.unread[match.end() :]
        return seen


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal = Terminal()
    yield terminal
    os.close(terminal.fd)
    terminal.process.wait(PATIENCE)


def test_on_a_terminal_the_job_sees_one_and_its_size(terminal):
    script("""
        import os, time
        print("ttys", [os.isatty(fd) for fd in range(3)], os.get_terminal_size().columns)
        print("\\x1b[32mgreen\\x1b[0m\\rbar")
        while os.get_terminal_size().columns == 100:
            time.sleep(0.02)
        print("now", os.get_terminal_size().columns)
    """)
    terminal.type(f"{RERAIL} run -- {PYTHON} job.py\n")
    assert "ttys [True, True, True] 100\r\n\x1b[32mgreen\x1b[0m\rbar\r\n" in terminal.expect(
        "bar\r\n"
    )
    terminal.resize(30, 61)
    assert terminal.expect(r"now \d+\r").endswith("now 61\r")


def test_pdb_works_and_a_verdict_has_colour(terminal):
    script("answer = 6\nbreakpoint()\n{}['missing']\n")
    terminal.type(f"{RERAIL} run -- {PYTHON} job.py\n")
    terminal.expect(r"\(Pdb\) ")
    terminal.type("p answer * 7\n")
    terminal.expect("42")
    terminal.type("continue\n")
    assert "\x1b[1;31merror[python.exception]" in terminal.expect("More: ")


@pytest.mark.parametrize("keys_from", [0, 2], ids=["as curses does", "as less does"])
def test_a_program_that_sets_modes_on_its_output_gets_single_keys(terminal, keys_from):
    script(f"""
        import os, tty
        tty.setcbreak(1)
        print("begun")
        print("got", os.read({keys_from}, 1))
    """)
    terminal.type(f"{RERAIL} run -- {PYTHON} job.py; stty -a\n")
    terminal.expect("begun")
    terminal.type("q")
    assert terminal.expect(r"got b'.*'").endswith("b'q'")
    assert " icanon" in terminal.expect("icanon")


def test_ctrl_c_stops_a_shell_loop(terminal):
    script("import time\nprint('begun')\ntime.sleep(600)\n")
    terminal.type(
        f"bash -c 'for i in 1 2; do {RERAIL} run --restarts 2 -- {PYTHON} job.py; done'\n"
    )
    terminal.expect("begun")
    terminal.type("\x03")
    screen = terminal.expect("ready> ")
    assert screen.count("KeyboardInterrupt") == 1
    assert "\nbegun" not in screen
    assert latest()["cause"]["id"] == "job.cancelled"


@pytest.mark.parametrize("wrapper", ["", "timeout 600"], ids=["plain", "in a group of its own"])
def test_the_job_reads_the_terminal_before_ctrl_z_and_after_fg(terminal, wrapper):
    script("""
        import os
        print("begun", os.getpid(), "now")
        print(input().upper())
        print(input().upper())
    """)
    terminal.type(f"{RERAIL} run -- {wrapper} {PYTHON} job.py\n")
    pid = terminal.expect(r"begun \d+ now").split()[-2]
    terminal.type("first\n")
    terminal.expect("FIRST")
    terminal.type("\x1a")
    terminal.expect("Stopped")
    terminal.expect("ready> ")
    # Until the job has stopped too, its read can take what is typed for the shell.
    wait_until(lambda: ") T " in Path(f"/proc/{pid}/stat").read_text())
    terminal.type("fg\n")
    terminal.expect("job.py")
    terminal.type("second\n")
    terminal.expect("SECOND")
    terminal.type("echo status $?\n")
    assert terminal.expect(r"status \d+").endswith("status 0")


def test_the_demo_names_the_missing_shard():
    done = run("--", PYTHON, EXAMPLES / "demo.py")
    assert done.returncode == 1
    assert "error[data.missing-file]" in done.stderr
    assert "error[" not in done.stdout
    assert latest()["cause"]["rank"] == 2


def test_one_broken_rank_under_torchrun_is_named_and_runs_once():
    done = run("--restarts", 3, "--", *TORCHRUN, 2, EXAMPLES / "ddp.py", "--break-rank", 1)
    assert done.returncode == 1
    assert done.stdout.count("step 0 ") == 1
    assert "not restarting, because it would fail the same way" in done.stderr
    assert re.search(
        r"error\[model.shape\].* rank 1 on \S+ at \S*ddp.py:\d+ in main", words(done.stderr)
    )
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"], cause["confidence"]) == ("model.shape", 1, "certain")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--resume --x={}", "needs --checkpoints"),
        ("--restarts 1 --checkpoints * --resume --x", "needs {}"),
        ("--restarts 1 --checkpoints *", "needs --resume"),
        ("--checkpoints * --resume --x={}", "needs --restarts"),
        ("--rescue --no-hook", "contradicts --no-hook"),
        ("--continue --no-hook", "contradicts --no-hook"),
        ("--continue --no-record", "contradicts --no-record"),
        ("--shrink", "needs --restarts"),
        ("--restarts 1 --batch-arg bs", "need --shrink"),
        ("--retry host.oom=no", "needs --restarts"),
        ("--restarts 1 --retry host.omm=no", "did you mean 'host.oom'"),
        ("--restarts 1 --retry host.oom=sane", "did you mean 'same'"),
        ("--restarts -1", "whole number"),
        ("--restart 1", "did you mean '--restarts'"),
        ("--hang-timeout 10", "with a unit"),
        ("--hang-timeout 0s", "more than"),
        ("--wait-for-memory 60", "with a unit"),
        ("--spill=lots", "needs a size"),
        ("--requeue --restarts 0", "contradicts"),
        ("--requeue --no-record", "contradicts"),
        ("--dir d --no-record", "contradicts"),
        ("--rules nowhere", "nowhere"),
    ],
)
def test_bad_options_are_refused_before_the_job_starts(flags, complaint):
    done = run(*flags.split(), "--", "touch", "ran")
    assert (done.returncode, done.stderr.count("\n"), Path("ran").exists()) == (125, 1, False)
    assert complaint in done.stderr


def test_a_command_is_needed():
    assert rerail("run").returncode == 125
