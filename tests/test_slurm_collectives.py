"""Ranks that part on different nodes of a real Slurm."""

import pytest
from guard import latest
from support import ROOT, release
from test_slurm import cluster, running_cluster, submit  # noqa: F401


@pytest.mark.skipif(release("torch") < (2, 9), reason="Gloo has no recorder yet")
def test_the_recorders_of_all_nodes_are_compared(cluster, monkeypatch):  # noqa: F811
    monkeypatch.setenv("MASTER_ADDR", "127.0.0.1")
    monkeypatch.setenv("MASTER_PORT", "29512")
    job = submit(
        cluster,
        f"""
os.environ.update(RANK=str(task), WORLD_SIZE="2")
sys.argv[1:] = ["nan-batch-of-two"]
import runpy
runpy.run_path("{ROOT}/tests/jobs/collective_faults.py", run_name="__main__")
""",
        outer="--restarts 1",
        inner="--hang-timeout 10s --grace 1s",
    )
    assert cluster.wait_for_end(job)["ExitCode"] == "124:0"
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"], cause["host"]) == ("dist.mismatch", 1, "node2")
    assert latest()["run"]["attempt"] == 1
