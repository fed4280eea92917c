"""The srun recipe, on a real two-node Slurm."""

import os
import tempfile
from pathlib import Path

import pytest
import slurm
from guard import EXAMPLES, IMPORT_FAULTS, PYTHON, latest, read_when_written
from support import BUILD, ROOT, ever_longer, release, rerail, rerail_json, script, wait_until

# Each task saves a checkpoint and notes its start; the test's own lines follow.
TASK = """
import os, signal, subprocess, sys, time, zipfile
attempt, task = int(os.environ["RERAIL_ATTEMPT"]), int(os.environ["SLURM_PROCID"])
def meet():
    open(f"met-{attempt}-{task}", "w")
    while not os.path.exists(f"met-{attempt}-{1 - task}"):
        time.sleep(0.1)
def work():
    while True:
        time.sleep(0.3)
if task == 0:
    with zipfile.ZipFile(f"save-{attempt}.zip", "w") as archive:
        archive.writestr("weights", "0")
print("step 1 loss 0.5")
print(os.environ["SLURMD_NODENAME"], *sys.argv[1:], file=open(f"began-{attempt}-{task}", "w"), flush=True)
"""
RESUME = "--checkpoints 'save-*.zip' --resume '--from {}'"


@pytest.fixture(scope="module")
def running_cluster():
    # Not under pytest's folder, whose name is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:
        try:
            cluster = slurm.Cluster(folder)
        except slurm.CannotStart as reason:
            pytest.skip(f"Slurm cannot start here: {reason}")
        yield cluster
        cluster.stop()


@pytest.fixture
def cluster(running_cluster, monkeypatch):
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    yield running_cluster
    print(Path("job.out").read_text() if Path("job.out").exists() else "no output")
    running_cluster.run("scancel", "--user=root")


def submit(cluster, task, outer="", inner="", nodes=2, options=()):
    job = script(TASK + task)
    recipe = f"rerail run {outer} -- srun --kill-on-bad-exit=1 rerail run {inner} -- {PYTHON} {job}"
    Path("job.sh").write_text(f"#!/bin/sh\n{recipe}\n")
    return cluster.submit(f"--nodes={nodes}", "--open-mode=append", *options, "job.sh")


def output():
    return Path("job.out").read_text()


def test_status_is_answered_on_the_login_node(cluster):
    job = submit(cluster, "work()")
    read_when_written("began-1-0"), read_when_written("began-1-1")
    status = wait_until(lambda: len((now := rerail_json("status"))["ranks"]) == 2 and now)
    assert [(each["rank"], each["host"]) for each in status["ranks"]] == [
        (0, "node1"),
        (1, "node2"),
    ]
    assert "in work" in rerail("status", "--stacks").stdout
    cluster.run("scancel", job)
    cluster.wait_for_end(job)


def test_the_example_script_names_the_rank_and_host_of_a_real_torchrun_failure(cluster):
    job = cluster.submit(EXAMPLES / "slurm.sbatch", EXAMPLES / "ddp.py", "--break-rank", 1)
    assert cluster.wait_for_end(job)["JobState"] == "FAILED"
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"], cause["rank_kind"]) == ("model.shape", 1, "global")
    assert f"node-{cause['host']}-" in cause["file"]
    assert (output().count("error["), len(rerail_json("runs")["runs"])) == (1, 1)


def test_a_rank_that_dies_on_one_node_restarts_the_step(cluster):
    task = "if attempt == 1:\n    meet()\n    work() if task == 0 else os.kill(os.getpid(), signal.SIGSEGV)\n"
    job = submit(cluster, task, outer=f"--restarts 2 {RESUME}")
    assert cluster.wait_for_end(job)["JobState"] == "COMPLETED"
    assert "error[host.native-crash]" in output()
    assert "rank 1 on node2" in " ".join(output().split())
    assert read_when_written("began-2-1") == "node2 --from save-1.zip\n"


@pytest.mark.parametrize(
    "on_term",
    ["signal.SIG_DFL", "lambda *_: sys.exit('Received 15 death signal, shutting down workers')"],
)
def test_a_peers_silent_exit_is_not_taken_for_a_cancel(cluster, on_term):
    task = f"signal.signal(15, {on_term})\nmeet()\nwork() if task == 0 else os._exit(3)\n"
    job = submit(cluster, task, outer="--restarts 1")
    cluster.wait_for_end(job)
    verdict = latest()
    assert (verdict["cause"]["id"], verdict["cause"]["host"], verdict["run"]["attempt"]) == (
        "unknown",
        "node2",
        2,
    )


