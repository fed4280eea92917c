"""Real Gloo ranks that part. test_flight_dumps.py has the cases that need a GPU or many ranks."""

import importlib.util
import json
import runpy
import shutil
from pathlib import Path

import pytest
from differential import assert_same
from guard import (
    FORKED_RANKS,
    PYTHON,
    TORCHRUN,
    bare,
    events,
    latest,
    run,
    run_hung,
    started,
    words,
)
from support import PATIENCE, ROOT, release, rerail, rerail_json, script, wait_until

JOB = ROOT / "tests/jobs/collective_faults.py"
FAULTS = runpy.run_path(JOB)["FAULTS"]
needs_recorder = pytest.mark.skipif(release("torch") < (2, 9), reason="Gloo has no recorder yet")


def cause(*paths):
    found = rerail_json("explain", *paths)["cause"]
    return found["id"], found["rank"]


def run_until_stuck(seconds, *flags_and_job):
    return run_hung(
        seconds, "--grace", "1s", *flags_and_job, got_there=lambda done: "joined" in done.stdout
    )


def line_after(text):
    return next(n for n, line in enumerate(JOB.read_text().splitlines(), 2) if text in line)


@needs_recorder
def test_the_dumps_that_pytorch_writes():
    names = ["nan-batch-of-two", "longer-predictions", "missing-metric", "wrong-group", "stuck"]
    jobs = [f"{name}:{FAULTS[name][0]}:{JOB}:{name}" for name in names]
    assert bare(*FORKED_RANKS, "--dumps", *jobs).returncode == 0
    for name in names:
        assert cause(name) == cause(f"{name}/json", f"{name}/job.log") == FAULTS[name][1:], name
    assert "Rank 3 then stayed 1 call ahead" in words(rerail("explain", "missing-metric").stdout)


@needs_recorder
def test_a_call_on_rank_0_alone_is_named_and_not_restarted():
    done = run_until_stuck(8, "--restarts", 1, "--", *FORKED_RANKS, 3, JOB, "best-model-barrier")
    verdict = latest()
    assert (done.returncode, verdict["retry"], verdict["run"]["attempt"]) == (124, "no", 1)
    assert cause() == ("dist.mismatch", 0)
    line = line_after('fault == "best-model-barrier"')
    assert verdict["cause"]["frame"]["line"] == line
    assert (
        f"At collective {verdict['cause']['facts']['sequence']}, rank 0 called barrier at "
        f"{JOB.name}:{line}"
    ) in words(done.stderr)
    assert "ranks 1, 2 called all_reduce in the backward pass" in words(done.stderr)


@needs_recorder
def test_a_rank_that_runs_out_of_batches_and_exits():
    assert run("--", *FORKED_RANKS, 3, JOB, "short-shard-exits").returncode == 1
    assert cause() == ("dist.mismatch", 1)
    assert "same number of batches" in latest()["fixes"][0]["text"]


@needs_recorder
def test_a_stall_is_told_and_the_job_comes_to_no_harm(monkeypatch):
    monkeypatch.setenv("RERAIL_STALL_AFTER", "3s")
    job = script("""
        import os, sys, time, torch, torch.distributed as dist
        dist.init_process_group("gloo")
        modules, hook = set(sys.modules), torch.__getattr__
        value = torch.ones(1)
        for step in range(3):
            try:
                assert (step, dist.get_rank()) != (2, 1)
            except AssertionError:
                while not os.path.exists("go"):
                    time.sleep(0.5)
            dist.all_reduce(value)
        state = int(value), set(sys.modules) - modules, torch.__getattr__ is hook, len(sys._current_frames())
        os.write(1, b"%r\\n" % (state,))  # In one piece, or the ranks' words mix.
    """)
    with started("--", *TORCHRUN, 2, job) as process:
        while "Rank 1 was handling an exception (AssertionError)" not in (
            line := process.stderr.readline()
        ):
            assert line
        wait_until(lambda: latest()["also"])
        assert [problem["id"] for problem in latest()["also"]] == ["job.hang"]
        assert "job.py\t12\t" in events("collectives")[-1]["sites"][0]
        Path("go").touch()
        output, _ = process.communicate(timeout=PATIENCE)
    assert (process.returncode, output.count("(8, set(), True, 1)")) == (0, 2), output
    assert (latest()["outcome"], latest()["warnings"]) == ("succeeded", [])


def test_a_rank_is_the_same_as_bare():
    job = script("""
        import os, sys, threading, torch, torch.distributed as dist
        for turn in range(2):
            dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
            dist.all_reduce(torch.ones(2))
            print(len(sys._current_frames()), threading.active_count(), flush=True)
            if not os.fork():
                os._exit(0)
            print(os.wait()[1])
            dist.destroy_process_group()
    """)
    assert_same(PYTHON, Path(job).resolve())
    assert not events("probe-dropped")


