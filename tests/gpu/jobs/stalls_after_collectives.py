"""One NCCL rank. It makes four calls, and then stands still until there is a file "go"."""

import time
from pathlib import Path

import torch
import torch.distributed as distributed

torch.cuda.set_device(0)
distributed.init_process_group("nccl", store=distributed.HashStore(), rank=0, world_size=1)
values = torch.ones(4).cuda()
for _ in range(3):
    distributed.all_reduce(values)
distributed.broadcast(values, 0)
torch.cuda.synchronize()
Path("waiting").write_text("yes")
while not Path("go").exists():
    time.sleep(0.5)
distributed.all_reduce(values)
distributed.destroy_process_group()
print("went on")
