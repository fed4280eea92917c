"""--rescue with the real supervisor, real launchers and a real Slurm."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
import slurm
from guard import PYTHON, TORCHRUN, bare, latest, run, started, words
from rescuing import JOB, logged, reports, rescues, state_of, variables
from support import BUILD, PATIENCE, script, wait_until

FRAMEWORKS = ["trainer", "lightning"]
# Nothing here saves or resumes. A card's error ends the first attempt in its eighth step.
UNCHANGED = """
    import os, sys, torch, transformers

    class Model(transformers.GPT2LMHeadModel):
        def forward(self, input_ids, labels):
            if trainer.state.global_step == 7 and os.environ.get("RERAIL_ATTEMPT") == "1":
                raise RuntimeError("CUDA error: unknown error")
            return super().forward(input_ids=input_ids, labels=labels)

    transformers.set_seed(0)
    model = Model(transformers.GPT2Config(vocab_size=32, n_embd=8, n_layer=1, n_head=2))
    rows = [{"input_ids": row, "labels": row} for row in torch.randint(32, (40, 6))]
    options = transformers.TrainingArguments(
        "out", max_steps=12, save_strategy="no", learning_rate=0.01, use_cpu=True, report_to=[]
    )
    trainer = transformers.Trainer(model, options, train_dataset=rows)
    trainer.train()
    trainer.save_model(f"final-{os.environ.get('RERAIL_ATTEMPT', 'bare')}")
"""


def final_state(command, **options):
    Path("alone").mkdir()
    done = bare(*command, cwd="alone", env=variables(**options))
    assert done.returncode == 0, done.stderr
    return logged("end", "alone")[0]


def test_an_unchanged_trainer_script_goes_through_a_crash_to_the_same_weights():
    job = script(UNCHANGED, "train.py")
    assert bare(PYTHON, job).returncode == 0
    done = run("--rescue", "--restarts", 3, "--", "python", job)
    assert done.returncode == 0, done.stderr
    assert [(each["step"], each["attempt"]) for each in reports("resumed")] == [(7, 2)]
    weights = [Path(f"final-{name}/model.safetensors").read_bytes() for name in ("bare", 2)]
    assert weights[0] == weights[1]


@pytest.mark.slow
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_under_torchrun_each_rank_saves_for_the_other(framework):
    """Rank 0 is killed, then rank 1 raises, and then rank 1 hangs with rank 0 in a collective."""
    job = [*TORCHRUN, 2, JOB, framework]
    faults = "forward:3:kill:0 forward:9:raise:1 forward:13:hang:1"
    flags = ["--restarts", 3, "--retry", "*=same", "--hang-timeout", "30s", "--grace", "2m"]
    done = run("--rescue", *flags, "--", *job, env=variables(faults), timeout=4 * PATIENCE)
    assert done.returncode == 0, done.stderr
    assert [each.get("step") for each in reports("rescue")] == [3, 9, 13]
    assert [line["step"] for line in logged("begin", rank=1)] == [0, 3, 9, 13]
    assert logged("end")[0]["state"] == final_state(job)["state"]


@pytest.mark.slow
def test_lightnings_own_launcher_waits_for_the_save():
    """It would kill rank 0 within 5 s of rank 1's death."""
    options = {"devices": 2, "rescue_takes": 8}
    job = [PYTHON, JOB, "lightning"]
    flags = ["--rescue", "--grace", "2m", "--restarts", 1, "--retry", "*=same"]
    done = run(*flags, "--", *job, env=variables("forward:3:kill:1", **options))
    assert done.returncode == 0, done.stderr
    assert [line["step"] for line in logged("begin")] == [0, 3]
    assert logged("end")[0]["state"] == final_state(job, **options)["state"]


@pytest.mark.slow
def test_torchrun_waits_longer_than_its_own_30_seconds():
    job = [*TORCHRUN, 2, JOB, "trainer"]
    environment = variables("forward:3:kill:1", rescue_takes=35)
    assert run("--rescue", "--grace", "3m", "--", *job, env=environment).returncode == 1
    assert rescues() == ["step-3"]


@pytest.mark.slow
def test_torchruns_own_restart_resumes_the_rescue():
    job = script(f"""
        import os, runpy
        os.environ["RERAIL_ATTEMPT"] = str(int(os.environ["TORCHELASTIC_RESTART_COUNT"]) + 1)
        runpy.run_path({str(JOB)!r}, run_name="__main__")
    """)
    command = [*TORCHRUN, 1, "--max-restarts", 1, job, "trainer"]
    done = run("--rescue", "--", *command, env=variables("forward:3:raise"))
    assert (done.returncode, [line["step"] for line in logged("begin")]) == (0, [0, 3])


