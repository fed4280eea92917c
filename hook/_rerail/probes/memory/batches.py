"""Remembers the shapes of the batches that loaders give, to tell when one is unusual."""

from __future__ import annotations

import sys
from collections import deque

from _rerail import lifecycle, loaders, peek
from _rerail.probes.memory import tensors
from _rerail.probes.memory.tensors import torch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEPT = 128

_count = 0
# The latest shapes, each with its loader's batch size.
_recent: deque[tuple[tuple[int, ...], object]] = deque(maxlen=KEPT)
# Each batch that was larger than all before it: its elements, its shape, and how many came before.
_records: deque[tuple[int, tuple[int, ...], int]] = deque(maxlen=KEPT)


def first_table(batch: object, depth: int = 2) -> object:
    """The first tensor with more than one dimension, which passes over labels and ids."""
    if type(batch) is torch.Tensor:
        return batch if tensors.get(batch, "ndim") > 1 else None
    for _, item in peek.items(batch, 4) if depth and type(batch) is not str else ():
        found = first_table(item, depth - 1)
        if found is not None:
            return found
    return None


def on_batch(iterator: object, batch: object) -> None:
    global _count
    with torch._C.DisableTorchFunction():
        table = first_table(batch)
        if table is None:
            return
        shape, elements = tensors.shape(table), tensors.get(table, "numel")
    sampler = peek.attributes(iterator).get("_index_sampler")
    size = peek.attributes(sampler).get("batch_size")
    _recent.append((shape, size if type(size) is int else None))
    if not _records or elements > _records[-1][0]:
        _records.append((elements, shape, _count))
    _count += 1


def watch() -> None:
    if "torch.utils.data.dataloader" in sys.modules and "_rerail_native" in sys.modules:
        lifecycle.on("batch", on_batch)
        loaders.follow()


def describe(shapes: list[tuple[int, ...]]) -> dict[str, Any]:
    """The first of these shapes that a loader gave. A loader's last batch may still be waiting."""
    sizes = dict(_recent)
    shape = next((each for each in shapes if each in sizes), None)
    if shape is None:
        return {}
    found = {
        "batch_shape": shape,
        "batch_size": sizes[shape] if sizes[shape] in shape[:2] else None,
    }
    records = list(_records)
    for (_, before, _), (_, record, earlier) in zip(records, records[1:]):
        if record == shape:
            found.update(largest_shape=before, batches_before=earlier)
    return found
