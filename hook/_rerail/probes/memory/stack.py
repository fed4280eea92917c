"""The frames that asked for the memory, and the phase of training that they show."""

from __future__ import annotations

import sys
from _thread import get_ident

from _rerail import peek
from _rerail.probes.memory.tensors import torch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

FRAMES_MAX = 400
IS_FUNCTION = 1
LOADERS = ("from_pretrained", "load_state_dict", "load_from_checkpoint", "load_checkpoint")
EVALUATORS = (
    *("evaluate", "evaluation_loop", "prediction_step", "validate", "validation", "generate"),
    *("validation_step", "test_step", "predict_step", "_evaluation_step", "eval_step"),
)
CLOSURES = ("closure", "training_step")
OPTIMIZER_FILES = ("/torch/optim/", "/amp/grad_scaler.py", "/torch/nn/utils/clip_grad.py")


def variables(frame: FrameType) -> dict[str, Any]:
    """Before Python 3.13, reading them changes the dict that locals() or a debugger may hold."""
    code = frame.f_code
    is_shared = "locals" in code.co_names or sys.gettrace() is not None
    if is_shared and code.co_flags & IS_FUNCTION and sys.version_info < (3, 13):
        return {}
    return peek.variables(frame)


def is_backward(frame: FrameType) -> bool:
    code = frame.f_code
    return code.co_name in ("backward", "grad") and code.co_filename.endswith(
        "/torch/autograd/__init__.py"
    )


class Stack:
    """Frames, outermost first. The flags are None where the error has already left them."""

    def __init__(
        self, frames: list[FrameType], grad: bool | None = None, in_engine: bool | None = None
    ) -> None:
        self.frames = frames[-FRAMES_MAX:]
        self.grad = grad
        self.in_backward = bool(in_engine) or any(map(is_backward, frames))
        self.names = [frame.f_code.co_name for frame in self.frames]
        self.variables = [variables(frame) for frame in self.frames]
        # Where the outermost module was called.
        self.call = self.find("_call_impl", "/nn/modules/module.py")
        self.model = None if self.call is None else self.variables[self.call].get("self")

    def find(self, name: str, file: str) -> int | None:
        for index, frame in enumerate(self.frames):
            if self.names[index] == name and frame.f_code.co_filename.endswith(file):
                return index
        return None

    def move(self) -> tuple[object, object] | None:
        """The model that is on its way to the GPU, and the type that it is to have, if any."""
        index = self.find("_apply", "/nn/modules/module.py")
        if not index:
            return None
        name, caller = self.names[index - 1], self.variables[index - 1]
        if name == "cuda" or (name == "to" and caller.get("device") is not None):
            return self.variables[index].get("self"), caller.get("dtype")
        return None

    def is_loading(self) -> bool:
        builds = (
            name == "__init__" and peek.is_module(own.get("self"))
            for name, own in zip(self.names, self.variables)
        )
        return self.call is None and (
            any(name in LOADERS for name in self.names)
            or self.find("_apply", "/nn/modules/module.py") is not None
            or self.find("load", "/torch/serialization.py") is not None
            or any(builds)
        )

    def is_in_optimizer(self) -> bool:
        """A closure runs the whole forward pass inside step(), so the innermost frames decide."""
        users: set[str] = set()
        for frame, own in zip(reversed(self.frames), reversed(self.variables)):
            name, file = frame.f_code.co_name, frame.f_code.co_filename
            if name == "_call_impl" or name in CLOSURES:
                return False
            if peek.is_a(own.get("self"), torch.optim.Optimizer) or any(
                part in file for part in OPTIMIZER_FILES
            ):
                return users <= {file}
            if peek.is_users(frame):
                users.add(file)
        return False

    def is_in_loss(self) -> bool:
        name = self.names[-1].lower() if self.names else ""
        return "loss" in name or "cross_entropy" in name

    def phase(self, model_is_trained: bool, has_optimizer: bool) -> str | None:
        if self.in_backward:
            return "backward"
        if self.is_loading():
            return "loading"
        if self.is_in_optimizer():
            return "optimizer"
        resting = peek.attributes(self.model).get("training") is False
        if any(name in EVALUATORS for name in self.names) and (resting or not self.grad):
            return "evaluation"
        # A teacher runs without gradients inside a training step, and a model that was never put
        # into training mode can still be trained.
        if resting and (not has_optimizer or (model_is_trained and self.grad is False)):
            return "evaluation"
        if self.call is not None or self.is_in_loss() or "training_step" in self.names:
            return "forward"
        return None


def outward(frame: FrameType | None) -> list[FrameType]:
    # One of ours would hold this list, and that cycle would keep the job's frames alive.
    frames = [each for each in peek.outward(frame) if "/_rerail/" not in each.f_code.co_filename]
    return frames[::-1]


def running() -> Stack:
    frames = outward(sys._getframe())
    in_engine = torch._C._current_graph_task_id() != -1
    if in_engine and not any(map(is_backward, frames)):
        # Autograd has a thread of its own for each GPU, and the job's thread waits for it.
        others = sys._current_frames()
        del others[get_ident()]
        waiting = (each for each in map(outward, others.values()) if any(map(is_backward, each)))
        frames = next(waiting, []) + frames
    return Stack(frames, torch.is_grad_enabled(), in_engine)
