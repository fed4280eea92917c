"""One card allows only one NCCL rank, but that shows that each backend's recorder is read."""

from pathlib import Path

import pytest
from guard import GPU_JOBS, PYTHON, events, read_when_written, started
from support import PATIENCE, release, wait_until

pytestmark = pytest.mark.usefixtures("card")


@pytest.mark.parametrize("newer_backend", ["1", "0"])
def test_nccls_recorder_is_taken_at_a_stall(newer_backend, monkeypatch):
    if newer_backend == "1" and release("torch") < (2, 16):
        pytest.skip("this PyTorch has one NCCL backend")
    monkeypatch.setenv("TORCH_DIST_USE_NCCL2", newer_backend)
    monkeypatch.setenv("TORCH_NCCL_TRACE_BUFFER_SIZE", "2000")
    monkeypatch.setenv("RERAIL_STALL_AFTER", "3s")
    with started("--", PYTHON, GPU_JOBS / "stalls_after_collectives.py") as process:
        read_when_written("waiting")
        taken = wait_until(lambda: [e for e in events("collectives") if len(e["sites"]) == 2])[0]
        Path("go").touch()
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, output.splitlines()[-1]) == (0, "went on"), errors
    assert (taken["when"], taken["calls"].replace("?", "")) == ("asked", "1 1 1 0")
    assert [site.split("\t")[1] for site in taken["sites"]] == ["broadcast", "all_reduce"]
    assert all("stalls_after_collectives.py" in site for site in taken["sites"])
    assert not events("probe-dropped")
