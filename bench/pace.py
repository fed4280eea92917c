"""Counts the planted stragglers and starving loaders that are found, and the false warnings.

Each job is real PyTorch over Gloo under its own `rerail run`, and most of them sleep in place of
computing. It also times a step with and without the probe. Seeds 1 to 3 were used for tuning.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import pacing  # type: ignore[import-not-found]
from support import RERAIL  # type: ignore[import-not-found]

Plan = dict[str, Any]
SECONDS = 10

# What is normal. Each is given a job of a random size, speed and way to synchronise.
HEALTHY: dict[str, Plan] = {
    "plain": {},
    "batches of many sizes": {"jitter": 0.5},
    "rank 0 logs": {"chore_every": 5, "chore": 0.08},
    "rank 0 saves": {"chore_every": 40, "chore": 1.5},
    "rank 0 evaluates": {"evaluate_every": 30},
    "warm-up": {"warm_up": 0.3, "cold_load": 0.3},
    "short epochs": {"epoch": 15, "epoch_start": 0.8},
    "pipeline stages": {"sync": "pipeline", "slow_rank": 1, "slow_by": 0.6},
    "workers that keep up": {"workers": 2, "load": 0.04},
    "light loading": {"load": 0.01, "jitter": 0.3},
    "a few slow samples": {"slow_samples": 0.03},
    "real work": {"real_work": True, "compute": 0.02, "ranks": 2, "steps": 150},
    "one process": {"ranks": 1, "load": 0.005},
}

STEP = """
import sys, time
from _rerail import lifecycle
lifecycle._awaited[:] = [each for each in lifecycle._awaited if each[2].__defaults__ != ("pace",)]
import torch, torch.distributed as dist
from _rerail.probes import pace
dist.init_process_group("gloo", "file://" + sys.argv[1], rank=0, world_size=1)
work = dist.all_reduce(torch.ones(1), async_op=True)
weight = torch.ones(1, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0)
iterator = torch.utils.data.dataloader._SingleProcessDataLoaderIter
places = [(iterator, "_next_data"), (torch.autograd, "_engine_run_backward"), (dist.Work, "wait")]
def state():
    return [vars(owner)[name] for owner, name in places], lifecycle._listeners["step"]
off = state()
lifecycle.on("step", pace.end_step); pace.follow_loaders(); pace.follow_peers()
on = state()
def seconds(functions, listeners):
    for (owner, name), function in zip(places, functions):
        setattr(owner, name, function)
    lifecycle._listeners["step"] = listeners
    began = time.thread_time()
    for _ in torch.utils.data.DataLoader(range(300), batch_size=None):
        weight.sum().backward(); work.wait(); optimizer.step()
    return (time.thread_time() - began) / 300
for _ in range(21):
    print(seconds(*on), seconds(*off))
"""


def any_job(chance: random.Random) -> Plan:
    compute = chance.choice([0.05, 0.1, 0.1, 0.2])
    # On the CPU, FSDP itself takes more than the shorter of those.
    ways = ["ddp", "ddp", "buffers", "all-reduce", *["fsdp"] * (compute >= 0.2)]
    return {
        "seed": chance.randrange(10**9),
        "ranks": chance.choice([2, 2, 2, 2, 3, 4]),
        "sync": chance.choice(ways),
        "compute": compute,
        "steps": round(SECONDS / compute),
    }


def straggler(chance: random.Random) -> tuple[str, Plan]:
    plan = any_job(chance)
    place = chance.choice(["forward", "forward", "loop", "loader"])
    plan |= {
        "slow_rank": chance.randrange(plan["ranks"]),
        "slow_by": chance.choice([0.3, 0.3, 0.5, 1.0]),
        "slow_in": place,
        "jitter": chance.choice([0, 0.1]),
        "workers": chance.choice([0, 1]) if place == "loader" else 0,
    }
    # Behind a worker, part of a small lag is hidden by the rest of the step.
    plan["slow_by"] = max(plan["slow_by"], 0.5 * plan["workers"])
    # A worker's copy of the step never moves.
    plan["onset"] = 0 if plan["workers"] else chance.choice([0, plan["steps"] // 3])
    plan |= chance.choice([{}, {}, HEALTHY["rank 0 logs"] | {"chore_every": 20}])
    return f"straggler in the {place}", plan


def starving(chance: random.Random) -> tuple[str, Plan]:
    plan = any_job(chance) | {"ranks": chance.choice([1, 1, 2]), "jitter": chance.choice([0, 0.3])}
    share, workers = chance.choice([0.5, 0.7, 0.9]), chance.choice([0, 1, 2, 4])
    step = plan["compute"] / (1 - share)
    load = step * workers if workers else step * share
    steps = max(round(SECONDS / step), 40)
    return "starving loader", plan | {"workers": workers, "load": load, "steps": steps}


def is_right(plan: Plan, warnings: list[Plan]) -> bool:
    if len(warnings) != 1:
        return False
    if "slow_in" not in plan:
        return bool(warnings[0]["id"] == "data.starved")
    part = "loading" if plan["slow_in"] == "loader" else "computing"
    return (warnings[0]["rank"], warnings[0]["facts"].get("slow_in")) == (plan["slow_rank"], part)


def time_a_step(folder: str) -> None:
    command = [RERAIL, "run", "--no-record", "--", sys.executable, "-c", STEP, f"{folder}/store"]
    times = [1e6 * float(each) for each in subprocess.check_output(command).split()]
    without = statistics.median(times[1::2])
    added = statistics.median(on - off for on, off in zip(times[::2], times[1::2], strict=True))
    print(
        f"The probe adds {added:.0f} µs to a step of {without:.0f}, with a batch and a collective."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--healthy", type=int, default=104)
    parser.add_argument("--faults", type=int, default=60)
    parser.add_argument("--at-once", type=int, default=6)
    parser.add_argument("--minutes", type=float, default=30, help="no job starts after this")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    kinds = list(HEALTHY) * options.healthy
    jobs = [(kind, any_job(chance) | HEALTHY[kind]) for kind in kinds[: options.healthy]]
    jobs += [(straggler if i % 3 else starving)(chance) for i in range(options.faults)]
    chance.shuffle(jobs)
    os.environ["OMP_NUM_THREADS"] = "1"
    deadline = time.monotonic() + 60 * options.minutes
    ran: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        time_a_step(folder)
        with pacing.trainer(folder) as trainer, ThreadPoolExecutor(options.at_once) as pool:
            results = pool.map(
                lambda job: trainer.warnings(**job[1]) if time.monotonic() < deadline else None,
                jobs,
            )
            for (kind, plan), warnings in zip(jobs, results, strict=True):
                if warnings is None:
                    continue
                good = not warnings if kind in HEALTHY else is_right(plan, warnings)
                ran[kind] += 1
                right[kind] += good
                if not good:
                    print(f"Wrong: {kind}: {plan}: {[each['title'] for each in warnings]}")
    for kind, count in sorted(ran.items()):
        print(f"{kind:28} {right[kind]:3} of {count:3} right")
    quiet, healthy = (sum(counts[kind] for kind in HEALTHY) for counts in (right, ran))
    print(f"Found {right.total() - quiet} of {ran.total() - healthy} faults.")
    print(f"Warned in {healthy - quiet} of {healthy} healthy jobs.")
    print(f"The load was {os.getloadavg()[1]:.1f} on {os.cpu_count()} CPUs.")


if __name__ == "__main__":
    main()
