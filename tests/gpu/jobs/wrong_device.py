"""Each argument names a tensor that is left on the CPU."""

import sys

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(8, 8)
        self.extra = [nn.Linear(8, 8)] if "layer" in sys.argv else []
        self.mask = torch.ones(8)

    def forward(self, x):
        for layer in (self.first, *self.extra):
            x = layer(x)
        return x * self.mask


if "lightning" in sys.argv:
    import lightning

    class Task(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.net = Net()

        def training_step(self, batch):
            return self.net.first(batch.cpu()).sum()

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), lr=0.1)

    trainer = lightning.Trainer(devices=1, logger=False, enable_checkpointing=False, max_epochs=1)
    trainer.fit(Task(), torch.utils.data.DataLoader(torch.ones(8, 8), 4))
else:
    Net().cuda()(torch.ones(4, 8, device="cuda"))
