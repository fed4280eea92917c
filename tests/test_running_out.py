"""Memory that leaks and a disk that fills: the detectors on made-up series, and then real jobs."""

import contextlib
import ctypes
import random
from pathlib import Path

import detectors
import live_jobs
import pytest
from guard import PYTHON, bare, latest
from live_jobs import said
from support import RERAIL, ever_longer, script

# Steps that the supervisor counts, without the cost of PyTorch.
STEPS = """
import os, sys, time
def steps():
    for count in range(1, 10**9):
        sys.modules["_rerail.link"].send("steps", count=count)
        yield count
        time.sleep(0.02)
"""


@pytest.fixture
def enter():
    """Enters one of the contexts of live_jobs, for the rest of the test."""

    def enter_or_skip(context):
        try:
            return stack.enter_context(context)
        except live_jobs.NeedsRoot as error:
            pytest.skip(str(error))

    with contextlib.ExitStack() as stack:
        yield enter_or_skip


@pytest.mark.parametrize("shape", detectors.LEAKS)
def test_leaks_are_found_before_memory_runs_out(shape):
    source = random.Random(1)
    assert sum(bool(detectors.try_memory(source, shape)) for _ in range(30)) >= 28


@pytest.mark.parametrize("shape", detectors.HEALTHY_MEMORY)
def test_memory_that_settles_is_no_leak(shape):
    source = random.Random(1)
    assert sum(bool(detectors.try_memory(source, shape)) for _ in range(30)) <= 1


def test_a_leaks_figures_are_right():
    on = detectors.Machine(room=20 * detectors.GIB, seconds=9000, a_step=2, noise=0)
    time, leak = detectors.watch_memory(random.Random(1), on, lambda time: on.room * time / 8000)
    assert leak.a_step == pytest.approx(on.room / 4000, rel=0.02)
    assert time + leak.left_seconds == pytest.approx(8000, rel=0.07)
    assert time < 8000 / 3


def test_only_a_disk_that_fills_is_warned_of_and_with_the_right_count():
    source = random.Random(1)
    for _ in range(6):
        assert [job(source) for job in detectors.HEALTHY_DISKS] == [None] * 3
        for job in detectors.FILLING_DISKS:
            told, fit = job(source)
            assert told == fit


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("train.py --save_total_limit 3", 3),
        ("train.py --keep-last=12 -- -", 12),
        ("train.py checkpoint.keep_latest_k=2", 2),
        ("train.py --save_top_k -1", -1),
        ("train.py --=- --save_top_k", -1),
    ],
)
def test_the_limit_on_checkpoints_is_read_from_the_command(line, kept):
    words = [*line.encode().split(), None]
    assert detectors.library().disk_checkpoints_kept((ctypes.c_char_p * len(words))(*words)) == kept


def test_a_leak_is_measured_against_the_cgroup_and_can_end_the_job(enter):
    job = STEPS + "kept = [b'x' * (1 << 18) for step in steps()]"
    in_cgroup = enter(live_jobs.small_cgroup(600))
    done = bare(*in_cgroup, RERAIL, "run", "--stop-on", "host.oom", "--", PYTHON, script(job))
    assert (done.returncode, said(done.stderr)) == (124, ["host.oom"])
    cause = latest()["cause"]
    assert (cause["id"], cause["facts"]["limit_bytes"]) == ("host.oom", 600 << 20)
    assert cause["facts"]["step_bytes"] == pytest.approx(1 << 18, rel=0.1)
    assert cause["facts"]["step"] + cause["facts"]["left_steps"] == pytest.approx(2300, rel=0.15)


SAVES = """
import os, sys, time
for save in range({saves}):
    began = time.monotonic()
    with open(f"{{sys.argv[1]}}/model-{{save}}.pt", "wb") as file:
        file.write(b"x" * (4 << 20))
    if save >= {keeps}:
        os.remove(f"{{sys.argv[1]}}/model-{{save - {keeps}}}.pt")
    print(time.monotonic() - began)
    time.sleep({pause})
"""
UNTIL_TOLD = "while not os.path.exists('told'): time.sleep(0.05)\n"


def test_a_filling_disk_is_warned_of_and_is_not_blamed_for_a_later_error(enter):
    folder, on_disk = enter(live_jobs.small_disk(38))
    job = script(SAVES.format(saves=6, keeps=99, pause=0.4) + UNTIL_TOLD + "sys.exit(3)")
    done = bare(*on_disk, RERAIL, "run", "--notify", "touch told", "--", PYTHON, job, folder)
    assert (done.returncode, said(done.stderr)) == (3, ["host.disk-full"])
    assert "the disk has room for 3 more checkpoints" in done.stderr
    verdict = latest()
    assert (verdict["cause"]["id"], verdict["warnings"][0]["id"]) == ("unknown", "host.disk-full")


def test_a_folder_that_no_argument_names_is_found_by_an_open_file(enter):
    folder, on_disk = enter(live_jobs.small_disk(10))
    job = f"import sys; sys.argv.append({folder!r})" + SAVES.format(saves=2, keeps=99, pause=0.4)
    job = job.replace("    time.sleep(0.4)", "    held = open(file.name, 'ab'); time.sleep(0.4)")
    flags = ["--stop-on", "host.disk-full"]
    done = bare(*on_disk, RERAIL, "run", *flags, "--", PYTHON, script(job + "time.sleep(999)"))
    assert done.returncode == 124 and "room for 0 more checkpoints" in done.stderr


def test_checkpoints_that_are_rotated_on_a_nearly_full_disk_get_no_word(enter):
    folder, on_disk = enter(live_jobs.small_disk(17))
    for pause in ever_longer(0.4):
        job = script(SAVES.format(saves=10, keeps=3, pause=pause))
        done = bare(*on_disk, RERAIL, "run", "--", PYTHON, job, folder)
        # A save that stands still for a quarter of the time between two looks as if it had ended.
        if not done.stderr or max(map(float, done.stdout.split())) < pause / 4:
            break
    assert (done.returncode, done.stderr) == (0, "")


def test_a_file_system_that_hangs_holds_up_nothing():
    source = """
        #include <fcntl.h>
        #include <string.h>
        #include <unistd.h>
        int statvfs(const char *path, void *space)
        {
            while (strcmp(path, "/dev/shm") && creat("asked", 0600) >= 0)
                pause();
            return -1;
        }
        int statvfs64(const char *path, void *space) { return statvfs(path, space); }
    """
    assert bare("cc", "-shared", "-fPIC", script(source, "hangs.c"), "-o", "hangs.so").stderr == ""
    job = "head -c 3000000 /dev/zero >a; until [ -e asked ]; do sleep 0.1; done; seq 99999"
    preload = [f"LD_PRELOAD={Path('hangs.so').resolve()}", "ASAN_OPTIONS=verify_asan_link_order=0"]
    done = bare("env", *preload, RERAIL, "run", "--", "sh", "-c", job)
    assert (done.returncode, done.stderr, done.stdout.split()[-1]) == (0, "", "99999")


@pytest.mark.slow
@pytest.mark.parametrize("habit", live_jobs.JOBS)
def test_a_real_job_gets_its_warning_and_no_other(habit):
    try:
        warnings = live_jobs.warnings_of(habit)
    except live_jobs.NeedsRoot as error:
        pytest.skip(str(error))
    assert warnings == [*filter(None, [live_jobs.JOBS[habit]])]
