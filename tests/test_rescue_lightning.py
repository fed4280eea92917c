"""Lightning's other ways to train, each rescued in mid-epoch and resumed to the same weights."""

from pathlib import Path

import pytest
from rescuing import attempts_of
from support import script

pytestmark = pytest.mark.slow

JOB = """
import os, torch, {package} as pl
numbers = torch.randn(24, 2, generator=torch.Generator().manual_seed(0))
class Stream(torch.utils.data.IterableDataset):
    def __iter__(self):
        return iter(numbers[torch.randperm(24)])
class Model(pl.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(2, 1))
        self.lr = 0.01
    def loss(self, batch):
        if os.environ["FAULTS"] and (self.current_epoch, self.trainer.fit_loop.batch_idx) == (1, 2):
            raise ValueError("planted")
        return self.net(sum(batch.values()) if isinstance(batch, dict) else batch).square().mean()
    def training_step(self, batch):
        return self.loss(batch)
    def configure_optimizers(self):
        optimizer = torch.optim.Adam(self.parameters(), self.lr)
        return [optimizer], [torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)]
class Manual(Model):
    automatic_optimization = False
    def training_step(self, batch):
        self.manual_backward(self.loss(batch))
        self.optimizers().step()
        self.optimizers().zero_grad()
    def on_train_epoch_end(self):
        self.lr_schedulers().step()
def load(data=numbers, **options):
    return torch.utils.data.DataLoader(data, 4, **options)
torch.manual_seed(0)
model, data = Model(), load(shuffle=True)
trainer = pl.Trainer(max_epochs=3, accelerator="cpu", logger=False, enable_checkpointing=False)
{change}
trainer.fit(model, data)
open("weights", "w").write(str([each.tolist() for each in model.parameters()]))
"""
CHANGES = {
    "manual": "model = Manual()",
    "stream": "data = load(Stream())",
    "two loaders": "data = {'a': load(shuffle=True), 'b': load(numbers[:8].repeat(3, 1))}",
    "tuned": "pl.tuner.Tuner(trainer).lr_find(model, data, num_training=5, update_attr=False)",
    "other package": "",
}


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    with attempts_of("lightning", tmp_path_factory.mktemp("attempts")) as running:
        yield running


@pytest.mark.parametrize("kind", CHANGES)
def test_it_goes_on_exactly(attempts, kind):
    package = "pytorch_lightning" if kind == "other package" else "lightning.pytorch"
    words = [script(JOB.format(package=package, change=CHANGES[kind]))]
    whole = attempts.run(words=words)
    assert (whole.status, whole.report("rescue")) == (0, None), whole.errors
    expected = Path("weights").read_text()
    saved = attempts.run("planted", words=words).report("rescue")
    assert saved.get("step") == 8, saved
    resumed = attempts.run(resume=saved["path"], words=words)
    assert (resumed.status, resumed.report("resumed").get("step")) == (0, 8), resumed.errors
    assert Path("weights").read_text() == expected
