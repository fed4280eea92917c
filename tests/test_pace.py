"""The warnings of a straggler and of a starving loader.

The judgement is tested on windows that a test writes down. The hook's measuring is tested on real
PyTorch: with a clock that only sleeping moves where nothing may be found, and with the real one
until the warning comes.
"""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pacing
import pytest
from differential import assert_same
from guard import PYTHON, events, latest, started, words
from support import PATIENCE, RERAIL, ROOT, release, script, wait_until

TELLS = [PYTHON, ROOT / "tests/jobs/tells_pace.py"]


def rank(number, work=50, loader=0, step=80, count=13, steps=10, window=(), **message):
    """Times are in milliseconds: each one figure, or a list with one for each window."""
    windows = []
    for at in range(count):
        times = {"work": work, "loader": loader, "step": step, **dict(window)}
        times = {key: each[at] if isinstance(each, list) else each for key, each in times.items()}
        times.setdefault("peers", times["step"] - times["work"] - times["loader"])
        times["span"] = times["step"] * steps
        places = {"first": 1 + at * steps, "last": 1 + (at + 1) * steps}
        windows.append(places | {key: round(each * 1000) for key, each in times.items()})
    return {"rank": number, "windows": windows, "loader_workers": 0, "cpus": 8, **message}


def three(odd, **all_three):
    return [rank(0, **all_three), rank(1, **all_three | odd), rank(2, **all_three)]


def timed(waits):
    return [[100 * (at + 1), wait * 1000] for at, wait in enumerate(waits)]


def on_gpus(first, second):
    return [rank(0, gpu=True, ddp_waits=timed(first)), rank(1, gpu=True, ddp_waits=timed(second))]


