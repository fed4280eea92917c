"""Hears of a plain PyTorch loop's updates through its optimizers, unseen by torch.compile."""

from __future__ import annotations

import sys

from _rerail import compiler
from _rerail.probes.rescue import wrapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def hidden_hook(listener: Callable[[object], object]) -> Callable[..., None]:
    torch = sys.modules["torch"]
    release = tuple(map(int, sys.modules["torch.version"].__version__.split(".")[:2]))
    listen = compiler.unseen(wrapping.guarded(listener))

    def hook(optimizer: object, args: object, kwargs: object) -> None:
        # Dynamo folds this test to a constant, so a compiled step gains no graph break.
        if not (torch.compiler if release >= (2, 3) else torch._utils).is_compiling():
            listen(optimizer)

    def as_traced(optimizer: object, args: object, kwargs: object) -> None:
        pass

    hook._torchdynamo_inline = as_traced  # type: ignore[attr-defined]
    compiler.skip(hook)
    return hook


def before_step(optimizer: object) -> None:
    from _rerail.probes.rescue import plain_loop

    plain_loop.before_step(optimizer)


def after_step(optimizer: object) -> None:
    sys.modules[f"{__package__}.plain_loop"].after_step(optimizer)


def watch(module: Any) -> None:
    module.register_optimizer_step_pre_hook(hidden_hook(before_step))
    module.register_optimizer_step_post_hook(hidden_hook(after_step))
