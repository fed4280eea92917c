"""`rerail run --spill` under PyTorch's own allocator, on the simulated card."""

import re
from pathlib import Path

import pytest
import simulated
from guard import IMPORT_FAULTS, TRAIN, events, latest, run, run_python, words

pytestmark = pytest.mark.usefixtures("simulated_card")

PRELUDE = f"""
{IMPORT_FAULTS}
import ctypes, os, subprocess

def take(mib):
    return torch.empty(mib << 20, dtype=torch.uint8, device="cuda")

def pinned():
    return ctypes.CDLL("libcuda.so.1").simulated_pinned_bytes() >> 20
"""


@pytest.fixture(autouse=True)
def small_card(simulated_card):
    simulated.describe("gpu\nmemory 256M")


@pytest.mark.parametrize("flags", [[], ["--no-hook"]])
def test_a_job_that_does_not_fit_finishes_with_its_data_and_is_told_how_to_fit(flags):
    job = PRELUDE + (
        "full, more = take(200), take(100)\n"
        "more[-3:] = torch.tensor([1, 2, 3], dtype=torch.uint8)\n"
        "print(more[-3:].tolist(), os.environ['RERAIL_SPILL'], sep='\\n')"
    )
    done = run_python(job, "--spill=1G", *flags)
    data, ledger = done.stdout.splitlines()
    assert (done.returncode, data) == (0, "[1, 2, 3]")
    said = words(done.stderr)
    assert "spilling into host memory (100.00 MiB so far, of at most 1.00 GiB)" in said
    assert "peaked at 100.00 MiB of 1.00 GiB" in said and "To fit" in said
    assert any("spilling" in event["text"] for event in events("spill"))
    assert not Path(ledger).exists()


def test_past_the_cap_the_job_gets_its_error_and_the_verdict_says_so(allocator):
    done = run_python(PRELUDE + "held = take(200), take(120), take(120)", "--spill=150M")
    assert done.returncode == 1
    verdict = latest()
    assert verdict["cause"]["id"] == "gpu-memory.exhausted"
    assert any("150.00 MiB that --spill" in note for note in verdict["notes"])


def test_the_cap_is_for_the_whole_job_and_a_dead_process_frees_its_share():
    job = PRELUDE + (
        "if len(sys.argv) > 1:\n"
        "    sys.exit(take(int(sys.argv[1])) is None)\n"
        "held = take(200), take(100)\n"
        "print(*(subprocess.call([sys.executable, 'job.py', mib]) for mib in ('100', '200', '100')))\n"
    )
    assert run_python(job, "--spill=250M").stdout == "0 1 0\n"


def test_memory_is_given_back_and_less_often_where_that_does_not_last(allocator):
    job = PRELUDE + (
        "optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.1)\n"
        "given_back = []\n"
        "for step in range(50):\n"
        "    take(300 if step == 3 or 10 <= step < 30 else 30)\n"
        "    before = pinned()\n"
        "    optimizer.step()\n"
        "    given_back += [step] * (pinned() < before)\n"
        "print(given_back, pinned())\n"
    )
    done = run_python(job, "--spill=1G")
    assert done.stdout == "[3, 10, 12, 16, 24, 40] 0\n"
    assert re.search(r"32 steps with it took .* without", words(done.stderr))


@pytest.mark.parametrize(
    "allocator", ["default", pytest.param("expandable", marks=pytest.mark.slow)], indirect=True
)
def test_a_job_that_fits_asks_the_card_for_no_more_work(allocator):
    simulated.describe(simulated.CARD)
    run("--", *TRAIN)
    once = simulated.counts()
    assert run("--spill", "--", *TRAIN).stderr.endswith("rerail: nothing spilled\n")
    for work in ("launches", "copies", "synchronisations"):
        assert simulated.counts()[work] == 2 * once[work]


def test_a_driver_that_cannot_do_it_costs_one_line():
    simulated.describe("lacks map\ngpu\nmemory 256M")
    job = PRELUDE + "try: take(300)\nexcept torch.OutOfMemoryError: print('refused')"
    done = run_python(job, "--spill")
    assert (done.returncode, done.stdout) == (0, "refused\n")
    said = [line for line in done.stderr.splitlines() if line.startswith("rerail")]
    assert said == ["rerail: no spill: this GPU cannot address host memory"]


def test_with_no_gpu_the_job_runs_as_usual_after_one_line(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("LD_PRELOAD")
    done = run("--spill", "--", "sh", "-c", 'echo "[$LD_PRELOAD]"')
    assert (done.returncode, done.stdout) == (0, "[]\n")
    assert done.stderr == "rerail: no spill: the job sees no GPU\n"