ONCE = [0] * 6 + [900] + [0] * 6
NOISE = random.Random(7)
SLOW, LOADS, STARVED = "slower than the others, in computing", "others, in loading", "data loader"
# The ranks, and the words of the one warning or None.
TOLD = {
    "30% slower": (three({"work": 65}), f"30% {SLOW}"),
    "slow to load": (three({"loader": 25}), f"50% slower than the {LOADS}"),
    "one of two": ([rank(0), rank(1, work=75)], f"50% {SLOW}"),
    "slow from the middle on": (three({"work": [50] * 7 + [75] * 6}), f"50% {SLOW}"),
    "10% slower": (three({"work": 55}), None),
    "slower by a trifle": (three({"work": 4}, work=1, step=5, steps=200), None),
    "slow for a moment": (three({"work": [50] * 4 + [75] * 4 + [50] * 5}), None),
    "each in its turn": (
        [rank(at, work=[50 + 25 * (i // 2 % 3 == at) for i in range(13)]) for at in range(3)],
        None,
    ),
    "nobody waits for it": ([rank(0, step=50), rank(1, work=75, step=75)], None),
    "it waits for a processor": (three({"work": 70, "window": {"queued": 18}}), None),
    "all steps vary widely": (three({"work": 65}, window={"work_error": 9}), None),
    "every rank meets slow samples": (three({"loader": 20}, window={"loader_error": 12}), None),
    "pipeline stages": (three({"work": 75}, pipeline=True), None),
    "two jobs side by side": ([rank(0), rank(1, work=75), rank(0), rank(1)], None),
    "the host's clock, on a GPU": (three({"work": 75}, gpu=True), None),
    "the host's loading, on a GPU": (three({"loader": 28}, gpu=True), None),
    "DDP's clock, on a GPU": (on_gpus([21, 22, 21, 20], [1, 2, 1, 1]), f"{SLOW}"),
    "too few of DDP's timings": (on_gpus([21, 22, 21], [1, 2, 1]), None),
    "DDP's timings by chance": (on_gpus([NOISE.randint(2, 40) for _ in range(12)], [3] * 12), None),
    "starved": ([rank(0, work=20, loader=60)], f"{STARVED} for 75% of each step"),
    "all ranks starved": (three({}, work=20, loader=60), f"{STARVED} for 75%"),
    "starved in bursts": (
        [rank(0, work=50, loader=[0, 300] * 7, step=[50, 350] * 7, steps=4)],
        STARVED,
    ),
    "the ranks starve in turn": (three({}, work=30, loader=25), f"{STARVED} for 31%"),
    "a loaded machine hands batches over slowly": (
        [rank(0, work=40, loader=40, window={"queued": 15}, loader_workers=2)],
        None,
    ),
    "only the last rank's loader shows it": (
        three({"work": 20, "loader": 60}, work=20, window={"loader_error": 60}),
        f"{STARVED} for 75%",
    ),
    "a quarter goes on loading": ([rank(0, work=60, loader=20)], None),
    "a toy model": ([rank(0, work=0.3, loader=0.7, step=1, steps=1000)], None),
    "one long wait": ([rank(0, loader=ONCE, step=[50 + wait for wait in ONCE])], None),
    "a GPU that may be busy": ([rank(0, work=20, loader=60, gpu=True)], None),
}

VIRTUAL = {"virtual": True, "steps": 300}
FOUND = {"until_warned": True, "steps": 3000, "ranks": 2, "slow_rank": 1, "slow_by": 4}
# The job, and the words of the one warning or None.
TRAINED = {
    "a slow forward pass": (FOUND, f"{SLOW}"),
    "slow, where DDP shares buffers": (FOUND | {"sync": "buffers", "slow_in": "loop"}, SLOW),
    "slow, with its own all_reduce": (FOUND | {"sync": "all-reduce"}, SLOW),
    "slow under FSDP": (FOUND | {"sync": "fsdp", "slow_in": "loop"}, SLOW),
    "slow to load": (FOUND | {"slow_in": "loader"}, LOADS),
    "slow by DDP's own timing": (FOUND | {"as_if_on_gpu": True, "slow_in": "backward"}, SLOW),
    "pipeline stages": (FOUND | {"sync": "pipeline", "steps": 40}, None),
    "starved": (VIRTUAL | {"load": 0.15}, f"{STARVED} for 75% of each step"),
    "starved, with accumulation": (VIRTUAL | {"load": 0.15, "accumulate": 3}, "for 75%"),
    "starved by its workers": ({"until_warned": True, "workers": 2, "load": 1.0}, STARVED),
    "short epochs": (VIRTUAL | {"epoch": 5, "epoch_start": 2}, None),
    "evaluations": (VIRTUAL | {"evaluate_every": 4}, None),
    "a cold cache": (VIRTUAL | {"cold_load": 0.3}, None),
    "a thread that fetches": (VIRTUAL | {"load": 0.15, "prefetch_thread": True}, None),
}


def judge(ranks, store):
    Path(f"{store}.json").write_text(json.dumps(ranks))
    with started("--dir", store, "--name", "it", "--", *TELLS, f"{store}.json") as job:
        assert job.stdout.readline() == "told\n"
        return pacing.wait_for_judgement("--dir", store, "it")["warnings"]


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    folder = tmp_path_factory.mktemp("told")
    with ThreadPoolExecutor(8) as pool:
        return {
            name: pool.submit(judge, case[0], folder / str(at))
            for at, (name, case) in enumerate(TOLD.items())
        }


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    trainers = pacing.trainer(tmp_path_factory.mktemp("trained"))
    with trainers as trainer, ThreadPoolExecutor(len(TRAINED)) as pool:
        return {
            name: pool.submit(trainer.warnings, **case[0])
            for name, case in TRAINED.items()
            if case[0].get("sync") != "fsdp" or release("torch") >= (2, 6)
        }


def assert_says(warnings, expected):
    assert [expected in each["title"] for each in warnings if expected] == [True] * bool(expected)
    assert len(warnings) == bool(expected), warnings
    assert all(each["rank"] == 1 for each in warnings if each["id"] == "job.straggler")


@pytest.mark.parametrize("name", TOLD)
def test_the_judgement(told, name):
    assert_says(told[name].result(), TOLD[name][1])


@pytest.mark.parametrize("name", TRAINED)
def test_real_training(trained, name):
    if name not in trained:
        pytest.skip("FSDP cannot run on the CPU in this release")
    assert_says(trained[name].result(), TRAINED[name][1])


def finish(job, *files):
    for file in files:
        Path(f"{file}.judged").touch()
    return words(job.communicate(timeout=PATIENCE)[1].replace("rerail:", ""))


def test_a_warning_is_said_once_with_its_figures_and_a_fix():
    Path("told").write_text(json.dumps([rank(0, work=20, loader=60)]))
    with started("--", *TELLS, "told") as job:
        assert job.stdout.readline() == "told\n"
        pacing.wait_for_judgement()
        said = finish(job, "told")
    assert (job.returncode, said.count("warning[data.starved]")) == (0, 1)
    assert "A step takes 80 ms, and 60 ms of that is the wait for a batch." in said
    assert "Fix: Add workers to the DataLoader, for example num_workers=4" in said
    assert latest()["warnings"][0]["facts"]["waiting_percent"] == 75
    (split,) = [each["split"] for each in events("process-end") if "split" in each]
    assert (split["loading"], split["computing"]) == pytest.approx((0.06, 0.02))


def test_the_outer_run_compares_ranks_across_nodes():
    """All that the second node sees is starved ranks, yet the job as a whole has a straggler."""
    Path("near").write_text(json.dumps([rank(0, work=20), rank(1, work=20)]))
    Path("far").write_text(json.dumps([rank(2, work=20, loader=55), rank(3, work=20, loader=60)]))
    node = f"SLURMD_NODENAME=$n {RERAIL} run -- {' '.join(map(str, TELLS))} $n 4"
    with started("--", "sh", "-c", f"for n in near far; do {node} & done; wait") as job:
        assert job.stdout.readline() == job.stdout.readline() == "told\n"
        wait_until(lambda: pacing.wait_for_judgement()["warnings"])
        said = finish(job, "near", "far")
    assert said.count("warning[") == 1
    assert "rank 3 on far is 300% slower than the others, in loading" in said
    (warning,) = latest()["warnings"]
    assert (warning["id"], warning["rank"], warning["host"]) == ("job.straggler", 3, "far")


@pytest.mark.slow
def test_compiled_ranks_compile_and_compute_what_they_would_bare():
    job = script("""
        import logging, os, sys, torch, torch._dynamo, torch.distributed as dist
        logging.disable(logging.WARNING)  # Its lines have the time in them.
        def train(rank):
            dist.init_process_group("gloo", "file://" + os.path.abspath("store"), rank=rank, world_size=2)
            torch.manual_seed(0)
            net = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.BatchNorm1d(4))
            model = torch.nn.parallel.DistributedDataParallel(net)
            optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
            graphs = []
            @torch.compile(backend=lambda graph, _: graphs.append(graph) or graph.forward)
            def step(batches):
                loss = model(next(batches)).pow(2).mean()
                loss.backward()
                dist.all_reduce(loss.detach(), async_op=True).wait()
                optimizer.step()
                return loss
            batches = torch.utils.data.DataLoader(torch.randn(24, 4), batch_size=4)
            losses = [step(each).item() for each in [iter(batches)] * 6]
            dist.barrier()
            if not rank:
                print(losses, len(graphs), flush=True)
        if not os.fork():
            sys.stderr = open(os.devnull, "w")
            os.dup2(sys.stderr.fileno(), 2)
            train(1)
            os._exit(0)
        train(0)
        os.wait()
        if os.path.exists("store"):
            os.remove("store")
        os._exit(0)
    """)
    assert "[" in assert_same(PYTHON, Path(job).resolve()).output
    assert not events("probe-dropped")
