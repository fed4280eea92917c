"""A job that works bare has the same output, status and files under rerail. Each probe has a case."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from differential import assert_same, bare_and_guarded
from guard import EXAMPLES, GPU_JOBS, PYTHON, TORCHRUN, TRAIN, events, other_pythons, run
from support import BUILD, RERAIL, ROOT, script

PROGRAMS = sorted((ROOT / "tests/healthy").glob("*.py"))
NEEDING_NO_PACKAGE = [program for program in PROGRAMS if not program.name.startswith("with_")]
ACCELERATE = ["accelerate", "launch", "--cpu", "--num_processes", 1]
AS_NOBODY = ["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("PYTHONPATH", "LD_PRELOAD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program(program):
    assert_same(PYTHON, program)
    assert events("process") and not events("probe-dropped")


@pytest.mark.parametrize("version", other_pythons())
def test_the_programs_under_another_python_with_both_streams_in_one(version):
    for program in NEEDING_NO_PACKAGE:
        assert_same(other_pythons()[version], program, stderr=subprocess.STDOUT)
        assert events("process") and not events("probe-dropped")


def test_a_python_that_is_too_old_for_the_hook():
    pythons = sorted(Path.home().glob(".pyenv/versions/[23].[67].*/bin/python"))
    for python in pythons or pytest.skip("pyenv has no Python before 3.8"):
        assert_same(python, "-c", "import os, sys; print(sys.path, os.environ.get('PYTHONPATH'))")


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
def test_a_launch_script_whose_pythons_all_get_the_hook(shell, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    monkeypatch.setenv("PYTHON", PYTHON)
    assert assert_same(shell, ROOT / "tests/healthy/launch_script.sh").output.count("imported") == 2
    assert len(events("process")) == 4


@pytest.mark.parametrize("source", ["mine = 1", "raise ValueError('mine')", "import absent"])
def test_the_users_own_sitecustomize(monkeypatch, source):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(f"print('loaded')\n{source}\n")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    look = "import sys\nprint(getattr(sys.modules.get('sitecustomize'), 'mine', None))"
    assert assert_same(PYTHON, "-c", look).output.count("loaded") == 1


def test_a_job_whose_stacks_are_read_all_the_time(monkeypatch):
    monkeypatch.setenv("RERAIL_STALL_AFTER", "2s")
    source = """
        import threading, time
        def churn(depth=0):
            return churn(depth + 1) if depth < 50 else [object() for _ in range(100)]
        def work():
            end = time.monotonic() + 1
            while time.monotonic() < end:
                churn()
        for _ in range(3):
            threads = [threading.Thread(target=work) for _ in range(3)]
            [thread.start() for thread in threads]
            [thread.join() for thread in threads]
    """
    alone, guarded = bare_and_guarded(PYTHON, Path(script(source)).resolve())
    # On a loaded machine, so short a wait may pass with too little work, and rerail then says so.
    its_own = re.sub(r"(?m)^rerail: .*\n", "", guarded.errors)
    assert (alone.status, guarded._replace(errors=its_own)) == (0, alone)
    assert not events("probe-dropped")


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([PYTHON, EXAMPLES / "lightning_resume.py"], marks=pytest.mark.slow),
        [*TORCHRUN, 2, EXAMPLES / "ddp.py"],
        [PYTHON, EXAMPLES / "lightning_resume.py", "--devices", 2],
        pytest.param([*ACCELERATE, ROOT / "tests/jobs/accelerated.py"], marks=pytest.mark.slow),
    ],
    ids=["python", "torchrun", "lightning-ddp", "accelerate"],
)
def test_a_frameworks_weights(command):
    # Their progress bars and logs hold times.
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    assert assert_same(*command, "--save", "weights.pt", **silent).files["work/weights.pt"]
    assert events("exit")[0]["steps"] in (8, 16, 32)


@pytest.mark.slow
def test_a_job_on_a_card_that_has_the_spill_and_does_not_need_it(simulated_card):
    assert_same(*TRAIN, flags=["--spill"], stderr=subprocess.DEVNULL)
    assert not events("probe-dropped")


def test_a_guarded_child_of_a_cuda_process_still_flushes_its_files(simulated_card):
    done = run("--", PYTHON, GPU_JOBS / "child_writes.py")
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 False False\n", "")
    assert Path("child.txt").read_text() == "from the child"


@pytest.mark.parametrize(
    "compiler", [["cc", "-fsanitize=address"], ["cc", "-static"], ["musl-gcc"]], ids=" ".join
)
def test_a_native_program_that_starts_another(compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    source = """
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(int count, char **words) {
            printf("%s\\n", getenv("HOME"));
            fflush(stdout);
            return execvp(words[1], words + 1);
        }
    """
    subprocess.run([*compiler, script(source, "job.c")], check=True)
    assert_same(Path("a.out").resolve(), PYTHON, "-c", "print('python')")
    assert len(events("process")) == 1


@needs_root
@pytest.mark.parametrize("static", [False, True])
def test_a_container_that_lacks_the_hooks_library(static):
    # A static runtime, as most are, passes LD_PRELOAD on without our library's help.
    source = """
        #define _GNU_SOURCE
        #include <sched.h>
        #include <sys/mount.h>
        #include <unistd.h>
        int main(int count, char **words) {
            if (unshare(CLONE_NEWNS) || mount("", "/", 0, MS_REC | MS_PRIVATE, 0) ||
                mount("empty", words[1], "tmpfs", 0, 0))
                return 77;
            return execvp(words[2], words + 2);
        }
    """
    subprocess.run(["cc", script(source, "enter.c"), *["-static"] * static], check=True)
    enter = [Path("a.out").resolve(), BUILD]
    if subprocess.run([*enter, "true"]).returncode:
        pytest.skip("no mount namespace can be made here")
    assert_same(*enter, "sh", "-c", f"printf half >&2; {PYTHON} -c pass; ls")
    # The supervisor must come upon this Python, so it lives until two more samples are taken.
    samples = """cat "$RERAIL_RUN"/*.jsonl | grep -c '"event":"sample"'"""
    waits = script(f"""
        import subprocess, time
        def count():
            return int(subprocess.run({samples!r}, shell=True, capture_output=True).stdout)
        before = count()
        while count() < before + 2:
            time.sleep(0.1)
    """)
    job = [*enter, "sh", "-c", f"printf half >&2; {PYTHON} {waits}; ls"]
    said = run("--hang-timeout", "1h", "--", *job).stderr
    assert said.startswith("half\nrerail: the hook did not load into the job's Python, so --hang-")


@needs_root
def test_another_user_at_a_limit_of_processes():
    if not Path("/usr/bin/python3").exists():
        pytest.skip("there is no Python that another user may run")
    source = (
        "import os, subprocess, sys\n"
        "waiting = [sys.executable, '-c', 'print(flush=True); input()']\n"
        "pipes = {'stdin': subprocess.PIPE, 'stdout': subprocess.PIPE}\n"
        "children = [subprocess.Popen(waiting, **pipes) for _ in range(20)]\n"
        "print([child.stdout.readline() for child in children].count(b'\\n'))\n"
        "print(sum(len(os.listdir(f'/proc/{child.pid}/task')) for child in children))\n"
        "[child.communicate(b'\\n') for child in children]\n"
    )
    limited = [*AS_NOBODY, "prlimit", "--nproc=26"]
    if subprocess.run([*AS_NOBODY, RERAIL, "--version"], capture_output=True).returncode:
        pytest.skip("another user may not run this build")
    done = subprocess.run(
        [*limited, RERAIL, "run", "--no-record", "--", "/usr/bin/python3", "-c", source],
        capture_output=True,
        text=True,
        cwd="/",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "20\n20\n", "")
