"""Long logs in which a message repeats so often that rerail stops reading all that follows it."""

import itertools
import random

import logs
import pytest
from support import explain

STEPS = itertools.count(1)
SWALLOWED = "| WARNING: ran out of memory, retrying batch\n"
CAUGHT = """Traceback (most recent call last):
  File "/srv/data.py", line 9, in load
    return decode(path)
KeyError: 'label'
"""


def steps(count):
    return "".join(f"step {next(STEPS)} loss 2.31 {'.' * 60}\n" for _ in range(count))


def habit(message):
    """About 4 MB, which is well past what is read in full for repeats."""
    return "".join(message + steps(150) for _ in range(330))


@pytest.mark.parametrize("message", [SWALLOWED, CAUGHT, "ConnectionResetError: by peer\n"])
def test_a_job_that_goes_on_after_the_last_repeat_has_not_failed(message):
    verdict = explain(habit(message) + message + steps(30))
    assert (verdict["cause"], verdict["warnings"]) == (None, [])


@pytest.mark.parametrize("message", [SWALLOWED, CAUGHT])
def test_a_crash_after_many_repeats_is_the_cause(message):
    log = habit(message) + message + steps(30)
    cause = explain(log.encode() + logs.crash_of(3))["cause"]
    assert (cause["id"], cause["rank"], cause["confidence"]) == (
        "gpu-memory.exhausted",
        3,
        "certain",
    )


def test_the_same_error_is_the_cause_once_it_is_not_caught():
    fatal = CAUGHT.replace(":\n", ':\n  File "/srv/train.py", line 3, in <module>\n    load()\n', 1)
    log = habit(CAUGHT)
    cause = explain(log + fatal)["cause"]
    assert (cause["id"], cause["line"]) == ("python.exception", (log + fatal).count("\n"))


def test_every_rank_of_a_storm_is_counted():
    storm = itertools.islice(logs.waiting(random.Random(1), range(3000)), 3000 * 11)
    lines = [line.split("]:", 1)[1] for line in storm if "Watchdog caught" in line]
    del lines[2777]
    assert explain("".join(lines))["cause"]["rank"] == 2777


@pytest.mark.parametrize("job", [logs.job_of_bars, logs.job_of_warnings])
def test_the_benchmarks_logs_have_the_right_verdict(job):
    verdict = explain(b"".join(job(20 * logs.MB)))
    assert (verdict["cause"]["id"], verdict["cause"]["rank"]) == (
        "gpu-memory.exhausted",
        logs.CULPRIT,
    )
    assert verdict["warnings"] == []


def test_an_error_after_a_long_run_of_newlines_keeps_its_line():
    assert explain(b"\n" * logs.MB + b"KeyError: 'label'\n")["cause"]["line"] == logs.MB + 1


def test_a_scaler_that_skips_often_and_then_dies():
    skip = "[deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: {}, reducing to {}\n"
    dying = "".join(skip.format(2.0**-n, 2.0 ** (-n - 1)) + steps(1) for n in range(-15, 40))
    healthy = habit(skip.format(65536, 32768))
    assert explain(healthy)["warnings"] == []
    verdict = explain(healthy + dying)
    assert (verdict["cause"] or verdict["warnings"][0])["id"] == "model.nan"
