"""Long logs in which messages repeat. The time that rerail saves on them changes no verdict."""

import itertools
import random

import logs
import pytest
from support import explain

STEPS = itertools.count(1)
SWALLOWED = "| WARNING: ran out of memory, retrying batch\n"
OUT_OF_MEMORY = "CUDA out of memory. Tried to allocate 2.00 GiB\n"
CAUGHT = """Traceback (most recent call last):
  File "/srv/data.py", line 9, in load
    return decode(path)
KeyError: 'label'
"""


def steps(count):
    return "".join(f"step {next(STEPS)} loss 2.31 {'.' * 60}\n" for _ in range(count))


def table(rows):
    return "".join(f"  result {'abcdefg'[row % 7]} {'.' * 50} good\n" for row in range(rows))


def habit(*messages, repeats=60):
    """With 60 repeats it is well past what is read in full between them."""
    return "".join(steps(150) + messages[n % len(messages)] for n in range(repeats))


HABITS = {
    "a warning": [SWALLOWED],
    "a warning of several ranks": [f"[rank{rank}]: {SWALLOWED}" for rank in range(5)],
    "two warnings": [SWALLOWED, "NCCL WARN NET/IB : Got async event : port error\n"],
    "an error, logged as a warning": [f"WARNING skipping a batch: {OUT_OF_MEMORY}"],
    "an error": [f"ERROR skipping a batch: {OUT_OF_MEMORY}"],
    "a traceback": [CAUGHT],
}
ENDINGS = {
    "nothing": "",
    "a table": table(100),
    "a table and a finish": table(100) + "Training finished\n",
    "another error": CAUGHT.replace("line 9, in load", "line 3, in <module>").replace(
        "Key", "Name"
    ),
    "a kill": "job.sh: line 9: 4411 Killed                  python train.py\n",
    "a caught error of one rank": "[rank3]: ConnectionResetError: by peer\n"
    + table(200)
    + steps(30),
    "a failed rank": "E0301 10:00:00.000 77 api.py:869] failed (exitcode: 1) local_rank: 4 (pid: 80)\n",
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("messages", HABITS)
def test_a_long_habit_gives_the_verdict_of_a_short_one(messages, ending):
    def verdict(repeats, steps_after):
        log = habit(*HABITS[messages], repeats=repeats) + steps(steps_after) + ENDINGS[ending]
        found = explain(log)
        problems = [found["cause"]] * bool(found["cause"]) + found["warnings"]
        return found["outcome"], [
            (one["id"], one["confidence"], one["rank"], log.count("\n") - one["line"])
            for one in problems
        ]

    for steps_after in (0, 40):
        assert verdict(60, steps_after) == verdict(10, steps_after)


def test_a_job_that_goes_on_after_the_last_warning_is_not_warned_of():
    verdict = explain(habit(SWALLOWED) + steps(30) + table(100))
    assert (verdict["cause"], verdict["warnings"]) == (None, [])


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
    healthy = habit(skip.format(65536, 32768), repeats=300) + steps(150)
    assert explain(healthy)["warnings"] == []
    verdict = explain(healthy + dying)
    assert (verdict["cause"] or verdict["warnings"][0])["id"] == "model.nan"
