"""One card allows only one NCCL rank, but that shows that each backend's recorder is read."""

import pytest
from guard import GPU_JOBS, TORCHRUN, events, run
from support import release

pytestmark = pytest.mark.usefixtures("card")


@pytest.mark.parametrize("newer_backend", ["1", "0"])
def test_nccls_recorder_is_taken_at_a_stall(newer_backend, monkeypatch, note):
    if newer_backend == "1" and release("torch") < (2, 16):
        pytest.skip("this PyTorch has one NCCL backend")
    monkeypatch.setenv("TORCH_DIST_USE_NCCL2", newer_backend)
    monkeypatch.setenv("TORCH_NCCL_TRACE_BUFFER_SIZE", "2000")
    job = [*TORCHRUN, 1, GPU_JOBS / "stalls_after_collectives.py"]
    done = run("--hang-timeout", "8s", "--grace", "1s", "--", *job)
    assert done.returncode == 124 and "error[job.hang]" in done.stderr, done.stderr
    taken = events("collectives")[-1]
    note(f"calls: {taken['calls']}")
    assert (taken["when"], taken["calls"]) == ("asked", "1 1 1 0")
    assert [site.split("\t")[1] for site in taken["sites"]] == ["broadcast", "all_reduce"]
    assert all("stalls_after_collectives.py" in site for site in taken["sites"])
