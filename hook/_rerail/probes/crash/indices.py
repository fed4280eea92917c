"""Follows an index through PyTorch's Subset and ConcatDataset, without calling either."""

from __future__ import annotations

import sys
from bisect import bisect_right

from _rerail import peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_numpy(value: object, name: str) -> bool:
    kind = peek.attributes(sys.modules.get("numpy")).get(name)
    return isinstance(kind, type) and peek.is_a(value, kind)


def as_int(value: Any) -> int | None:
    if type(value) is int:
        return value
    if is_numpy(value, "integer") and type(value).__module__ == "numpy":
        return int(value)
    if type(value) is sys.modules["torch"].Tensor and peek.of_tensor(value, "is_cpu"):
        single = peek.of_tensor(value, "numel") == 1
        return as_int(peek.of_tensor(value, "item")) if single else None
    return None


def is_torchs(dataset: object, name: str) -> bool:
    """Not a subclass, which may index in its own way."""
    return type(dataset) is vars(sys.modules["torch.utils.data.dataset"])[name]


def look_up(table: Any, index: int | None) -> int | None:
    """An entry of a Subset's indices."""
    plain = type(table) in (list, tuple, range) or (
        is_numpy(table, "ndarray") and type(table).__module__ == "numpy"
    )
    on_host = type(table) is sys.modules["torch"].Tensor and peek.of_tensor(table, "is_cpu")
    if index is None or not (plain or on_host):
        return None
    try:
        return as_int(table[index] if plain else peek.of_tensor(table, "__getitem__", index))
    except IndexError:
        return None


def under_subsets(dataset: object) -> tuple[object, list[object]]:
    """The dataset inside any Subsets, and their tables of indices, outermost first."""
    tables: list[object] = []
    while is_torchs(dataset, "Subset") and len(tables) < 16:
        tables.append(peek.attributes(dataset).get("indices"))
        dataset = peek.attributes(dataset).get("dataset")
    return dataset, tables


def step_in(dataset: object, index: int) -> tuple[object, int] | None:
    """The dataset that this one asks for the sample, and the index there."""
    own = peek.attributes(dataset)
    if is_torchs(dataset, "Subset"):
        inner = look_up(own.get("indices"), index)
        return None if inner is None else (own.get("dataset"), inner)
    if is_torchs(dataset, "ConcatDataset") and type(own.get("cumulative_sizes")) is list:
        ends = own["cumulative_sizes"]
        part = bisect_right(ends, index)
        if index >= 0 and part < len(ends) and type(own.get("datasets")) is list:
            return own["datasets"][part], index - (ends[part - 1] if part else 0)
    return None
