"""Trains for three steps, and then takes all of the card's memory until it runs out."""

import torch

model = torch.nn.Sequential(torch.nn.Linear(1024, 1024), torch.nn.BatchNorm1d(1024)).cuda()
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(3):
    model(torch.randn(8, 1024).cuda()).square().mean().backward()
    optimizer.step()
    optimizer.zero_grad()
torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict()}, "expected.pt")

# This changes BatchNorm's statistics, which the rescue must have as they were.
model(torch.randn(8, 1024).cuda())
held, size = [], torch.cuda.mem_get_info()[0]
while size:
    try:
        held.append(torch.empty(size, dtype=torch.uint8, device="cuda"))
    except torch.cuda.OutOfMemoryError:
        size //= 2
held.append(torch.empty(1 << 30, device="cuda"))
