"""A slow save on one node of a real two-node Slurm, and the attempt that goes on from it."""

from pathlib import Path

import pytest
from guard import PYTHON, read_when_written
from saving import job, rescues, starts
from support import wait_until
from test_slurm import cluster, output, running_cluster  # noqa: F401

TASK = """
task = int(os.environ["SLURM_PROCID"])
def stop(number, frame):
    signal.signal(number, signal.SIG_IGN)
    if task == 0:
        time.sleep(3); rescue(7)
    signal.signal(number, signal.SIG_DFL); os.kill(os.getpid(), number)
signal.signal(signal.SIGTERM, stop)
if handed:
    resume(); sys.exit()
train(); time.sleep(0.2)
open(f"ready-{task}", "w").write("yes")
while not (task == 1 and os.path.exists("fail")):
    time.sleep(0.1)
die()
"""


def submit(slurm, options, *flags):
    job(TASK)
    inner = f"srun --kill-on-bad-exit=1 rerail run -- {PYTHON} job.py"
    Path("job.sh").write_text(f"#!/bin/sh\nexec rerail run --rescue {options} -- {inner}\n")
    number = slurm.submit("--nodes=2", "--open-mode=append", *flags, "job.sh")
    for task in range(2):
        read_when_written(f"ready-{task}")
    return number


def assert_both_nodes_resumed():
    assert starts() == [(None, None)] * 2 + [(None, "step-7.ckpt")] * 2
    assert output().count("rerail: resumed from") == 1


@pytest.mark.parametrize("how", [[], ["--batch", "--signal=TERM"]], ids=["all", "batch"])
def test_the_next_allocation_continues_after_a_term(cluster, how):  # noqa: F811
    first = submit(cluster, "--continue")
    cluster.run("scancel", *how, first)
    cluster.wait_for_end(first)
    assert rescues() == ["step-7.ckpt"]
    assert cluster.wait_for_end(submit(cluster, "--continue"))["JobState"] == "COMPLETED"
    assert_both_nodes_resumed()


def test_a_node_saves_when_another_dies(cluster):  # noqa: F811
    number = submit(cluster, "--restarts 1")
    Path("fail").touch()
    assert cluster.wait_for_end(number)["JobState"] == "COMPLETED"
    assert_both_nodes_resumed()


@pytest.mark.slow
def test_a_requeued_job_goes_on_from_its_rescue(cluster):  # noqa: F811
    number = submit(cluster, "--requeue")
    cluster.run("scontrol", "requeue", number)
    wait_until(lambda: len(starts()) == 4)
    assert cluster.wait_for_end(number)["JobState"] == "COMPLETED"
    assert_both_nodes_resumed()
