"""Gives the lifecycle's events `batch-asked` and `batch`, for the probes that follow loaders."""

from __future__ import annotations

import sys

from _rerail import calls, lifecycle

_is_following = False


def _before(iterator: object) -> None:
    lifecycle.emit("batch-asked", iterator)


def _after(arguments: tuple[object, ...], batch: object) -> None:
    lifecycle.emit("batch", arguments[0], batch)


def follow() -> None:
    """Each such probe calls it, and so is dropped where the events cannot be had."""
    global _is_following
    if _is_following:
        return
    loaders = vars(sys.modules["torch.utils.data.dataloader"])
    # Not __next__(): torch.compile traces that, and fails on a wrapper.
    for name in ("_SingleProcessDataLoaderIter", "_MultiProcessingDataLoaderIter"):
        calls.before(loaders[name], "_next_data", _before)
        calls.after(loaders[name], "_next_data", _after)
    _is_following = True
