"""A group of one rank over NCCL, under torchrun. It makes four calls, and then stands still."""

import time

import torch
import torch.distributed as distributed

torch.cuda.set_device(0)
distributed.init_process_group("nccl")
values = torch.ones(4).cuda()
for _ in range(3):
    distributed.all_reduce(values)
distributed.broadcast(values, 0)
torch.cuda.synchronize()
time.sleep(3600)