def record(
    *dumps, more=(), output="RuntimeError: [pair.cc:534] Connection closed by peer [::1]:9\n"
):
    """A run that failed. Each dump is a time, a pid, a rank, when it was sent, and its calls."""
    lines = [{"event": "start", "format": 1, "time": 1}, {"event": "attempt", "time": 1}, *more]
    for time, pid, rank, when, calls in dumps:
        lines.append(
            {"event": "collectives", "time": time, "pid": pid, "rank": rank, "when": when}
            | {"world_size": 3, "groups": {"g": {"name": "0", "ranks": "0-2"}}, "calls": calls}
            | {"sites": ["g\tall_reduce", "g\tbarrier"]}
        )
    lines += [{"event": "exit", "time": 99, "status": 1}, {"event": "end", "time": 99}]
    shutil.rmtree("run", ignore_errors=True)
    Path("run").mkdir()
    lines.sort(key=lambda line: line["time"])
    Path("run/run.jsonl").write_text("".join(json.dumps(e | {"attempt": 1}) + "\n" for e in lines))
    Path("run/run-1.log").write_text(output)
    return cause("run")[0] == "dist.mismatch"


WAITERS = [(20, 100, 0, "error", "0 0 0?"), (20, 101, 1, "error", "0 0 0?")]
STRAY, LEAVER = (10, 102, 2, "error", "0 0 1?"), (10, 102, 2, "exit", "0 0")


def test_dumps_that_do_not_bear_on_the_failure_are_left_out():
    assert record(*WAITERS, STRAY) and record(*WAITERS, LEAVER)
    end = {"event": "process-end", "rank": 2, "pid": 102, "time": 11}
    assert record(*WAITERS, LEAVER, more=[end | {"status": 0}])
    assert not record(*WAITERS, LEAVER, more=[end | {"status": 3}])
    seen = {"event": "sighting", "time": 98, "what": "exited", "rank": 2, "pid": 102}
    assert not record(*WAITERS, LEAVER, more=[seen | {"facts": {"exit_status": 3}}])
    assert not record(*WAITERS, STRAY, more=[end | {"signal": 9}])
    assert not record(*WAITERS, STRAY, more=[{"event": "group", "time": 15}])
    stop = {"event": "stop", "time": 5, "what": "cancelled", "final": True}
    assert not record(*WAITERS, STRAY, more=[stop | {"facts": {"signal": "SIGTERM"}}])
    assert not record(*WAITERS, STRAY, (12, 200, 2, "error", "0 0 1?"))
    assert not record(
        *WAITERS, (10, 102, 2, "asked", "0 0 1?"), more=[{"event": "resumed", "time": 11}]
    )
    assert not record(*WAITERS, STRAY, output="KeyError: 'label'\n")


def test_a_rank_that_aborted_is_named_though_the_others_then_hung():
    abort = (
        "gloo::EnforceNotMet: [enforce fail at pair.cc:4] op.preamble.length <= op.nbytes. 9 vs 4\n"
    )
    stall = {"event": "stall", "time": 50, "ended": True, "quiet_seconds": 30}
    assert record(*WAITERS, more=[stall], output=abort)
    assert cause("run") == ("dist.mismatch", 2)


@pytest.mark.slow
@needs_recorder
@pytest.mark.parametrize("fault", ["times-out", "groups-swapped", "sharded-norm", "stuck"])
def test_under_torchrun(fault):
    run_until_stuck(15, "--", *TORCHRUN, FAULTS[fault][0], JOB, fault)
    assert cause() == FAULTS[fault][1:]
    assert not any("num_workers" in fix["text"] for fix in latest()["fixes"])


@pytest.mark.slow
@needs_recorder
@pytest.mark.skipif(not importlib.util.find_spec("deepspeed"), reason="DeepSpeed is not installed")
@pytest.mark.parametrize("stage", [1, 3])
def test_a_save_on_rank_0_alone_under_deepspeed(stage, monkeypatch):
    monkeypatch.setenv("DS_ACCELERATOR", "cpu")
    job = script(f"""
        import deepspeed, sys, torch
        backend = sys.modules["deepspeed.comm.torch"]
        backend.build_shm_op = lambda: None  # It would compile for minutes, and go around PyTorch.
        deepspeed.init_distributed("gloo")
        model = torch.nn.Linear(8, 8)
        config = {{"train_micro_batch_size_per_gpu": 2, "zero_optimization": {{"stage": {stage}}}}}
        optimizer = torch.optim.Adam(model.parameters())
        engine = deepspeed.initialize(model=model, optimizer=optimizer, config=config)[0]
        for step in range(8):
            engine.backward(engine(torch.ones(2, 8)).sum())
            engine.step()
            if (step, engine.global_rank) == (5, 0):
                engine.save_checkpoint("saved")
    """)
    done = run("--hang-timeout", "30s", "--grace", "1s", "--", *FORKED_RANKS, 2, job, timeout=900)
    assert cause() == ("dist.mismatch", 0), done.stderr
    assert latest()["cause"]["frame"]["line"] == 14
    assert '"if rank == 0"' in latest()["fixes"][0]["text"]
