"""Keeps the hook's functions from torch.compile."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _rerail.lifecycle import Listener


def _skip(function: Listener) -> None:
    """Where the code around it runs eagerly, Dynamo would take it for a frame to compile."""
    frames = sys.modules["torch"]._C._dynamo.eval_frame
    if hasattr(frames, "skip_code"):
        frames.skip_code(function.__code__)
    else:
        action = frames._FrameAction.SKIP
        frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(action, action))


def unseen(listener: Listener) -> Listener:
    """The same listener, of which nothing is compiled, even where a compiled function calls it."""
    set_compiler = sys.modules["torch"]._C._dynamo.eval_frame.set_eval_frame

    def call(*arguments: object, **_: object) -> None:
        before = set_compiler(None)
        try:
            listener(*arguments)
        finally:
            set_compiler(before)

    _skip(call)
    # It is called outside the lifecycle's care, so it is tried here, where it may fail.
    set_compiler(set_compiler(None))
    return call


def optimizer_hook(listener: Listener) -> Listener:
    """A hook for before or after an optimizer's step. The listener gets the optimizer."""
    torch = sys.modules["torch"]
    release = sys.modules["torch.version"].__version__.split(".")
    is_public = (int(release[0]), int(release[1])) >= (2, 3)
    listen = unseen(listener)

    def hook(optimizer: object, args: object, kwargs: object) -> None:
        # Dynamo folds this test to a constant, so a compiled step gains no graph break.
        if not (torch.compiler if is_public else torch._utils).is_compiling():
            listen(optimizer)

    def as_traced(optimizer: object, args: object, kwargs: object) -> None:
        pass

    # Better still, where Dynamo honours it: it traces this in place of the hook.
    hook._torchdynamo_inline = as_traced  # type: ignore[attr-defined]
    _skip(hook)
    return hook
