"""Checks after each step that the weights are numbers, for `--stop-on model.nan`.

A NaN loss reaches nearly every weight at once. So a step looks at a part of a few weights, and the
next step at other parts, until all have been seen. On a GPU the answer is copied to pinned memory
in the background and read some steps later, so nothing waits for it.
"""

from __future__ import annotations

import sys

from _rerail import compiler, lifecycle, link, peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TENSORS_A_STEP = 8
VALUES_A_TENSOR = {"cpu": 1 << 14, "cuda": 1 << 21}
# The host may run this many checks ahead of the GPU before a step goes unchecked.
SLOTS = 64
# No norm is negative.
UNANSWERED = -1.0


class Checker:
    def __init__(self) -> None:
        self.steps = 0
        self.turns: dict[int, int] = {}
        self.is_done = False
        self.answers: Any = None
        self.asked = 0
        self.waiting: list[tuple[Any, int]] = []

    def after_step(self, optimizer: object) -> None:
        self.steps += 1
        if self.is_done:
            return
        torch = sys.modules["torch"]
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch(), torch.no_grad():
            self.read_answers()
            for device, parts in self.choose(optimizer).items():
                self.check(device, parts)

    def choose(self, optimizer: object) -> dict[Any, list[Any]]:
        """Parts of weights that are spread over the model, by their device."""
        groups = peek.attributes(optimizer).get("param_groups", ())
        weights = [weight for group in groups for weight in group["params"]]
        # A job may make a new optimizer for each step.
        if len(self.turns) > 1024:
            self.turns.clear()
        turn = self.turns[id(optimizer)] = self.turns.get(id(optimizer), -1) + 1
        stride = max(-(-len(weights) // TENSORS_A_STEP), 1)
        chosen: dict[Any, list[Any]] = {}
        for weight in weights[turn % stride :: stride]:
            part = part_of(weight, turn // stride)
            if part is not None:
                chosen.setdefault(part.device, []).append(part)
        return chosen

    def check(self, device: Any, parts: list[Any]) -> None:
        torch = sys.modules["torch"]
        on_gpu = device.type == "cuda"
        if on_gpu and (len(self.waiting) == SLOTS or torch.cuda.is_current_stream_capturing()):
            return
        # An overflow, or a weight that is infinite by design, gives infinity and not NaN.
        total = torch.stack(torch._foreach_norm(parts)).sum(dtype=torch.float32)
        if not on_gpu:
            self.judge(total.item(), self.steps)
            return
        if self.answers is None:
            self.answers = torch.empty(SLOTS, dtype=torch.float32, device="cpu", pin_memory=True)
            link.report("weights-on-gpu")
        slot = self.answers[self.asked % SLOTS].fill_(UNANSWERED)
        slot.copy_(total, non_blocking=True)
        self.asked += 1
        self.waiting.append((slot, self.steps))

    def read_answers(self) -> None:
        while self.waiting and (answer := self.waiting[0][0].item()) != UNANSWERED:
            self.judge(answer, self.waiting.pop(0)[1])

    def judge(self, total: float, step: int) -> None:
        if total != total and not self.is_done:
            self.is_done = link.report("weights-nan", facts={"step": step, "own_step": step})

    def leave_to_parent(self) -> None:
        """A forked child has no pinned memory, and must not free its parent's."""
        self.steps, self.waiting = 0, []
        self.is_done = self.answers is not None


def part_of(weight: Any, turn: int) -> Any:
    """Some rows of this rank's share of a weight that is being trained, or None."""
    torch = sys.modules["torch"]
    # One that takes no part in training may never have been set.
    if weight.grad is None:
        return None
    if peek.class_name(weight) == "DTensor":
        weight = weight._local_tensor
    most = VALUES_A_TENSOR.get(weight.device.type)
    kinds = (torch.float32, torch.bfloat16, torch.float16, torch.float64)
    is_plain = type(weight).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
    if not (most and is_plain and weight.dtype in kinds and weight.layout is torch.strided):
        return None
    # FSDP frees the storage of a weight that it has sharded again.
    if not weight.numel() or not weight.untyped_storage().nbytes():
        return None
    if weight.numel() <= most:
        return weight
    rows = max(most * len(weight) // weight.numel(), 1)
    start = turn % -(-len(weight) // rows) * rows
    return weight[start : start + rows]


def listen() -> None:
    checker = Checker()
    on_step = compiler.optimizer_hook(lifecycle.guarded(checker.after_step))
    sys.modules["torch.optim.optimizer"].register_optimizer_step_post_hook(on_step)
    lifecycle.on("child", checker.leave_to_parent)
    lifecycle.on("exiting", checker.read_answers)


def start() -> None:
    lifecycle.when_imported("torch.optim.optimizer", "register_optimizer_step_post_hook", listen)
