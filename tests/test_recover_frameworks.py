"""Restarts of real Lightning and Trainer jobs on the CPU, and the examples that show them."""

import subprocess
from pathlib import Path

import pytest
from guard import EXAMPLES, PYTHON, latest, run
from support import PATIENCE, ROOT


# tests/gpu/test_founding_crashes.py has these first two on a card, among the quick tests.
@pytest.mark.slow
def test_a_swallowed_out_of_memory_error_finishes_under_shrink():
    done = run(
        "--restarts",
        3,
        "--shrink",
        "--",
        PYTHON,
        EXAMPLES / "swallowed_oom.py",
        "--batch-size",
        32,
        "--update-freq",
        1,
    )
    assert done.returncode == 0
    assert "--batch-size 16 -> 8, --update-freq 2 -> 4" in done.stderr
    assert done.stdout.splitlines()[-1] == "step 4, effective batch 32"


@pytest.mark.slow
def test_lightning_resumes_after_an_unknown_cuda_error():
    job = [PYTHON, EXAMPLES / "lightning_resume.py", "--lose-gpu-at", 20]
    done = run(
        "--restarts",
        2,
        "--checkpoints",
        "checkpoints/*.ckpt",
        "--resume",
        "--ckpt_path {}",
        "--",
        *job,
    )
    assert done.returncode == 0
    assert "resuming from checkpoints/epoch=1-step=16.ckpt" in done.stderr
    assert "2. succeeded" in done.stderr
    assert done.stderr.endswith("and 16 steps\n")


def test_a_trainer_killed_between_saves_and_in_a_save_ends_with_the_same_weights():
    example = EXAMPLES / "trainer_resume.py"
    subprocess.run(
        [PYTHON, example, "--output_dir", "alone"],
        capture_output=True,
        check=True,
        timeout=PATIENCE,
    )
    kills = "15,save"
    job = [PYTHON, ROOT / "tests/jobs/killed.py", kills, example, "--output_dir", "out"]
    done = run(
        "--restarts",
        5,
        "--checkpoints",
        "out/checkpoint-*",
        "--resume",
        "--resume_from_checkpoint {}",
        "--",
        *job,
    )
    assert (done.returncode, latest()["run"]["attempt"]) == (0, 3)
    assert "skipping the incomplete checkpoint out/checkpoint-30" in done.stderr
    assert (
        Path("out/final/model.safetensors").read_bytes()
        == Path("alone/final/model.safetensors").read_bytes()
    )
