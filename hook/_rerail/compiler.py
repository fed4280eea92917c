"""Keeps the hook's functions from torch.compile."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _rerail.lifecycle import Listener


def skip(function: Listener) -> None:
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

    skip(call)
    # It is called outside the lifecycle's care, so it is tried here, where it may fail.
    set_compiler(set_compiler(None))
    return call