def test_a_node_that_exits_by_itself_is_not_restarted(cluster):
    task = "meet()\nwork() if task == 0 else sys.exit(3)\n"
    cluster.wait_for_end(submit(cluster, task, outer="--restarts 1"))
    assert "not restarting, because the script exited by itself" in output()


@pytest.mark.parametrize("gpus", ["--gres=gpu:2", "--gpus-per-node=2"])
def test_the_example_script_starts_a_process_for_each_gpu(cluster, monkeypatch, gpus):
    Path("torchrun").write_text('#!/bin/sh\necho "$@"\n')
    Path("torchrun").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    cluster.wait_for_end(cluster.submit(gpus, EXAMPLES / "slurm.sbatch", "train.py"))
    assert output().count("--nproc-per-node 2 ") == 2


def run_ranks_that_hang(cluster, name, fault, have_joined, outer=""):
    """A job of tests/jobs with a rank on each node. Returns the cause."""
    task = f"""
os.environ.update(RANK=str(task), WORLD_SIZE="2", MASTER_ADDR="127.0.0.1", MASTER_PORT="29511")
sys.argv[1:] = ["{fault}"]
import runpy
runpy.run_path("{ROOT}/tests/jobs/{name}.py", run_name="__main__")
"""
    for timeout in ever_longer(10):
        job = submit(cluster, task, outer, inner=f"--hang-timeout {timeout}s --grace 1s")
        # srun gives the highest status. That is 143 if its TERM ends the other node's rank first.
        was_ended = cluster.wait_for_end(job)["ExitCode"] in ("124:0", "143:0")
        if not was_ended or have_joined():
            break
    assert was_ended
    cause = latest()["cause"]
    return cause["id"], cause["rank"], cause["host"]


def test_a_node_that_hangs_is_named_across_nodes(cluster):
    found = run_ranks_that_hang(cluster, "hangs", "loader", Path("pid1").exists)
    assert found == ("job.hang", 1, "node2")


@pytest.mark.skipif(release("torch") < (2, 9), reason="Gloo has no recorder yet")
def test_the_recorders_of_all_nodes_are_compared(cluster):
    job = "collective_faults", "nan-batch-of-two"
    found = run_ranks_that_hang(cluster, *job, lambda: "joined" in output(), "--restarts 1")
    assert (found, latest()["run"]["attempt"]) == (("dist.mismatch", 1, "node2"), 1)


def test_scancel_is_never_restarted_or_requeued(cluster):
    job = submit(cluster, "work()\n", outer="--restarts 2 --requeue")
    read_when_written("began-1-1")
    cluster.run("scancel", job)
    assert cluster.wait_for_end(job)["JobState"] == "CANCELLED"
    assert (latest()["cause"]["id"], latest()["run"]["attempt"]) == ("job.cancelled", 1)


def test_a_bad_gpu_requeues_the_job_on_another_node_within_the_budget(cluster, simulated_card):
    job = submit(
        cluster,
        f"{IMPORT_FAULTS}; faults.ecc_error()\n",
        outer=f"--restarts 1 --requeue {RESUME}",
        nodes=1,
    )
    shown = cluster.wait_for_end(job)
    assert (shown["JobState"], shown["Restarts"], shown["ExcNodeList"]) == ("FAILED", "1", "node1")
    assert read_when_written("began-2-0") == "node2 --from save-1.zip\n"
    assert "the restarts are used up" in output()
    assert [run["attempt"] for run in rerail_json("runs")["runs"]] == [2]


def test_one_task_of_an_array_is_moved_alone(cluster):
    # The task that starts last has the number of the whole array.
    script("""
        import os, time
        if os.environ["SLURM_JOB_ID"] != os.environ["SLURM_ARRAY_JOB_ID"]:
            time.sleep(600)
        raise RuntimeError("CUDA error: uncorrectable ECC error encountered")
    """)
    Path("job.sh").write_text(
        f'#!/bin/sh\n[ "$SLURM_ARRAY_TASK_ID" = 0 ] && scontrol requeuehold "$SLURM_JOB_ID"\n'
        f"rerail run --restarts 1 --requeue -- {PYTHON} job.py\n"
    )
    job = cluster.submit("--array=0-1", "--open-mode=append", "job.sh")
    wait_until(lambda: Path("job.out").exists() and "exclude" in output())
    excluded = [cluster.show(f"{job}_{task}")["ExcNodeList"] for task in (0, 1)]
    assert (excluded[0], excluded[1].startswith("node")) == ("(null)", True)


