import compileall
import functools
import importlib.metadata
import os
import signal
import sys
from pathlib import Path

import pytest
import simulated
from support import BUILD

pytest.register_assert_rewrite("differential")

# Set by tests/gpu/run.py, to "real" or "rehearsal".
GPU_RUN = os.environ.get("TEST_GPU_RUN")


# Side by side, each file goes to one worker. These take longest, so they must not start last.
LONGEST_FIRST = [
    "test_slurm",
    "test_same_as_bare",
    "test_inside",
    "test_founding_crashes",
    "test_rescue_frameworks",
    "test_gpu_watch",
    "test_progress",
    "test_shrink",
    "test_run_spill",
    "test_recover",
    "test_memory_errors",
    "test_hook",
    "test_live_warnings",
    "test_memory",
    "test_rescue_runs",
    "test_rescue_plain",
    "test_recover_frameworks",
    "test_hang",
    "test_collectives",
    "test_pace",
    "test_resume_slurm",
    "test_card",
    "test_running_out",
    "test_reports",
    "test_restart_policy",
    "test_run",
]


def pytest_sessionstart():
    """Gives every job the same start, whatever started pytest."""
    # Under nohup or `&` these arrive ignored, and every job would inherit that.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    for name in [name for name in os.environ if name.startswith("RERAIL_")]:
        del os.environ[name]
    # Unbuffered, print() writes each word apart, and the words of several processes mix.
    # torchrun's ranks are always unbuffered, so they must use os.write() for what a test reads.
    os.environ.pop("PYTHONUNBUFFERED", None)
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # Where PYTHONDONTWRITEBYTECODE is set, each of a thousand jobs would compile the hook anew.
    compileall.compile_dir(BUILD / "hook", quiet=2)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        items.sort(key=lambda item: [*LONGEST_FIRST, item.path.stem].index(item.path.stem))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu_run") and not GPU_RUN:
        pytest.skip("only a real card can show this: make test-gpu")


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Each test runs in its own folder, and records there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RERAIL_DIR", str(tmp_path / ".rerail"))


@functools.lru_cache
def torch_has_cuda_13():
    return any("cu13" in needed for needed in importlib.metadata.requires("torch"))


@pytest.fixture
def simulated_card(monkeypatch):
    """One idle simulated card that PyTorch can run on. simulated.describe() changes it."""
    if not torch_has_cuda_13():
        pytest.skip("the simulated card needs a build of PyTorch for CUDA 13")
    simulated.plug_in(monkeypatch)
    for name in ("PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_ALLOC_CONF"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def card(request):
    """The machine's own card under `make test-gpu`, and else the simulated one."""
    if GPU_RUN != "real":
        request.getfixturevalue("simulated_card")


@pytest.fixture(params=["default", "expandable"])
def allocator(request, card, monkeypatch):
    expandable = request.param == "expandable"
    monkeypatch.setenv("PYTORCH_CUDA_ALLOC_CONF", f"expandable_segments:{expandable}")
    return request.param


@pytest.fixture
def note(request):
    """Writes a figure or a verdict among the results of tests/gpu/run.py."""
    results = request.config.pluginmanager.get_plugin("gpu-results")
    return (lambda text: results.write(f"    {text}")) if results else print
