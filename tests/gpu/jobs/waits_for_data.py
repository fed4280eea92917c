"""A job whose loader takes 0.15 seconds a batch. It ends when its input is closed.

With `hidden` the GPU has 0.2 seconds of work a step, which it does while the next batch is made.
With `straggler` there are two ranks and no such loader, and only rank 1 has work for the GPU.
"""

import os
import select
import sys
import time

import torch
import torch._dynamo
import torch.distributed as dist

mode = sys.argv[1]
rank = int(mode == "straggler" and not os.fork())


class Slow(torch.utils.data.IterableDataset):
    def __iter__(self):
        while True:
            time.sleep(0 if mode == "straggler" else 0.15)
            yield torch.ones(64)


def cycles_a_second():
    torch.cuda._sleep(1)
    torch.cuda.synchronize()
    began = time.perf_counter()
    torch.cuda._sleep(10**8)
    torch.cuda.synchronize()
    return 10**8 / (time.perf_counter() - began)


class Net(torch.nn.Linear):
    def forward(self, batch):
        torch.cuda._sleep(cycles)
        return super().forward(batch)


cycles = int({"starved": 0, "hidden": 0.2, "straggler": 0.05 * rank}[mode] * cycles_a_second())
model = Net(64, 64).cuda()
if mode == "straggler":
    dist.init_process_group("gloo", f"file://{os.getcwd()}/store", rank=rank, world_size=2)
    model = torch.nn.parallel.DistributedDataParallel(model)
    model._set_ddp_runtime_logging_sample_rate(10)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-6)
for batch in torch.utils.data.DataLoader(Slow(), batch_size=None):
    model(batch.cuda()).sum().backward()
    optimizer.step()
    if select.select([sys.stdin], [], [], 0)[0]:
        break