def preempt(cluster):
    options = ["--partition=urgent", "--nodes=2", "--exclusive", "--output=/dev/null"]
    cluster.run("sbatch", *options, "--wrap=true")


@pytest.mark.parametrize(
    ("inner", "on_term"),
    [("rerail run --", "signal.SIG_DFL"), ("", "lambda *_: sys.exit(0)")],
    ids=["dies", "saves-and-exits"],
)
def test_preemption_with_a_grace_time_is_no_cancel(cluster, inner, on_term):
    task = f"signal.signal(15, {on_term})\nopen(f'ready-{{task}}', 'w').write('yes')\n"
    script(TASK + task + "if attempt == 1: work()\n")
    recipe = f"rerail run --restarts 2 --requeue -- srun {inner} {PYTHON} job.py"
    Path("job.sh").write_text(f"#!/bin/sh\n{recipe}\n")
    options = ["--partition=graceful", "--nodes=2", "--exclusive", "--open-mode=append"]
    job = cluster.submit(*options, "job.sh")
    read_when_written("ready-0")
    read_when_written("ready-1")
    preempt(cluster)
    wait_until(lambda: "2 attempts" in output() or "not restarting" in output())
    shown = cluster.wait_for_end(job)
    assert (shown["JobState"], shown["Restarts"]) == ("COMPLETED", "1")
    assert "1. job.preempted" in output() and "job.cancelled" not in output()


def test_preemption_resumes_the_same_run(cluster):
    job = submit(
        cluster,
        "if attempt == 1: work()\n",
        outer=f"--restarts 2 --requeue {RESUME}",
        options=["--exclusive"],
    )
    read_when_written("began-1-0"), read_when_written("began-1-1")
    preempt(cluster)
    wait_until(lambda: Path("began-2-1").exists())
    shown = cluster.wait_for_end(job)
    assert (shown["JobState"], shown["Restarts"]) == ("COMPLETED", "1")
    assert "1. job.preempted" in output()
    assert read_when_written("began-2-1") == "node2 --from save-1.zip\n"


def test_it_does_not_fight_lightnings_own_requeue(cluster):
    script("""
        import os, time, lightning, torch
        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.layer = torch.nn.Linear(1, 1)
            def training_step(self, batch):
                open("began", "w").write("yes")
                time.sleep(0.5 * (os.environ["RERAIL_ATTEMPT"] == "1"))
                return self.layer(batch).sum()
            def configure_optimizers(self):
                return torch.optim.SGD(self.parameters(), lr=0.1)
        trainer = lightning.Trainer(accelerator="cpu", max_epochs=1, logger=False, enable_progress_bar=False)
        trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(1000, 1)))
    """)
    Path("job.sh").write_text(
        f"#!/bin/sh\nrerail run --restarts 2 --requeue -- srun rerail run -- {PYTHON} job.py\n"
    )
    job = cluster.submit("--open-mode=append", "job.sh")
    read_when_written("began")
    cluster.run("scancel", "--signal=USR1", job)
    wait_until(lambda: "2 attempts" in output())
    shown = cluster.wait_for_end(job)
    assert (shown["JobState"], shown["Restarts"], latest()["run"]["attempt"]) == (
        "COMPLETED",
        "1",
        2,
    )
    assert output().count("Handling auto-requeue signal") == 1


@pytest.mark.slow
def test_a_time_limit_requeues_and_resumes(cluster):
    job = submit(
        cluster,
        "if attempt == 1: work()\n",
        outer=f"--restarts 2 --requeue {RESUME}",
        options=["--time=1"],
    )
    wait_until(lambda: Path("began-2-1").exists())
    assert cluster.wait_for_end(job)["JobState"] == "COMPLETED"
    assert "1. job.time-limit" in output()
    assert read_when_written("began-2-1") == "node2 --from save-1.zip\n"


def test_term_to_the_batch_script_alone_is_a_cancel_though_srun_kills_the_tasks(cluster):
    task = script(TASK + "work()")
    Path("job.sh").write_text(f"#!/bin/sh\nexec rerail run -- srun rerail run -- {PYTHON} {task}\n")
    job = cluster.submit("--nodes=2", "job.sh")
    read_when_written("began-1-0"), read_when_written("began-1-1")
    cluster.run("scancel", "--batch", "--signal=TERM", job)
    cluster.wait_for_end(job)
    assert latest()["cause"]["id"] == "job.cancelled"
