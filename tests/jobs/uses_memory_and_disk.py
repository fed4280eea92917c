"""Trains a small model for some seconds, and uses memory or the disk in the way that is named."""

import os
import random
import sys
import time

import torch

habit, seconds, out = sys.argv[1], float(sys.argv[2]), sys.argv[3]
MIB = 1 << 20
kept = []


class Data(torch.utils.data.Dataset):
    def __init__(self):
        self.names = [str(n) * 20 for n in range(600_000 if habit == "copy_on_write" else 0)]

    def __len__(self):
        return 10**6 if habit == "worker_leak" else 150

    def __getitem__(self, index):
        sum(map(len, self.names[index * 4000 : (index + 1) * 4000]))
        if habit == "worker_leak":
            kept.append(b"x" * (MIB * 3 // 2))
        return torch.randn(16)


def save(number, keeps=None):
    os.makedirs(f"{out}/checkpoint-{number}")
    torch.save({"weight": torch.ones(MIB)}, f"{out}/checkpoint-{number}/model.pt")
    if keeps and number >= keeps:
        os.remove(f"{out}/checkpoint-{number - keeps}/model.pt")
        os.rmdir(f"{out}/checkpoint-{number - keeps}")


def batches():
    workers = int(habit in ("copy_on_write", "worker_leak"))
    while True:
        yield from torch.utils.data.DataLoader(Data(), num_workers=workers)


model = torch.nn.Linear(16, 4)
optimizer = torch.optim.Adam(model.parameters())
cache = {}
random.seed(0)
for step, batch in zip(range(int(seconds * 20)), batches()):
    loss = model(batch).square().mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    time.sleep(0.05)
    if habit == "leak" or (habit == "warm_up" and step < 60):
        kept.append(torch.ones(MIB // 4))
    elif habit == "leak_of_graphs":
        kept.append((model(batch).sum() * torch.ones(MIB // 4)).sum())
    elif habit == "random_cache":
        cache[random.randrange(150)] = torch.ones(MIB // 4)
    elif habit == "outputs_of_an_epoch":
        kept = [*kept, torch.ones(MIB // 4)] if step % 80 else []
    elif habit == "ever_larger_batches":
        kept = [max([*kept, torch.ones(int(random.random() * 20 * MIB))], key=len)]
    elif habit == "keeps_every_checkpoint" and step % 30 == 0 and step < 30 * 9:
        save(step // 30)
    elif habit == "rotates_checkpoints" and step % 30 == 0:
        save(step // 30, keeps=3)
    elif habit == "overwrites_a_checkpoint" and step % 30 == 0:
        torch.save(torch.ones(6 * MIB), f"{out}/last.pt")
    elif habit == "dumps_each_step":
        with open(f"{out}/activations.bin", "ab") as dump:
            dump.write(b"x" * (MIB * 7 // 80))
