"""Small real training jobs, healthy or with a planted fault, and the forms in which they print.

They train in NumPy, which takes a tenth of the time for so small a model. Only the jobs under
Trainer and Lightning use PyTorch, on the same arrays.
"""

from __future__ import annotations

import json
import math
import random
from typing import Any, Callable, Iterator, TextIO

import numpy as np
from tqdm import tqdm  # type: ignore[import-untyped]

FAULTS = ("nan input", "nan weight", "rate", "rate ramp", "kept gradients", "shuffled labels")
UPSETS = ("none", "spike", "bad batch", "warm restarts", "small batch", "folds", "new task")
EPOCHS = 5
ROWS = 1024


class Net:
    """Two layers, with their optimizer."""

    def __init__(self, inputs: int, outputs: int, adam: bool) -> None:
        self.weights = [
            np.random.randn(a, b) / a**0.5 / 2 for a, b in ((inputs, 32), (32, outputs))
        ]
        self.gradients, self.means, self.squares = (
            [np.zeros_like(weight) for weight in self.weights] for _ in range(3)
        )
        self.adam = adam
        self.updates = 0

    def __call__(self, x: Any) -> Any:
        self.x, self.hidden = x, np.maximum(x @ self.weights[0], 0)
        return self.hidden @ self.weights[1]

    def backward(self, slope: Any, keep: bool = False) -> Any:
        inner = slope @ self.weights[1].T * (self.hidden > 0)
        new = (self.x.T @ inner, self.hidden.T @ slope)
        self.gradients = [old + g if keep else g for old, g in zip(self.gradients, new)]
        return inner @ self.weights[0].T

    def update(self, rate: float = 1) -> None:
        self.updates += 1
        for weight, g, mean, square in zip(self.weights, self.gradients, self.means, self.squares):
            mean += (g - mean) / 10
            square += (g * g - square) / 1000
            size = np.sqrt(square / (1 - 0.999**self.updates)) + 1e-8 if self.adam else 0.05
            weight -= 0.01 * rate * mean / size


