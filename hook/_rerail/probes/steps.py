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
    on_step = compiler.optimizer_hook(lambda _: lifecycle.emit("step"))
    sys.modules["torch.optim.optimizer"].register_optimizer_step_post_hook(on_step)
    lifecycle.on("step", count)
    lifecycle.on("child", start_again)
    lifecycle.on("exit", report_last)
