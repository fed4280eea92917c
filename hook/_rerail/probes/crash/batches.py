"""Remembers which samples the loaders' latest batches had, for an error that comes in the model.

This is the only part of the probe that runs in a healthy job. It keeps numbers, and never a batch.
"""

from __future__ import annotations

import sys
from collections import deque
from weakref import ref

from _rerail import calls, lifecycle, loaders, peek
from _rerail.probes.crash import indices, stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

LISTED_MAX = 64
GENERATOR = 0x20
# The attribute of a loader's iterator that holds its Pass.
OWN = "_rerail_pass"
# The iterators of these packages take a batch only when they are asked for one.
PASS_THROUGH = ("/tqdm/", "/rich/", "lightning/", "/torch/utils/data/dataloader.py")
# These may still have a batch to give once the loader has run out.
READ_AHEAD = ("/accelerate/", "lightning/")


class Pass:
    """One iterator over a loader."""

    def __init__(self, dataset: object) -> None:
        self.dataset = peek.class_name(indices.under_subsets(dataset)[0])
        # Its table of indices may be large, and a job may make a new one for each batch.
        self.subset = ref(dataset) if indices.is_torchs(dataset, "Subset") else None
        # The first indices and the size of each batch that is being fetched, by its number.
        self.waiting: dict[object, tuple[list[object], int]] = {}
        self.is_over = False


class Batch:
    def __init__(self, source: Pass, first: list[object], size: int, frame: FrameType) -> None:
        self.source, self.first, self.size = source, first, size
        # The iterators that it went through, and then the code that asked for it.
        self.through: list[CodeType] = []
        while frame.f_back and (
            frame.f_code.co_flags & GENERATOR or frame.f_code.co_name == "__next__"
        ):
            self.through.append(frame.f_code)
            frame = frame.f_back
        self.loop, self.offset = frame.f_code, frame.f_lasti


# Enough for the most batches that Trainer takes at once, to accumulate their gradients.
_latest: deque[Batch | None] = deque(maxlen=258)


def note_indices(arguments: tuple[object, ...], wanted: Any) -> None:
    own = peek.attributes(arguments[0])
    if OWN not in own:
        own[OWN] = Pass(own.get("_dataset"))
    listed = wanted if type(wanted) is list else [wanted]
    # Anything but a number might be large, and must not be kept alive.
    is_number = listed and (type(listed[0]) is int or indices.is_numpy(listed[0], "integer"))
    if is_number and own.get("_in_order", True):
        own[OWN].waiting[own.get("_send_idx")] = listed[:LISTED_MAX], len(listed)


def note_request(iterator: object) -> None:
    source = peek.attributes(iterator).get(OWN)
    if source:
        source.is_over = True


def note_batch(iterator: object, _: object) -> None:
    own = peek.attributes(iterator)
    source = own.get(OWN)
    number = own["_rcvd_idx"] - 1 if "_rcvd_idx" in own else None
    wanted = source.waiting.pop(number, None) if source else None
    if source:
        source.is_over = False
    _latest.append(
        Batch(source, wanted[0], wanted[1], peek.caller()) if source and wanted else None
    )


def taken_ahead(batch: Batch, entries: list[stack.Entry]) -> int | None:
    """How many batches the job has taken beyond the one that it works on; None where unknown."""
    reads_ahead = any(part in code.co_filename for code in batch.through for part in READ_AHEAD)
    # Then the job works on one that it has kept, as itertools.cycle() does.
    if batch.source.is_over and not reads_ahead:
        return None
    ahead = 0
    for code in batch.through:
        if code.co_filename.endswith("/accelerate/data_loader.py"):
            if "current_batch" not in code.co_varnames:
                return None
            ahead += not batch.source.is_over
        # A generator with a single variable of its own has nowhere to keep a second batch.
        elif not any(package in code.co_filename for package in PASS_THROUGH) and not (
            code.co_flags & GENERATOR and code.co_nlocals - code.co_argcount <= 1
        ):
            return None
    for entry in entries:
        group, at = entry.variables.get("batch_samples"), entry.variables.get("i")
        if batch.loop.co_name == "get_batch_samples" and type(group) is list and type(at) is int:
            return ahead + len(group) - 1 - at
        if entry.code is batch.loop and is_inside_loop(batch, entry):
            prefetched = peek.attributes(entry.variables.get("data_fetcher")).get("batches")
            return ahead + len(peek.items(prefetched, 256))
    return None


def is_inside_loop(batch: Batch, entry: stack.Entry) -> bool:
    loops = [each for each in stack.instructions(batch.loop) if each.opname == "FOR_ITER"]
    # The offset may be that of a prefix of the instruction.
    ends = [each.argval for each in loops if 0 <= each.offset - batch.offset <= 2]
    return batch.offset < entry.offset < ends[0] if ends else not batch.source.is_over


def in_use(entries: list[stack.Entry]) -> dict[str, Any] | None:
    recent = list(_latest)
    last = recent[-1] if recent else None
    ahead = taken_ahead(last, entries) if last else None
    if last is None or ahead is None or ahead >= len(recent):
        return None
    sources = [each and each.source for each in recent]
    # Two loaders that take turns both feed the step.
    takes_turns = (
        len(recent) > 1 and sources[-2] is not last.source and last.source in sources[-3:-2]
    )
    batch = recent[-1 - ahead]
    if (
        batch is None
        or takes_turns
        or any(each is not last.source for each in sources[-1 - ahead :])
    ):
        return None
    subset = batch.source.subset() if batch.source.subset else None
    if batch.source.subset and subset is None:
        return None
    listed = [indices.as_int(each) for each in batch.first]
    for table in indices.under_subsets(subset)[1]:
        listed = [indices.look_up(table, index) for index in listed]
    found = {"dataset": batch.source.dataset, "indices": listed, "size": batch.size}
    return None if None in listed else found


def forget() -> None:
    """torch.compile complains if code that it made outlives its own modules."""
    _latest.clear()


def start() -> None:
    lifecycle.on("exit", forget)
    lifecycle.on("batch-asked", note_request)
    lifecycle.on("batch", note_batch)
    iterators = sys.modules["torch.utils.data.dataloader"]._BaseDataLoaderIter
    calls.after(iterators, "_next_index", note_indices)
    loaders.follow()