@pytest.mark.slow
def test_a_shrunk_trainer_resumes_its_rescue_with_the_smaller_batch():
    job = script("""
        import torch, transformers
        class Model(torch.nn.Linear):
            def forward(self, x, labels):
                if trainer.state.global_step == 3 and len(x) == 8:
                    raise torch.cuda.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
                print("step", trainer.state.global_step, "rows", *labels.tolist())
                return {"loss": super().forward(x).sum()}
        options = transformers.TrainingArguments("out", max_steps=5, report_to=[], use_cpu=True)
        rows = [{"x": torch.ones(4), "labels": index} for index in range(40)]
        trainer = transformers.Trainer(Model(4, 1), options, train_dataset=rows)
        trainer.train()
    """)
    done = run("--rescue", "--restarts", 1, "--shrink", "--", PYTHON, job)
    assert done.returncode == 0, done.stderr
    batches = [line.split() for line in done.stdout.splitlines() if line.startswith("step")]
    sizes = [(int(each[1]), len(each) - 3) for each in batches]
    assert sizes == [(0, 8), (1, 8), (2, 8), (3, 4), (3, 4), (4, 4), (4, 4)]
    assert sorted(int(row) for each in batches for row in each[3:]) == list(range(40))


@pytest.mark.slow
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_term_to_everyone_is_survived_with_continue(framework):
    """As from a scheduler, so the loader's worker dies of it too."""
    job, options = [PYTHON, JOB, framework], {"workers": 1}
    environment = variables("forward:11:hang", **options)
    with started("--rescue", "--grace", "2m", "--", *job, env=environment) as process:
        wait_until(lambda: logged("fault"))
        os.killpg(process.pid, signal.SIGTERM)
        wait_until(lambda: rescues() and not rescues()[0].startswith("."))
    done = run("--continue", "--", *job, env=variables(**options))
    assert (done.returncode, [line["step"] for line in logged("begin")]) == (0, [0, 11])
    assert state_of(logged("end")[0]) == state_of(final_state(job, **options))


@pytest.mark.slow
def test_sharded_weights_are_left_out_with_a_reason():
    job = script("""
        import torch, torch.distributed.optim
        torch.distributed.init_process_group("gloo")
        model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(2, 2))
        optimizer = torch.distributed.optim.ZeroRedundancyOptimizer(model.parameters(), torch.optim.Adam)
        model(torch.ones(2)).sum().backward()
        optimizer.step()
        raise ValueError("planted")
    """)
    done = run("--rescue", "--", *TORCHRUN, 2, job)
    assert (done.returncode, rescues()) == (1, [])
    assert "each rank holds only a part of the state" in words(done.stderr)


def test_a_full_disk_is_said_and_changes_no_verdict():
    small = ["unshare", "--mount", "--map-root-user", "sh", "-ec"]
    mount = "mkdir -p disk; mount -t tmpfs -o size=2m none disk"
    if subprocess.run([*small, mount], capture_output=True).returncode:
        pytest.skip("no file system can be mounted here")
    job = (
        f"{BUILD}/rerail run --rescue=disk -- {PYTHON} {JOB} plain || echo $? $(find disk -type f)"
    )
    done = bare(*small, f"{mount}; {job}", env=variables("forward:2:raise", width=40000))
    assert done.stdout == "1\n"
    assert "the disk has 2.0 MiB free and the state needs" in reports("rescue")[0]["reason"]
    assert "planted in attempt 1" in str(latest()["cause"])


@pytest.mark.slow
def test_a_real_time_limit_loses_no_step(monkeypatch):
    """The task stands still in a step until Slurm ends it. The next allocation goes on."""
    for name, value in variables("forward:11:hang").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", str(BUILD), prepend=os.pathsep)
    recipe = (
        f"rerail run --rescue --continue --grace 9s -- srun rerail run -- {PYTHON} {JOB} trainer"
    )
    # Not under pytest's folder, whose name is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:
        try:
            cluster = slurm.Cluster(folder)
        except slurm.CannotStart as reason:
            pytest.skip(f"Slurm cannot start here: {reason}")
        try:
            first = cluster.submit("--time=2", f"--wrap=exec {recipe}")
            assert cluster.wait_for_end(first)["JobState"] == "TIMEOUT"
            assert (latest()["cause"]["id"], rescues()) == ("job.time-limit", ["step-11"])
            monkeypatch.setenv("FAULTS", "")
            second = cluster.submit(f"--wrap=exec {recipe}")
            assert cluster.wait_for_end(second)["JobState"] == "COMPLETED"
        finally:
            cluster.stop()
    assert [line["step"] for line in logged("begin")] == [0, 11]
    assert state_of(logged("end")[0]) == state_of(final_state([PYTHON, JOB, "trainer"]))
