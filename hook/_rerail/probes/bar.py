"""Passes on the loss from Lightning's RichProgressBar, where that prints nothing until it ends.

It reads only the floats that the bar has already been given. Asking Lightning for them could wait
for the GPU, or for other ranks.
"""

from __future__ import annotations

import sys
from time import monotonic

from _rerail import calls, lifecycle, link, peek

MODULES = (
    "lightning.pytorch.callbacks.progress.rich_progress",
    "pytorch_lightning.callbacks.progress.rich_progress",
)
# The two counts that Trainer.global_step chooses between. The one that is not in use stays 0.
STEP_COUNTS = (
    "epoch_loop.automatic_optimization.optim_progress.optimizer.step.total.completed",
    "epoch_loop.manual_optimization.optim_step_progress.total.completed",
)
# So many lines may go at once, and after them so many in a second.
BURST = 128
RATE = 10
# A loss that has just become NaN may go beyond that by so many lines.
RESERVE = 32
METRICS_MAX = 32
NAME_MAX = 60

_allowance = float(BURST)
_refilled = 0.0
_sent_nans = 0
# The latest line, if it was not sent, and how many of its losses are not finite.
_held: tuple[str, int] | None = None


def follow(value: object, path: str) -> object:
    for name in path.split("."):
        value = peek.attributes(value).get(name)
    return value


def count(loop: object, path: str) -> int:
    value = follow(loop, path)
    return value if type(value) is int else 0


def send_held(*_: object) -> None:
    global _allowance, _held, _sent_nans
    if _held and link.send("loss", text=_held[0]):
        _allowance -= 1
        _sent_nans, _held = _held[1], None


def offer(text: str, nans: int) -> None:
    global _allowance, _held, _refilled
    now = monotonic()
    _allowance, _refilled = min(_allowance + (now - _refilled) * RATE, BURST), now
    begins = nans > _sent_nans and _allowance > -RESERVE
    if begins:
        send_held()
    _held = text, nans
    # A recovery always goes, or NaNs that were far apart would seem to be in a row.
    if begins or nans < _sent_nans or _allowance >= 1:
        send_held()


def after_update(arguments: tuple[object, ...], result: object) -> None:
    bar = arguments[0]
    # Lightning enables the bar only on rank 0. An interactive one prints as it goes.
    if follow(bar, "_enabled") is not True or follow(bar, "_console.is_interactive") is not False:
        return
    metrics = [
        (name, value)
        for name, value in peek.items(follow(bar, "_metric_component._metrics"), METRICS_MAX)
        if type(name) is str and len(name) <= NAME_MAX and type(value) is float
    ]
    losses = [value for name, value in metrics if "loss" in name.lower()]
    loop = follow(bar, "_trainer.fit_loop")
    step = sum(count(loop, path) for path in STEP_COUNTS)
    if not losses or not step:
        return
    epoch = count(loop, "epoch_progress.current.completed")
    figures = ", ".join(f"{name}: {value:.6g}" for name, value in metrics)
    offer(f"epoch {epoch}, global_step {step}, {figures}", sum(loss - loss != 0 for loss in losses))


def watch(module: str) -> None:
    bar = sys.modules[module].RichProgressBar
    calls.after(bar, "_update_metrics", after_update)
    calls.before(bar, "_stop_progress", send_held)


def start() -> None:
    for module in MODULES:
        lifecycle.when_imported(module, "RichProgressBar", lambda module=module: watch(module))
