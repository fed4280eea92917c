"""The sample at which a dataset or a collate function raised."""

from __future__ import annotations

import sys

from _rerail import peek
from _rerail.probes.crash import collate, files, indices, stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A dataset, and the sample's index in it.
    Level = tuple[object, int]

LISTED_MAX = 64
BATCH_MAX = 4096
HUGGING_FACE = "/datasets/arrow_dataset.py"


def is_dataset(entry: stack.Entry) -> bool:
    base = sys.modules["torch.utils.data.dataset"].Dataset
    return peek.is_a(entry.variables.get("self"), base) or entry.is_in(HUGGING_FACE)


def as_indices(value: object) -> list[int]:
    listed = [each for _, each in peek.items(value, BATCH_MAX)] if type(value) is list else [value]
    found = [index for index in map(indices.as_int, listed) if index is not None]
    return found if len(found) == len(listed) else []


def levels_from(dataset: object, index: int) -> list[Level]:
    levels = [(dataset, index)]
    while len(levels) < 16 and (inner := indices.step_in(*levels[-1])):
        levels.append(inner)
    return levels


def shows_its_index(entry: stack.Entry) -> bool:
    is_getter = entry.function == "__getitem__" and entry.code.co_argcount >= 2
    return is_getter and not entry.assigns(entry.code.co_varnames[1])


def asked_index(entry: stack.Entry, dataset: object, wanted: list[int]) -> int | None:
    """Which of the indices that `dataset` was asked for this frame works on, if it shows that."""
    if entry.function == "<listcomp>" and entry.is_in("/torch/utils/data/"):
        # It is the loader's own, or that of a Subset, which may lie inside another.
        owner = dataset if entry.is_in("/fetch.py") else entry.variables.get("self")
        given = entry.variables.get("idx")
    elif shows_its_index(entry):
        owner, given = entry.arguments()[:2]
    else:
        return None
    for index in wanted:
        for level, inner in levels_from(dataset, index):
            if level is owner and inner == indices.as_int(given):
                return index
    return None


def position_in_batch(entries: list[stack.Entry], size: int) -> int | None:
    """Where a frame holds one value for each sample, and a deeper call was given just one of them.

    So it is with a Hugging Face dataset, which fetches and transforms a whole batch at once.
    """
    columns: list[list[object]] = []
    for entry in entries:
        is_loop = entry.function in ("<listcomp>", "<genexpr>")
        given = list(entry.variables.values()) if is_loop else entry.arguments()
        for column in columns:
            places = {at for at, each in enumerate(column) for value in given if value is each}
            if len(places) == 1 and type(column[min(places)]) not in (int, bool):
                return min(places)
        for value in entry.variables.values():
            holders = [value, *(each for _, each in peek.items(value, 32))]
            columns += [each for each in holders if type(each) is list and len(each) == size]
    return None


def with_wrapped(levels: list[Level], entries: list[stack.Entry]) -> list[Level]:
    """The user's own dataset may pass the request on to another."""
    for entry in entries:
        if not is_dataset(entry) or not shows_its_index(entry):
            continue
        owner, given = entry.arguments()[:2]
        index = indices.as_int(given)
        is_new = all(owner is not dataset for dataset, _ in levels)
        if is_new and index is not None:
            levels = levels + levels_from(owner, index)
    return levels


def describe_levels(levels: list[Level]) -> dict[str, Any]:
    (outer, outer_index), (dataset, index) = levels[0], levels[-1]
    found = {"dataset": peek.class_name(dataset), "index": index}
    if len(levels) > 1:
        found.update(outer_dataset=peek.class_name(outer), outer_index=outer_index)
    return found


def describe_collate(
    fetch: stack.Entry, below: list[stack.Entry], deadline: float
) -> dict[str, Any]:
    dataset = peek.attributes(fetch.variables.get("self")).get("dataset")
    wanted = as_indices(fetch.variables.get("possibly_batched_index"))
    samples = [each for _, each in peek.items(fetch.variables["data"], BATCH_MAX)]
    batched = peek.attributes(fetch.variables.get("self")).get("auto_collation") is True
    difference = collate.find_difference(samples, below, deadline) if batched else {}
    found: dict[str, Any] = {"stage": "collate", **describe_batch(dataset, wanted), **difference}
    odd = found.get("position")
    if odd is not None and len(wanted) == len(samples):
        levels = levels_from(dataset, wanted[odd])
        found.update(describe_levels(levels), path=files.of_sample(*levels[-1], samples[odd]))
    return found


def describe_batch(dataset: object, wanted: list[int]) -> dict[str, Any]:
    inner, tables = indices.under_subsets(dataset)
    listed: list[int | None] = list(wanted[:LISTED_MAX])
    for table in tables:
        listed = [indices.look_up(table, index) for index in listed]
    known = listed and None not in listed
    return {
        "dataset": peek.class_name(inner),
        "indices": listed if known else None,
        "size": len(wanted) if known else None,
    }


def describe_fetch(fetch: stack.Entry, below: list[stack.Entry]) -> dict[str, Any]:
    dataset = peek.attributes(fetch.variables.get("self")).get("dataset")
    wanted = as_indices(fetch.variables.get("possibly_batched_index"))
    shown = (asked_index(entry, dataset, wanted) for entry in below)
    index = wanted[0] if len(wanted) == 1 else next((at for at in shown if at is not None), None)
    if index is None and wanted:
        transforms = [entry for entry in below if not entry.is_in("/torch/utils/data/")]
        position = position_in_batch(transforms, len(wanted))
        index = None if position is None else wanted[position]
    if index is None:
        return describe_batch(dataset, wanted)
    return describe_levels(with_wrapped(levels_from(dataset, index), below))


def describe(
    error: BaseException, entries: list[stack.Entry], deadline: float
) -> dict[str, Any] | None:
    """None where the error did not come from the data."""
    for at, entry in enumerate(entries):
        below = entries[at + 1 :]
        if entry.function == "fetch" and entry.is_in("/torch/utils/data/"):
            if any(each.argval == "collate_fn" for each in stack.failing_instructions(entry)):
                return describe_collate(entry, below, deadline)
            found = describe_fetch(entry, below)
        elif entry.function.startswith("apply_function") and entry.is_in(HUGGING_FACE):
            found = {"dataset": "Dataset", "index": indices.as_int(entry.variables.get("indices"))}
        elif levels := with_wrapped([], [entry]):
            found, below = describe_levels(with_wrapped(levels, below)), entries[at:]
        else:
            continue
        return {"stage": "dataset", **found, "path": files.in_frames(error, below, deadline)}
    return None
