"""The AArch64 build, under qemu-user, against this machine's. `make test-arm` builds it first.

qemu cannot show speed, Arm's weaker order of memory, or the system call in which a thread waits.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import simulated
from differential import outcome
from guard import bare, events, latest
from support import BUILD, CACHE, PATIENCE, ROOT, script

TOOLS = CACHE / "aarch64"
ARM = ROOT / "build-arm"
QEMU = [TOOLS / "qemu", "-L", TOOLS / "debian"]
EMULATED = [ROOT / "tests/emulated", TOOLS]
PYTHON = TOOLS / "debian/usr/bin/python3"
RUN = [*EMULATED, ARM / "rerail", "run"]
LOGS = sorted(path for path in (ROOT / "tests/verdicts").iterdir() if path.suffix != ".why")
RECORDS = sorted({path.parent for path in (ROOT / "tests/fixtures").rglob("run.jsonl")})
FORMATS = ["text", "json", "markdown", "html"]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (ARM / "rerail").exists(), reason="`make test-arm` builds it"),
]


def assert_same_on_both(program, *arguments):
    """Returns what both printed."""
    options = {"capture_output": True, "stdin": subprocess.DEVNULL, "timeout": 5 * PATIENCE}
    here = subprocess.run([BUILD / program, *arguments], **options)
    there = subprocess.run([*QEMU, ARM / program, *arguments], **options)
    assert here.returncode in (0, 1) and here.stdout, here.stderr
    assert there.stdout.splitlines(True) == here.stdout.splitlines(True)
    assert (there.returncode, there.stderr) == (here.returncode, here.stderr)
    return here.stdout


def long_ago(source):
    """A copy that is old, since the verdict of a record with no end depends on its age."""
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, source.name)
    for path in Path().rglob("*"):
        os.utime(path, (1e9, 1e9))
    return source.name


def test_the_verdict_of_every_example_of_every_rule():
    assert assert_same_on_both("tests/example_verdicts").count(b"\n") > 1000


@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.stem)
def test_the_verdict_of_a_log(log):
    name = long_ago(log)
    for form in FORMATS[:2]:
        assert_same_on_both("rerail", "explain", "--why", "--format", form, name)


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.name)
def test_the_verdict_of_a_recorded_run(record):
    name = long_ago(record)
    for form in FORMATS:
        assert_same_on_both("rerail", "explain", "--why", "--format", form, name)


@pytest.mark.parametrize("form", FORMATS)
def test_the_triage_of_all_logs(form):
    assert_same_on_both("rerail", "triage", "--format", form, long_ago(ROOT / "tests/verdicts"))


@pytest.fixture
def emulated(monkeypatch):
    """Pages are of 64 KiB, as on GH200 and GB200, unless a test says otherwise."""
    if (tried := bare(*EMULATED, "true")).returncode:
        pytest.skip(f"tests/emulated does not work here: {tried.stderr.strip()}")
    for name in ("PYTHONPATH", "PYTHONUNBUFFERED", "LD_PRELOAD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("QEMU_PAGESIZE", "65536")


@pytest.mark.parametrize(
    "name", ["closes_descriptors", "forks_and_files", "looks_at_itself", "prints_late"]
)
def test_a_healthy_program_is_the_same_as_bare(emulated, name):
    command = [PYTHON, ROOT / f"tests/healthy/{name}.py"]
    # qemu reverses the variables at each start, so both must have as many starts.
    alone = outcome([*EMULATED, TOOLS / "debian/usr/bin/env", *command])
    assert alone.status == 0, alone
    assert outcome([*RUN, "--", *command]) == alone
    assert events("process") and not events("probe-dropped")


def test_all_that_is_loaded_into_a_job_arrives(emulated, monkeypatch):
    source = """
        import ctypes, json, os, platform, sys
        if len(sys.argv) == 1:
            child = os.posix_spawn(sys.executable, [*sys.orig_argv, "child"], os.environ)
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        place = (ctypes.c_char_p * 4)()
        ctypes.CDLL(None).dladdr(ctypes.CDLL("libcuda.so.1").cuMemAlloc_v2, place)
        print(json.dumps({
            "machine": platform.machine(),
            "native": sys.modules["_rerail_native"].__file__,
            "allocator": place[0].decode(),
        }))
        import no_such_module
    """
    # With larger pages than the host's, qemu 7.2 cannot preload any two libraries.
    monkeypatch.delenv("QEMU_PAGESIZE")
    simulated.describe(simulated.CARD, "card")
    monkeypatch.setenv("SIMULATED_CARD", str(Path("card").resolve()))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(ARM / "tests/card"))
    launch = [TOOLS / "debian/bin/bash", "-c", '"$@"; exit', "bash"]
    done = bare(*RUN, "--spill", "--", *launch, PYTHON, script(source))
    assert done.returncode == 1 and "error[setup.missing-module]" in done.stderr, done.stderr
    assert json.loads(done.stdout) == {
        "machine": "aarch64",
        "native": str(ARM / "hook/_rerail_native.so"),
        "allocator": str(ARM / "librerail-spill.so"),
    }
    assert len(events("process")) == 2 and not events("probe-dropped")


def test_a_hang_shows_its_line_and_what_was_never_flushed(emulated):
    """The spin would pass for work in native code if rerail did not see that it holds the GIL."""
    source = """
        def spin():
            while True: pass
        print("still in the buffer")
        spin()
    """
    done = bare(*RUN, "--hang-timeout", "15s", "--", PYTHON, script(source))
    assert (done.returncode, done.stdout) == (124, "still in the buffer\n"), done.stderr
    assert latest()["cause"]["id"] == "job.hang"
    (process,) = events("stacks")[-1]["processes"]
    places = [(frame["function"], frame["line"]) for frame in process["frames"]]
    assert places == [("<module>", 5), ("spin", 3)]


def test_long_work_in_native_code_is_no_hang(emulated):
    source = """
        import hashlib, os, threading
        threading.Timer(30, os._exit, [0]).start()
        hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
    """
    done = bare(*RUN, "--hang-timeout", "15s", "--", PYTHON, script(source))
    assert (done.returncode, done.stderr) == (0, "")
