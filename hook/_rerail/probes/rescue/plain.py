"""Hears of a plain PyTorch loop's updates through its optimizers, unseen by torch.compile."""

from __future__ import annotations

import sys

from _rerail import compiler
from _rerail.probes.rescue import wrapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def before_step(optimizer: object) -> None:
    from _rerail.probes.rescue import plain_loop

    plain_loop.before_step(optimizer)


def after_step(optimizer: object) -> None:
    sys.modules[f"{__package__}.plain_loop"].after_step(optimizer)


def watch(module: Any) -> None:
    module.register_optimizer_step_pre_hook(compiler.optimizer_hook(wrapping.guarded(before_step)))
    module.register_optimizer_step_post_hook(compiler.optimizer_hook(wrapping.guarded(after_step)))
