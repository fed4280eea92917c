"""Programs that we did not write, bare and under rerail: CPython's own tests, and PyTorch's."""

import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from differential import assert_same, bare_and_guarded
from guard import PYTHON, events, other_pythons
from support import ROOT

pytestmark = pytest.mark.slow

SUITES = {
    "processes": "subprocess os posix fork1 wait3 wait4 popen cmd_line atexit sys",
    "multiprocessing": "multiprocessing_fork multiprocessing_spawn multiprocessing_forkserver",
    "threads": "threading thread threading_local threadsignals",
    "signals": "signal faulthandler eintr",
    "the rest": "gc finalization site warnings print file fileio importlib",
}
# What a test can still tell apart, and why. docs/run.md lists the same.
KNOWN = dict.fromkeys(
    ["test_close_fds_when_max_fd_is_lowered", "test_pass_fds_redirected"],
    "a child Python lists its descriptors, and finds the hook's two",
)


def has_tests(python):
    return (
        subprocess.run([python, "-c", "import test.test_popen"], capture_output=True).returncode
        == 0
    )


def results(outcome):
    """How each test ended, by its name."""
    report = ElementTree.fromstring(outcome.files["work/report.xml"])
    ends = ("failure", "error", "skipped")
    return {
        case.get("name"): next((part.tag for part in case if part.tag in ends), "passed")
        for case in report.iter("testcase")
    }


@pytest.mark.parametrize("subject", SUITES)
@pytest.mark.parametrize("which", ["oldest", "newest"])
def test_cpythons_own_tests(which, subject):
    # Most builds of Python leave its tests out. pyenv's have them.
    pythons = [python for python in other_pythons().values() if has_tests(python)]
    if not pythons:
        pytest.skip("no Python here has its own tests")
    python = pythons[0 if which == "oldest" else -1]
    names = [f"test_{name}" for name in SUITES[subject].split()]
    command = [python, "-m", "test", "--junit-xml", "report.xml", "--timeout", 900, *names]
    alone, guarded = map(results, bare_and_guarded(*command, timeout=3600))
    differences = {
        name: (alone.get(name), guarded.get(name))
        for name in {*alone, *guarded}
        if alone.get(name) != guarded.get(name) and name.rpartition(".")[2] not in KNOWN
    }
    passed = list(alone.values()).count("passed")
    print(f"{python}, {subject}: {len(alone)} tests, of which {passed} pass bare")
    assert passed > 50 and events("process") and not events("probe-dropped")
    assert differences == {}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_pytorchs_loader_and_multiprocessing(method):
    assert "all done" in assert_same(PYTHON, ROOT / "tests/jobs/loaders.py", method).output
