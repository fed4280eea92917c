"""Training with a pace that is set by sleeping, for tests/pacing.py.

It imports PyTorch once. For each line of its input it forks the ranks of one job, which connect to
the supervisor that the line names. Each prints the job's name when it has trained.
"""

import itertools
import json
import os
import random
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import torch
import torch._dynamo
import torch.distributed as dist
import torch.distributed.fsdp
from _rerail import link
from _rerail.probes import pace
from torch.utils.data import DataLoader


@dataclass
class Plan:
    name: str
    channel: str
    seed: int = 0
    ranks: int = 1
    steps: int = 200
    virtual: bool = False  # sleeping only moves the hook's clock, so load cannot matter
    as_if_on_gpu: bool = False  # the hook believes so, and DDP times the CPU in its place
    sync: str = "ddp"  # or "buffers", "all-reduce", "pipeline", "fsdp"
    compute: float = 0.05
    real_work: bool = False  # matrix products take the place of that sleep
    jitter: float = 0.0  # each rank's compute and load vary by this share, step by step
    accumulate: int = 1
    load: float = 0.0
    slow_samples: float = 0.0  # this share of batches takes 0.2 seconds more
    workers: int = 0
    prefetch_thread: bool = False
    epoch: int = 10**6
    epoch_start: float = 0.0
    warm_up: float = 0.0  # the last rank's first ten steps take this much longer
    cold_load: float = 0.0  # and everyone's first ten batches
    chore_every: int = 0  # rank 0 logs or saves
    chore: float = 0.0
    evaluate_every: int = 0  # rank 0 reads 20 slow batches
    slow_rank: int = -1
    slow_by: float = 0.0
    slow_in: str = "forward"  # or "loop", "loader", "backward"
    onset: int = 0


def sleep(seconds):
    global clock
    if plan.virtual:
        clock += seconds
    elif seconds > 0:
        time.sleep(seconds)


def varied(seconds):
    return seconds * (1 + plan.jitter * random.uniform(-1, 1))


def lag(place):
    is_slow = rank == plan.slow_rank and place == plan.slow_in and step >= plan.onset
    return plan.slow_by * plan.compute * is_slow


class Batches(torch.utils.data.Dataset):
    def __init__(self, count, seconds):
        self.count, self.seconds = count, seconds

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        # A worker makes its batches beside the model, so it lags only once it is slower than that.
        hidden = plan.compute * bool(plan.workers and lag("loader"))
        sleep(varied(self.seconds) + (hidden + lag("loader")) * max(plan.workers, 1))
        sleep(0.2 * (random.random() < plan.slow_samples))
        sleep(plan.epoch_start * (index == 0) + plan.cold_load * (index < 10 and step < 10))
        return torch.ones(4, 8)


class Net(torch.nn.Linear):
    def forward(self, batch):
        seconds = varied(plan.compute) + lag("forward")
        if plan.real_work:
            for _ in range(round(seconds * products_a_second)):
                SQUARE @ SQUARE
        else:
            sleep(seconds)
        result = super().forward(batch)
        result.register_hook(lambda _: sleep(lag("backward")))
        return result


def batches():
    data = Batches(plan.epoch, plan.load)
    while True:
        yield from DataLoader(data, batch_size=None, num_workers=plan.workers)


def fetched_ahead(source):
    with ThreadPoolExecutor(1) as thread:
        while True:
            yield thread.submit(next, source).result()


def build():
    model = Net(8, 8)
    if plan.sync == "buffers":
        model.register_buffer("statistics", torch.zeros(8))
    if plan.ranks > 1 and plan.sync in ("ddp", "buffers"):
        model = torch.nn.parallel.DistributedDataParallel(model)
        model._set_ddp_runtime_logging_sample_rate(10 if plan.as_if_on_gpu else 100)
    if plan.ranks > 1 and plan.sync == "fsdp":
        mesh = dist.device_mesh.init_device_mesh("cpu", (plan.ranks,))
        return dist.fsdp.fully_shard(model, mesh=mesh)
    return model


def forward_and_back(model, batch):
    in_pipeline = plan.sync == "pipeline"
    if in_pipeline and rank:
        dist.recv(batch, rank - 1)
    result = model(batch)
    if in_pipeline and rank < plan.ranks - 1:
        dist.send(result.detach(), rank + 1)
    result.sum().backward()
    if plan.sync == "all-reduce" and plan.ranks > 1:
        dist.all_reduce(model.weight.grad)


def is_over():
    return os.path.exists(f"{plan.name}.judged") or os.getppid() != server


def train():
    global step
    model = build()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
    source = fetched_ahead(batches()) if plan.prefetch_thread else batches()
    for step in range(plan.steps):
        for batch in itertools.islice(source, plan.accumulate):
            sleep(lag("loop") + plan.warm_up * (step < 10 and rank == plan.ranks - 1))
            forward_and_back(model, batch)
        optimizer.step()
        optimizer.zero_grad()
        if not rank and plan.chore_every and not step % plan.chore_every:
            sleep(plan.chore)
        if not rank and plan.evaluate_every and not step % plan.evaluate_every:
            list(DataLoader(Batches(20, plan.compute), batch_size=None))
        if is_over():
            return


def be_rank():
    random.seed(f"{plan.seed} {rank}")
    if plan.virtual:
        pace.perf_counter, pace.seconds_queued = lambda: clock, lambda: 0
    if plan.as_if_on_gpu:
        pace.is_on_gpu = lambda: True
    if plan.ranks > 1:
        store = f"file://{os.getcwd()}/{plan.name}.store"
        dist.init_process_group("gloo", store, rank=rank, world_size=plan.ranks)
    train()
    if plan.ranks > 1:
        dist.barrier()
    # The supervisor forgets a process when it ends, and may not yet have judged its last steps.
    os.write(1, f"{plan.name}\n".encode())
    while not is_over():
        time.sleep(0.05)


SQUARE = torch.ones(256, 256)
began = time.thread_time()
for _ in range(50):
    SQUARE @ SQUARE
products_a_second = 50 / (time.thread_time() - began)
server, clock, step = os.getpid(), 1.0, 0
for line in sys.stdin:
    plan = Plan(**json.loads(line))
    link._address = plan.channel
    for rank in range(plan.ranks):  # noqa: B007
        if not os.fork():
            try:
                be_rank()
            except Exception:
                if not is_over():
                    traceback.print_exc()
                os.write(1, f"{plan.name} failed\n".encode())
            os._exit(0)
