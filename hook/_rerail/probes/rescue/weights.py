"""Whether a model's state is still that of the last completed step, and whether it is sound.

Nothing here keeps a model alive, and nothing that runs at each step waits for a GPU.
"""

from __future__ import annotations

import contextlib
import sys
import time
from typing import Any, Iterable, Iterator, Sequence

from _rerail import peek
from _rerail.probes.rescue.buffers import Buffers, is_plain, versions

SAMPLED_WEIGHTS = 4
SAMPLED_VALUES = 16
SHARDED = ("DTensor", "FlatParameter", "ShardedTensor")


class Refusal(Exception):
    """Its text says why nothing can be saved."""


@contextlib.contextmanager
def unseen() -> Iterator[Any]:
    """Neither autograd nor the job's own modes and subclasses see what is done in here."""
    torch = sys.modules["torch"]
    with torch.no_grad(), torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        yield torch


def trained_by(optimizers: Iterable[Any]) -> list[Any]:
    return [each for one in optimizers for group in one.param_groups for each in group["params"]]


def is_sharded(optimizers: Sequence[Any]) -> bool:
    """Whether this rank holds only a part of the weights, or of the optimizer's state."""
    inner = [peek.attributes(each).get("optimizer") for each in optimizers]
    return any(
        peek.class_name(each) == "ZeroRedundancyOptimizer" for each in (*optimizers, *inner)
    ) or any(
        peek.class_name(weight) in SHARDED or {"_fsdp_flattened", "ds_id"} & set(vars(weight))
        for weight in trained_by(optimizers)
    )


def is_copied_to_all(module: Any, world: int) -> bool:
    """Whether it is wrapped for data parallelism over every rank, so that one can save for all."""
    kind = sys.modules["torch"].nn.parallel.DistributedDataParallel
    return any(
        isinstance(each, kind)
        and each.process_group.size() == world
        and not any(each.parameters_to_ignore)
        for each in module.modules()
    )


def tensors_in(value: object) -> Iterator[Any]:
    if peek.is_tensor(value):
        yield value
    for _, each in peek.items(value, sys.maxsize):
        yield from tensors_in(each)


def bytes_of(tensors: Iterable[Any]) -> int:
    """Tied weights count once."""
    plain = {(each.device, each.data_ptr()): each for each in tensors if is_plain(each)}
    return sum(each.numel() * each.element_size() for each in plain.values())


def _ends(tensor: Any) -> tuple[float, ...]:
    """Its least and greatest value. They are found on the host, since the card may be full."""
    if not is_plain(tensor) or not tensor.numel():
        return ()
    if tensor.is_complex():
        tensor = sys.modules["torch"].view_as_real(tensor.detach().cpu())
    if not tensor.is_floating_point() or tensor.element_size() == 1:
        return ()
    copy = tensor.detach().cpu()
    return copy.min().item(), copy.max().item()


def _sample(trained: Sequence[Any]) -> list[Any]:
    """Views of a few values, since a change through `.data` raises no version."""
    last = len(trained) - 1
    places = {last * index // (SAMPLED_WEIGHTS - 1) for index in range(SAMPLED_WEIGHTS)}
    chosen = [trained[place] for place in sorted(places) if trained]
    return [
        each.as_strided((min(each.numel(), SAMPLED_VALUES),), (1,))
        for each in chosen
        if is_plain(each)
    ]


class Weights:
    def __init__(self) -> None:
        self.buffers = Buffers()
        self.versions = 0
        self.sample: list[Any] = []
        self.events: dict[int, Any] = {}
        # A bit for each of the last looks, set if the job had changed a weight since its step.
        self.edits = 0

    def watch(self, models: Iterable[Any]) -> None:
        self.buffers = Buffers(models)

    def look_for_edits(self, optimizers: Sequence[Any]) -> None:
        with unseen():
            edited = bool(self.sample) and versions(trained_by(optimizers)) != self.versions
        self.edits = (self.edits << 1 | edited) & 0xFF

    def note(self, optimizers: Sequence[Any], is_new_step: bool) -> None:
        with unseen() as torch:
            trained = trained_by(optimizers)
            self.versions = versions(trained)
            if is_new_step:
                self.sample = [each.clone() for each in _sample(trained)]
            if self.buffers.note(is_new_step):
                for device in {each.device.index for each in self.sample if each.is_cuda}:
                    event = self.events.get(device) or torch.cuda.Event()
                    event.record(torch.cuda.current_stream(device))
                    self.events[device] = event

    def let_go(self) -> None:
        """Training is over, so the buffers stay as they are and the job may want the memory."""
        self.buffers = Buffers()
        self.sample = [each.cpu() for each in self.sample]

    def wait_for_cards(self, deadline: float) -> None:
        """The job's stream may be stuck behind a collective, so this thread takes another."""
        cuda = sys.modules["torch"].cuda
        for device, event in self.events.items():
            cuda.set_stream(cuda.Stream(device))
            while not event.query():
                if time.monotonic() > deadline:
                    raise Refusal("the GPU never finished the last step that it was given")
                time.sleep(0.01)

    def check_unchanged(self, optimizers: Sequence[Any]) -> None:
        with unseen():
            trained = trained_by(optimizers)
            # A loop that clamps a weight after every step is as it should be.
            is_habit = bin(self.edits).count("1") >= 2
            now = _sample(trained)
            is_same = len(now) == len(self.sample) and all(
                old.cpu().equal(new.cpu()) for old, new in zip(self.sample, now)
            )
            if not is_same or (versions(trained) != self.versions and not is_habit):
                raise Refusal(
                    "the weights were changed after the last step, for example by loading averaged "
                    "weights or the best model for an evaluation"
                )
            if name := self.buffers.lost():
                raise Refusal(f"the large buffer {name} has changed since the last step")

    def check_finite(self, optimizers: Sequence[Any]) -> None:
        """Only a weight must be finite. A mask or a running maximum may hold infinity."""
        for weight in trained_by(optimizers):
            if any(end - end != 0 for end in _ends(weight)):
                raise Refusal("the weights hold NaN or infinity")
        buffers = self.buffers.values()
        states = [list(each.state.values()) for each in optimizers]
        for what, tensors in ("a buffer of the model", buffers), ("the optimizer's state", states):
            if any(end != end for each in tensors_in(tensors) for end in _ends(each)):
                raise Refusal(f"{what} holds NaN")
