"""The other ways to run out of GPU memory, with PyTorch's own allocator and its own message."""

import pytest
from guard import TRAIN, latest, neighbor, run, started
from support import PATIENCE

pytestmark = pytest.mark.usefixtures("card")


def test_a_job_that_is_too_large(allocator):
    assert run("--", *TRAIN, "--needs", 1.05).returncode == 1
    verdict = latest()
    cause = verdict["cause"]
    assert (cause["id"], cause["confidence"]) == ("gpu-memory.exhausted", "certain")
    assert cause["facts"]["requested_bytes"] == pytest.approx(
        cause["facts"]["total_bytes"] / 20, rel=0.02
    )


def test_fragmentation_is_cured_by_expandable_segments():
    done = run("--restarts", 1, "--", *TRAIN, "--fault", "fragmented", "--needs", 0)
    assert done.returncode == 0, done.stderr
    assert "error[gpu-memory.fragmented]" in done.stderr
    assert "setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True" in done.stderr


def test_a_leak_is_found():
    assert run("--", *TRAIN, "--steps", 99, "--keeps", 0.012, "--pause", 0.1).returncode == 1
    cause = latest()["cause"]
    assert (cause["id"], cause["frame"]["function"]) == ("gpu-memory.leak", "take")
    facts = cause["facts"]
    assert (facts["holder"], facts["holder_file"]) == ("outputs", "train.py")
    held = facts["holder_tensors"] * 0.012 * facts["total_bytes"]
    assert facts["holder_bytes"] == pytest.approx(held, rel=0.01)


def test_one_large_batch_late_in_a_run_is_no_leak():
    job = [*TRAIN, "--steps", 99, "--needs", 0.5, "--pause", 0.1, "--at", 60, "--spike", 1.05]
    assert run("--", *job).returncode == 1
    assert latest()["cause"]["id"] == "gpu-memory.exhausted"


def test_one_large_batch_spills_and_its_memory_is_given_back(allocator):
    done = run("--spill", "--", *TRAIN, "--steps", 6, "--spike", 1.05)
    assert done.returncode == 0, done.stderr
    assert "1 step with it took" in done.stderr


def test_a_card_that_is_too_full_to_start_on_is_waited_for():
    # The error has no figures, since PyTorch's allocator is never reached.
    with neighbor("all") as other, started("--restarts", 1, "--", *TRAIN) as process:
        assert any("rerail: waiting for" in line for line in process.stderr)
        cause = latest()["cause"]
        assert (cause["id"], cause["confidence"]) == ("gpu-memory.neighbor", "likely")
        assert "CUDA error: out of memory" in cause["text"]
        assert not other.is_listed or cause["facts"]["other_pid"] == other.pid
        other.stdin.close()
        assert process.wait(PATIENCE) == 0
