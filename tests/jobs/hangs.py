"""Gloo ranks, of which rank 1 hangs at its third step in the way that the argument names."""

import os
import signal
import sys
import time

import torch
import torch._dynamo  # Now, or the ranks would wait for each other at their first optimizer.
import torch.distributed as dist

how = sys.argv[1]
dist.init_process_group("gloo")
rank = dist.get_rank()
with open(f"pid{rank}", "w") as file:
    file.write(str(os.getpid()))


class Samples(torch.utils.data.Dataset):
    def __len__(self):
        return 8

    def __getitem__(self, index):
        if how == "loader" and rank == 1 and index == 2:
            time.sleep(3600)
        return torch.ones(4)


def extra_collective():
    dist.barrier(side_group)


side_group = dist.new_group()
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for step, batch in enumerate(
    torch.utils.data.DataLoader(Samples(), num_workers=int(how == "loader"))
):
    if rank == 1 and step == 2 and how == "collective":
        extra_collective()
    if rank == 1 and step == 2 and how == "stopped":
        os.kill(os.getpid(), signal.SIGSTOP)
    model(batch).sum().backward()
    optimizer.step()
