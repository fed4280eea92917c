"""Gloo ranks with one planted fault, which the argument names.

FAULTS has each one's number of ranks, its true cause, and the rank at fault (None for no one rank).
"""

import datetime
import os
import sys
import time

MISMATCH, HANG = "dist.mismatch", "job.hang"
FAULTS = {
    "nan-batch": (4, MISMATCH, 1),
    "nan-batch-of-two": (2, MISMATCH, 1),
    "short-shard": (4, MISMATCH, 2),
    "short-shard-exits": (3, MISMATCH, 1),
    "long-shard": (4, MISMATCH, 3),
    "best-model-barrier": (4, MISMATCH, 0),
    "gather-on-first": (3, MISMATCH, 0),
    "longer-predictions": (4, MISMATCH, 3),
    "shorter-counts": (4, MISMATCH, 1),
    "other-type": (3, MISMATCH, 2),
    "missing-metric": (4, MISMATCH, 3),
    "groups-swapped": (3, MISMATCH, 1),
    "wrong-group": (4, MISMATCH, 2),
    "skip-in-subgroup": (4, MISMATCH, 3),
    "times-out": (3, MISMATCH, 2),
    "sharded-norm": (3, MISMATCH, 1),
    "stuck": (4, HANG, 2),
    "stuck-behind-a-group": (4, HANG, 3),
    "stuck-after-own-lines": (3, HANG, 0),
}
AT = 6


def total(value, group=None):
    dist.all_reduce(value, group=group)
    return value


def batches(fault, rank):
    short = {"short-shard": 2, "short-shard-exits": 1}.get(fault)
    return AT if rank == short else 11 if (fault, rank) == ("long-shard", 3) else 10


def train_replicas(fault, rank, size):
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 2))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for step in range(batches(fault, rank)):
        loss = model(torch.randn(4, 8)).square().mean()
        if fault.startswith("nan-batch") and (step, rank) == (AT, 1):
            dist.barrier()
            continue
        loss.backward()
        optimizer.step()
        if fault == "best-model-barrier" and (step, rank) == (AT, 0):
            dist.barrier()
        if fault == "gather-on-first" and (step, rank) == (AT, 0):
            dist.all_gather_object([None] * size, {"loss": loss.item()})
        if fault == "stuck" and (step, rank) == (AT, 2):
            time.sleep(3600)
        if fault.startswith("nan-batch"):
            dist.barrier()
    if fault != "short-shard-exits":
        dist.barrier()


def reduce_metrics(fault, rank, size):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.01)
    for step in range(10):
        optimizer.step()
        odd = step == AT and rank == FAULTS[fault][2]
        if fault == "longer-predictions":
            mine = torch.ones(9 if odd else 8)
            dist.all_gather([torch.empty_like(mine) for _ in range(size)], mine)
        elif fault == "shorter-counts":
            total(torch.ones(40 if odd else 64))
        elif fault == "other-type":
            total(torch.ones(48, dtype=torch.float64 if odd else torch.float32))
        elif fault == "missing-metric":
            total(torch.ones(1))
            if not odd:
                total(torch.ones(1))
            total(torch.ones(1))
        elif fault == "times-out":
            if not odd:
                dist.broadcast(torch.ones(2), 0)
            total(torch.ones(1))
        elif fault == "stuck-after-own-lines":
            if rank == 0:
                dist.broadcast(torch.ones(2), 0)
            else:
                dist.broadcast(torch.empty(2), 0)
            if odd:
                time.sleep(3600)
            total(torch.ones(1))
    dist.barrier()


def use_groups(fault, rank, size):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.01)
    pairs = [dist.new_group(list(range(first, min(first + 2, size)))) for first in (0, 2)]
    pair, everyone = pairs[rank // 2], dist.new_group()
    for step in range(10):
        optimizer.step()
        odd = step == AT and rank == FAULTS[fault][2]
        if fault == "groups-swapped":
            for group in (None, everyone) if odd else (everyone, None):
                total(torch.ones(4), group)
        elif fault == "wrong-group":
            total(torch.ones(4), None if odd else everyone)
        elif fault == "skip-in-subgroup":
            if not odd:
                total(torch.ones(4), pair)
            total(torch.ones(2))
        elif fault == "stuck-behind-a-group":
            if odd:
                time.sleep(3600)
            total(torch.ones(4), pair)
            total(torch.ones(2))


def train_shards(fault, rank, size):
    from torch.distributed.device_mesh import init_device_mesh
    from torch.distributed.fsdp import fully_shard

    model = torch.nn.Sequential(torch.nn.Linear(6, 6), torch.nn.Linear(6, 3))
    fully_shard(model, mesh=init_device_mesh("cpu", (size,)))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for step in range(10):
        model(torch.randn(4, 6)).square().mean().backward()
        if (step, rank) == (AT, 1):
            print(torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0))
        optimizer.step()


def main(fault):
    seconds = 5 if fault == "times-out" else 600
    dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=600))
    dist.barrier()
    os.write(1, b"joined\n")
    dist.distributed_c10d._set_pg_timeout(datetime.timedelta(seconds=seconds))
    if fault.startswith("sharded"):
        job = train_shards
    elif "group" in fault:
        job = use_groups
    elif fault.startswith(("nan", "best", "gather")) or "shard" in fault or fault == "stuck":
        job = train_replicas
    else:
        job = reduce_metrics
    job(fault, dist.get_rank(), int(os.environ["WORLD_SIZE"]))
    dist.destroy_process_group()


if __name__ == "__main__":
    import torch
    import torch._dynamo  # Now, or the ranks would wait for each other at their first optimizer.
    import torch.distributed as dist

    main(sys.argv[1])
