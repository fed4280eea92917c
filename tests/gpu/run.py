"""Runs the tests of this folder on the machine's GPU, riskiest first and within a time limit.

It needs only Python, PyTorch, Transformers, Accelerate, Lightning and pytest, and an idle card.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
# The files with the most to lose come first: what acts by default, then what only a card can show.
ORDER = [
    "test_same_on_the_card",
    "test_founding_crashes",
    "test_readings",
    "test_kernel_errors",
    "test_flight_recorder",
    "test_memory_errors",
    "test_rescue",
    "test_memory_sum",
    "test_wrong_device",
    "test_warnings_on_the_card",
    "test_pace_on_the_card",
    "test_spill_table",
]
# So that one test that hangs does not take the others' time.
TEST_SECONDS = 150
# A simulated card's kernels do nothing, so a right answer proves a real one.
TRY_CARD = """
import sys, torch
if not torch.cuda.is_available():
    sys.exit("PyTorch finds no GPU")
numbers = torch.arange(1000)
computes = torch.equal((numbers.cuda() * 3).cpu(), numbers * 3)
free, total = torch.cuda.mem_get_info()
if free < 0.9 * total:
    sys.exit("the GPU is in use, and the tests need all of it")
print(computes, f"{torch.cuda.get_device_name()}, {total >> 20} MiB, PyTorch {torch.__version__}")
"""


class Results:
    """The pytest plugin that orders the tests, keeps the time, and writes each result at once."""

    def __init__(self, file, label, deadline):
        self.__name__ = "gpu-results"
        self.file, self.label, self.deadline = file, label, deadline
        self.outcomes = {}

    def write(self, text):
        for line in text.splitlines():
            for out in (self.file, sys.__stdout__):
                print(f"[{self.label}] {line}", file=out, flush=True)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        def place(item):
            name = item.path.stem
            return bool(item.get_closest_marker("last")), [*ORDER, name].index(name)

        items.sort(key=place)
        self.outcomes = {item.nodeid: "not run" for item in items}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it ran out of time"))
        left = self.deadline - time.monotonic()
        signal.setitimer(signal.ITIMER_REAL, max(min(left, TEST_SECONDS), 0.01))
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            if time.monotonic() >= self.deadline:
                item.session.shouldstop = "the time is up"

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.outcomes[report.nodeid] = report.outcome
            self.write(f"{report.outcome} in {report.duration:.0f} s: {report.nodeid}")
            if not report.passed:
                self.write(f"{report.longreprtext}\n{report.capstderr}"[-8000:])

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(report.longreprtext)

    def summarise(self):
        for name, outcome in self.outcomes.items():
            if outcome == "not run":
                self.write(f"not run, for lack of time: {name}")
        return sum(outcome == "passed" for outcome in self.outcomes.values())


def find_card(rehearsal):
    """Describes the card, or exits if it is not of the kind that was asked for."""
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        if rehearsal:
            import simulated

            simulated.describe(simulated.CARD, folder)
            environment.update(simulated.variables(folder))
        tried = subprocess.run(
            [sys.executable, "-c", TRY_CARD], env=environment, capture_output=True, text=True
        )
    if tried.returncode:
        sys.exit(f"No GPU test was run: {tried.stderr.strip()}.")
    computes, card = tried.stdout.strip().split(" ", 1)
    if not rehearsal and (computes != "True" or "SIMULATED_CARD" in os.environ):
        sys.exit(f"No GPU test was run: this card is simulated, or computes wrongly ({card}).")
    return card


def main():
    began = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", default="gpu-results.txt", help="the file to write")
    parser.add_argument("--minutes", type=float, default=8, help="the time limit")
    parser.add_argument("--only", default="", help="which tests, as for pytest's -k")
    parser.add_argument("--rehearse", metavar="FOLDER", help="on the simulated card built there")
    options = parser.parse_args()
    sys.path.insert(0, str(HERE.parent))
    os.environ["TEST_GPU_RUN"] = "rehearsal" if options.rehearse else "real"
    if options.rehearse:
        os.environ["TEST_CARD"] = str(Path(options.rehearse).resolve())
    card = find_card(options.rehearse)
    with open(options.results, "w") as file:
        # The last seconds are for ending the test that is under way.
        deadline = began + 60 * options.minutes - 5
        results = Results(file, "SIMULATED" if options.rehearse else "real GPU", deadline)
        results.write(card)
        arguments = ["-k", options.only, "--capture=sys", "--tb=short", "-p", "no:cacheprovider"]
        with open(os.devnull, "w") as sys.stdout:
            status = pytest.main([str(HERE), *arguments], plugins=[results])
        sys.stdout = sys.__stdout__
        passed, count = results.summarise(), len(results.outcomes)
        results.write(f"{passed} of {count} tests passed, in {time.monotonic() - began:.0f} s")
    sys.exit(1 if status or passed < count else 0)


if __name__ == "__main__":
    main()
