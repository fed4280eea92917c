"""Counts the steps of PyTorch's optimizers, unseen by torch.compile."""

from __future__ import annotations

import sys
from _thread import get_ident, get_native_id
from time import monotonic

from _rerail import compiler, lifecycle, link

# Steps that are faster than this are reported together.
REPORT_SECONDS = 0.002

_count = 0
_next_report = 0.0


def count() -> None:
    global _count, _next_report
    _count += 1
    if _count == 1:
        lifecycle.emit("first-step")
    now = monotonic()
    if now >= _next_report:
        _next_report = now + REPORT_SECONDS
        link.send("steps", count=_count, thread=get_ident(), task=get_native_id())


def report_last() -> None:
    if _count:
        link.send("steps", count=_count)


def start_again() -> None:
    global _count, _next_report
    _count, _next_report = 0, 0.0


def start() -> None:
    torch = sys.modules["torch"]
    release = sys.modules["torch.version"].__version__.split(".")
    is_public = (int(release[0]), int(release[1])) >= (2, 3)
    emit = compiler.unseen(lifecycle.emit)

    def on_step(optimizer: object, args: object, kwargs: object) -> None:
        # Dynamo folds this test to a constant, so a compiled step gains no graph break.
        if not (torch.compiler if is_public else torch._utils).is_compiling():
            emit("step")

    def as_traced(optimizer: object, args: object, kwargs: object) -> None:
        pass

    # Better still, where Dynamo honours it: it traces this in place of the hook.
    on_step._torchdynamo_inline = as_traced  # type: ignore[attr-defined]
    compiler.skip(on_step)
    sys.modules["torch.optim.optimizer"].register_optimizer_step_post_hook(on_step)
    lifecycle.on("step", count)
    lifecycle.on("child", start_again)
    lifecycle.on("exit", report_last)