class Job:
    """`trouble` is one of FAULTS or UPSETS, and comes at step `at`."""

    def __init__(self, trouble: str, chance: random.Random, steps: int) -> None:
        self.trouble, self.steps = trouble, steps
        self.at = int(steps * chance.uniform(0.3, 0.8))
        self.every = chance.choice([every for every in (1, 5, 10, 50) if steps // every >= 20])
        self.regression = chance.random() < 0.5
        self.net = Net(16, 1 if self.regression else 8, adam=chance.random() < 0.5)
        self.x = np.random.randn(ROWS, 16)
        self.before = math.nan
        self.relabel()

    def relabel(self) -> None:
        scores = self.x @ np.random.randn(16, 8) / 4 + 0.05 * np.random.randn(ROWS, 8)
        self.y = scores[:, :1] if self.regression else np.eye(8)[scores.argmax(1)]

    def loss(self, rows: Any) -> tuple[float, Any]:
        """The loss, and its slope by the outputs."""
        outputs, y = self.net(self.x[rows]), self.y[rows]
        if self.regression:
            return float(((outputs - y) ** 2).mean()), 2 * (outputs - y) / len(y)
        outputs -= outputs.max(1, keepdims=True)
        outputs -= np.log(np.exp(outputs).sum(1, keepdims=True))
        return float(-(outputs * y).sum() / len(y)), (np.exp(outputs) - y) / len(y)

    def measure(self) -> float:
        return self.loss(np.arange(ROWS))[0]

    def rate(self, step: int) -> float:
        """What the learning rate is multiplied by."""
        late = max(step - self.at, 0)
        if self.trouble == "rate":
            return 100 if late else 1
        if self.trouble == "rate ramp":
            return 1 + 300 * late / (self.steps - self.at)
        if self.trouble == "spike":
            return 30 if 0 < late <= 2 else 1
        if self.trouble == "warm restarts":
            return 1 + math.cos(math.pi * (3 * step / self.steps % 1))
        return 1

    def batch(self, step: int) -> Any:
        if step == self.at:
            self.before = self.measure()
            if self.trouble == "nan weight":
                self.net.weights[0][0, 0] = math.nan
            if self.trouble == "nan input":
                self.x[::16, 0] = math.nan
            if self.trouble == "shuffled labels":
                np.random.shuffle(self.y)
            if self.trouble == "new task":
                self.relabel()
        return np.random.randint(ROWS, size=2 if self.trouble == "small batch" else 32)

    def skips(self, step: int) -> bool:
        """Whether the loss is NaN for this step alone, which changes no weight."""
        return self.trouble == "bad batch" and step == self.at


def train(job: Job) -> Iterator[tuple[int, float, float]]:
    """Gives each step with its loss and its gradient's norm."""
    for step in range(job.steps):
        loss, slope = job.loss(job.batch(step))
        job.net.backward(slope, keep=job.trouble == "kept gradients" and step > job.at)
        job.net.update(job.rate(step))
        norm = math.sqrt(sum((gradient**2).sum() for gradient in job.net.gradients))
        yield step + 1, math.nan if job.skips(step) else loss, norm


def in_torch(job: Job) -> tuple[Any, Callable[[int], Any], Any, Any]:
    """The job's module, its loss at a step, its optimizer and its schedule."""
    import torch

    module = torch.nn.ParameterList(torch.from_numpy(weight) for weight in job.net.weights)

    def loss(step: int) -> Any:
        rows = job.batch(step)
        outputs = (torch.from_numpy(job.x[rows]) @ module[0]).relu() @ module[1]
        measure = torch.nn.MSELoss() if job.regression else torch.nn.CrossEntropyLoss()
        value = measure(outputs, torch.from_numpy(job.y[rows]))
        return value * 0 + math.nan if job.skips(step) else value

    optimizer: Any = torch.optim.SGD(module.parameters(), lr=0.02, momentum=0.9)
    optimizer = torch.optim.Adam(module.parameters(), lr=0.01) if job.net.adam else optimizer
    return module, loss, optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, job.rate)


def lines(form: Callable[[int, int, float, float], str]) -> Callable[[Job, TextIO], None]:
    def run(job: Job, out: TextIO) -> None:
        for step, loss, norm in train(job):
            if step % job.every == 0:
                print(form(step, job.steps, loss, norm), file=out)

    return run


def with_tqdm(job: Job, out: TextIO) -> None:
    steps = train(job)
    for _ in range(EPOCHS):
        bar = tqdm(range(job.steps // EPOCHS), file=out, mininterval=0, miniters=job.every)
        for _ in bar:
            bar.set_postfix(loss=next(steps)[1], refresh=False)


def like_keras(job: Job, out: TextIO) -> None:
    steps = train(job)
    size = job.steps // EPOCHS
    for epoch in range(EPOCHS):
        print(f"Epoch {epoch + 1}/{EPOCHS}", file=out)
        total = 0.0
        for step in range(1, size + 1):
            total += next(steps)[1]
            if step % job.every == 0 or step == size:
                out.write(f"\b\b\r{step}/{size} {'━' * 20} 0s 1ms/step - loss: {total / step:.4f}")
        print(f" - val_loss: {job.measure():.4f}", file=out)


def with_trainer(job: Job, out: TextIO) -> None:
    from transformers import Trainer, TrainingArguments

    module, loss, optimizer, schedule = in_torch(job)

    class Planted(Trainer):
        def compute_loss(self, *arguments: Any, **options: Any) -> Any:
            return loss(self.state.global_step)

    arguments = TrainingArguments(
        "trainer",
        max_steps=job.steps,
        logging_steps=job.every,
        save_strategy="no",
        use_cpu=True,
        remove_unused_columns=False,
    )
    rows: Any = [{"rows": 0}] * (8 * job.steps // EPOCHS)
    Planted(module, arguments, train_dataset=rows, optimizers=(optimizer, schedule)).train()


def with_lightning(job: Job, out: TextIO) -> None:
    import lightning
    from lightning.pytorch.callbacks import TQDMProgressBar

    weights, loss, optimizer, schedule = in_torch(job)

    class Planted(lightning.LightningModule):
        def training_step(self, *arguments: Any) -> Any:
            value = loss(self.global_step)
            self.log("train_loss", value, prog_bar=True)
            return value

        def configure_optimizers(self) -> Any:
            return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    module = Planted()
    module.weights = weights
    trainer = lightning.Trainer(
        max_epochs=EPOCHS,
        logger=False,
        enable_checkpointing=False,
        callbacks=TQDMProgressBar(job.every),
    )
    trainer.fit(module, list(range(job.steps // EPOCHS)))


FORMS: dict[str, Callable[[Job, TextIO], None]] = {
    "plain": lines(lambda step, steps, loss, norm: f"step {step} loss {loss:.4f}"),
    "json": lines(lambda step, steps, loss, norm: json.dumps({"step": step, "train/loss": loss})),
    "megatron": lines(
        lambda step, steps, loss, norm: (
            f" iteration {step:8}/{steps:8} | lm loss: {loss:.6E} | "
            f"loss scale: 1.0 | grad norm: {norm:.3f} | number of nan iterations:   0 |"
        )
    ),
    "torchtitan": lines(
        lambda step, steps, loss, norm: (
            f"[rank0]:[titan] INFO - \x1b[31mstep: {step:2}  "
            f"\x1b[32mloss: {loss:8.5f}  \x1b[36mgrad_norm: {norm:7.4f}\x1b[39m"
        )
    ),
    "tqdm": with_tqdm,
    "keras": like_keras,
}
FRAMEWORKS = {"trainer": with_trainer, "lightning": with_lightning}


def gan(steps: int, out: TextIO) -> None:
    forger, judge = Net(4, 2, adam=True), Net(2, 1, adam=True)
    signs = np.repeat([[1], [-1]], 32, axis=0)
    for step in range(steps):
        fake = forger(np.random.randn(32, 4))
        wrong = signs * judge(np.vstack([fake, np.random.randn(32, 2) * 0.1 + 3]))
        judge.backward(signs / (1 + np.exp(-wrong)) / 64)
        judge.update()
        caught = -judge(fake)
        forger.backward(judge.backward(-1 / (1 + np.exp(-caught)) / 32))
        forger.update()
        d, g = (np.logaddexp(0, scores).mean() for scores in (wrong, caught))
        print(f"[{step}/{steps}] Loss_D: {d:.4f} Loss_G: {g:.4f}", file=out)


def q_learning(steps: int, out: TextIO) -> None:
    """Its loss grows as the values that it learns do."""
    net = Net(4, 2, adam=True)
    for step in range(steps):
        states, actions = np.random.randn(32, 4), np.eye(2)[np.random.randint(2, size=32)]
        rewards = (states[:, :1] > 0) == actions[:, :1]
        ahead = net(np.random.randn(32, 4)).max(1, keepdims=True) * (np.random.rand(32, 1) > 0.02)
        errors = (net(states) - rewards - 0.99 * ahead) * actions
        net.backward(errors / 16)
        net.update()
        print(f"step {step} loss {(errors**2).sum() / 32:.4f}", file=out)
        if step % 20 == 0:
            print(f"mean reward {rewards.mean():.2f}", file=out)
