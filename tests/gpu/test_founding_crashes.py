"""The five crash reports that rerail began with. Each job dies bare, is explained, and survives."""

import getpass

import pytest
import simulated
from guard import (
    EXAMPLES,
    GPU_JOBS,
    PYTHON,
    TRAIN,
    bare,
    latest,
    neighbor,
    run,
    started,
    words,
)
from support import PATIENCE, explain

pytestmark = pytest.mark.usefixtures("card")


def dies_bare(*job):
    """The verdict on its log."""
    done = bare(*job)
    assert done.returncode, done.stdout
    return explain((done.stdout + done.stderr).encode())


@pytest.mark.parametrize(
    "how", ["lightning", pytest.param("lightning-ddp", marks=pytest.mark.slow)]
)
def test_a_loader_worker_that_frees_an_inherited_tensor(how):
    if simulated.is_on():
        simulated.describe(simulated.CARD * 2)
    job = [PYTHON, GPU_JOBS / "inherited_garbage.py", how]
    verdict = dies_bare(*job)
    assert verdict["cause"]["id"] == "cuda.fork"
    assert "initialization error" in verdict["cause"]["text"]
    guarded = run("--", *job)
    assert (guarded.returncode, guarded.stdout.split()[-1]) == (0, "finished"), guarded.stderr


def test_a_dataset_that_uses_cuda_in_a_worker_still_fails():
    assert run("--", PYTHON, GPU_JOBS / "inherited_garbage.py", "uses-cuda").returncode == 1
    cause = latest()["cause"]
    assert (cause["id"], cause["frame"]["function"]) == ("cuda.fork", "__getitem__")


def test_an_out_of_memory_error_that_is_swallowed():
    job = [PYTHON, GPU_JOBS / "skips_batches.py", "--batch-size", 32, "--update-freq", 1]
    verdict = dies_bare(*job)
    assert verdict["cause"]["id"] == "gpu-memory.exhausted"
    assert "'NoneType' object has no attribute" in verdict["symptoms"][0]["text"]
    done = run("--restarts", 3, "--shrink", "--", *job)
    assert done.returncode == 0, done.stderr
    assert "gpu-memory.exhausted: starting attempt 2 of 4" in done.stderr
    assert "--batch-size 32 -> 16, --update-freq 1 -> 2" in done.stderr
    assert done.stdout.splitlines()[-1] == "step 2, effective batch 32"


def test_a_sticky_error_in_mid_run(tmp_path):
    example = [EXAMPLES / "lightning_resume.py", "--accelerator", "cuda"]
    job = [PYTHON, GPU_JOBS / "loses_context.py", 20, *example]
    verdict = dies_bare(*job)
    assert (verdict["cause"]["id"], verdict["retry"]) == ("cuda.context-lost", "same")
    assert verdict["cause"]["confidence"] != "certain" and verdict["candidates"]
    (tmp_path / "again").mkdir()
    resume = ["--checkpoints", "checkpoints/*.ckpt", "--resume", "--ckpt_path {}"]
    # A real trap leaves an Xid that blames the kernel, which is right, and is not restarted.
    retry = [] if simulated.is_on() else ["--retry", "cuda.*=same"]
    done = run("--restarts", 2, *resume, *retry, "--", *job, cwd="again")
    assert done.returncode == 0, done.stderr
    assert "resuming from checkpoints/epoch=1-step=16.ckpt" in done.stderr
    assert "1. cuda." in done.stderr and "2. succeeded" in done.stderr
    assert done.stderr.endswith("and 16 steps\n")


def test_a_neighbor_is_named_and_waited_for():
    job = [*TRAIN, "--needs", 0.7]
    with neighbor(0.4) as other:
        assert dies_bare(*job)["cause"]["id"] == "gpu-memory.neighbor"
        with started("--restarts", 1, "--", *job) as process:
            assert any("rerail: waiting for" in line for line in process.stderr)
            facts = latest()["cause"]["facts"]
            assert 40 <= facts["other_percent"] <= 45
            if other.is_listed:
                assert (facts["other_pid"], facts["other_user"]) == (other.pid, getpass.getuser())
                assert facts["other_command"].startswith(PYTHON)
            assert other.poll() is None
            other.stdin.close()
            assert process.wait(PATIENCE) == 0
    assert latest()["run"]["attempt"] == 2


def test_a_job_spills_beside_a_neighbor(allocator, note):
    with neighbor(0.4):
        done = run("--spill", "--", *TRAIN, "--needs", 0.65, "--steps", 2)
    note(done.stderr.splitlines()[-1])
    assert (done.returncode, "finished" in done.stdout) == (0, True), done.stderr
    assert "is spilling into host memory" in done.stderr and "To fit" in words(done.stderr)
