"""Says what was in the frames of the error that ends the job: the sample, the layer, the tensors.

It runs none of the job's code, and reports shapes, types and names, but never a value or a text.
"""

from __future__ import annotations

import sys
from os.path import basename
from time import thread_time

from _rerail import calls, errors, lifecycle, link, peek
from _rerail.probes.crash import batches, layer, sample, stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Of work, for each error of a chain.
SECONDS = 0.15
PLACES_MAX = 100
# The attribute under which a worker's findings travel with its error.
CARRIED = "_rerail_seen"

LIGHTNING_STEP = (
    "fit_loop.epoch_loop.automatic_optimization.optim_progress.optimizer.step.total.completed"
)


def trainers_step(entries: list[stack.Entry]) -> int | None:
    """Unlike the hook's own count, this includes the steps before a resume."""
    for entry in entries:
        for path in ("state.global_step", LIGHTNING_STEP):
            value = entry.variables.get("self")
            if "Trainer" not in map(peek.name_of, peek.bases(value)):
                continue
            for name in path.split("."):
                value = peek.attributes(value).get(name)
            if type(value) is int:
                return value
    return None


def identify(error: BaseException, entries: list[stack.Entry]) -> dict[str, Any]:
    """By these the supervisor tells whether it is the error that its verdict is about."""
    places = [f"{basename(entry.code.co_filename)}:{entry.line}" for entry in entries]
    if len(places) > PLACES_MAX:
        places[PLACES_MAX // 2 : -PLACES_MAX // 2] = []
    return {"errors": [peek.class_name(error)], "places": places}


def describe(error: BaseException, entries: list[stack.Entry]) -> dict[str, Any]:
    deadline = thread_time() + SECONDS
    found = identify(error, entries)
    found["sample"] = sample.describe(error, entries, deadline)
    if found["sample"] is None:
        found.update(layer.describe(entries, deadline))
    return found


def carry_from_worker(arguments: tuple[object, ...], _: object) -> None:
    """The frames stay behind in the worker, so they are read here. The job may yet handle it."""
    chain = errors.chain_of(sys.exc_info()[1])
    peek.attributes(arguments[0])[CARRIED] = [describe(each, stack.of(each)) for each in chain]


def on_exception(error: BaseException) -> None:
    entries = stack.of(error)
    if not entries:
        return
    own = identify(error, entries)
    carried = peek.attributes(entries[-1].variables.get("self")).get(CARRIED)
    for found in carried or [describe(error, entries)]:
        if carried:
            found = {**found, **{key: found[key] + own[key] for key in own}}
        if found["sample"] is None:
            found["batch"] = batches.in_use(entries)
        link.report("crash", global_step=trainers_step(entries), **found)


def start() -> None:
    lifecycle.on("exception", on_exception)
    if "_rerail_native" in sys.modules:
        calls.after(sys.modules["torch._utils"].ExceptionWrapper, "__init__", carry_from_worker)
        batches.start()
