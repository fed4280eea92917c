"""A wait on the host is a warning only where the GPU is known to lose time by it."""

import subprocess

import pytest
import simulated
from guard import GPU_JOBS, PYTHON, started
from support import rerail, rerail_json, wait_until


def status_when(mode, condition, busy=0):
    if simulated.is_on():
        simulated.describe(f"{simulated.CARD}busy {busy}\n")
    job = [PYTHON, GPU_JOBS / "waits_for_data.py", mode]
    with started("--", *job, stdin=subprocess.PIPE) as guard:
        wait_until(lambda: guard.poll() is not None or rerail("status").returncode == 0)
        return wait_until(lambda: (seen := rerail_json("status")) and condition(seen) and seen)


def has_warned_or_passed(steps):
    return lambda seen: seen["warnings"] or (seen["steps"] or 0) > steps


def test_an_idle_card_shows_a_starving_loader(card, note):
    (warning,) = status_when("starved", has_warned_or_passed(400), busy=5)["warnings"]
    note(warning["title"])
    assert warning["title"].startswith("the GPU waits for the data loader for at least")


def test_loading_behind_a_busy_card_is_no_warning(card):
    seen = status_when("hidden", has_warned_or_passed(45), busy=100)
    split = seen["ranks"][0]["split"]
    assert split["gpu"] and split["loading"] > 0.4 * split["seconds"]
    assert not seen["warnings"]


@pytest.mark.gpu_run
def test_ddps_timings_name_the_rank_whose_gpu_work_is_slow(card, note):
    if simulated.is_on():
        pytest.skip("a simulated card takes no time")
    (warning,) = status_when("straggler", has_warned_or_passed(200))["warnings"]
    note(warning["title"])
    assert (warning["id"], warning["rank"]) == ("job.straggler", 1)
