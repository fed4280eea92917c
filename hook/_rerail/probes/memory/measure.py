"""Puts the report together, for src/diagnose/memory_inside.c and its neighbors."""

from __future__ import annotations

import gc
import sys
from time import thread_time

from _rerail import peek
from _rerail.probes.memory import batches, graph, tensors
from _rerail.probes.memory.costs import Costs, count_given, modules_of, owned_by
from _rerail.probes.memory.tensors import get, torch
from _rerail.probes.memory.walk import Walk, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _rerail.probes.memory.stack import Stack

HOLDERS_SECONDS = 0.05
# Adding up more weight tensors than this would hold up the job's exit.
WEIGHTS_MAX = 5000
# With less of the forward pass done, the rest of it cannot be guessed.
PROGRESS_MIN = 0.04


def allocator(gpu: int, requested: int, limit: int, free: int) -> dict[str, Any]:
    stats = torch._C._cuda_memoryStats(gpu)
    total = vars(sys.modules["torch.cuda"])["_get_device_properties"](gpu).total_memory
    is_capped = limit < 0.99 * total
    return {
        "gpu": gpu,
        "requested_bytes": requested,
        "total_bytes": total if is_capped else limit,
        "allowed_bytes": limit if is_capped else None,
        "free_bytes": free,
        "allocated_bytes": stats["allocated_bytes"]["all"]["current"],
        "peak_bytes": stats["allocated_bytes"]["all"]["peak"],
        "reserved_bytes": stats["reserved_bytes"]["all"]["current"],
    }


def job(figures: dict[str, Any], stack: Stack) -> dict[str, Any]:
    # A collection would take long, and would run the job's finalizers.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            return {**figures, **look(stack, figures["gpu"], figures["steps"])}
    finally:
        if collecting:
            gc.enable()


def look(stack: Stack, gpu: int, steps: int) -> dict[str, Any]:
    walk = Walk(stack)
    if not walk.saw_every_model or count_weights(walk) > WEIGHTS_MAX:
        return {"phase": stack.phase(model_is_trained=False, has_optimizer=True)}
    costs = Costs(walk, gpu)
    is_trained = any(id(each) in costs.given for each in owned_by(stack.model))
    phase = stack.phase(is_trained, bool(costs.optimizers))
    report = {"phase": phase, **find_batch(stack, walk, phase)}
    report.update(costs.held())
    # Something has stepped, so there is an optimizer where no variable leads.
    if steps and not costs.optimizers:
        del report["optimizer_bytes"]
    report.update(holders(stack, walk, costs, report.get("batch_size")))
    move = stack.move()
    if phase == "loading" and move:
        report.update(costs.still_to_move(*move))
    elif phase == "loading":
        report["pretrained"] = "from_pretrained" in stack.names
    elif phase != "evaluation":
        report.update(costs.still_to_come(phase == "optimizer", in_backward(stack, walk)))
        accumulation = walk.trainer_settings.get("gradient_accumulation_steps")
        report["accumulation"] = accumulation if type(accumulation) is int else None
        report["cast_bytes"] = cast_weights(walk, costs)
        report["vocabulary"] = vocabulary(walk)
    if phase in ("forward", None):
        report["progress"] = progress(stack, costs, steps)
        # The job's own code has called the model, and is now working out its loss.
        report["phase"] = "forward" if report["progress"] else phase
    return report


def count_weights(walk: Walk) -> int:
    return max(len(set(map(id, walk.weights))), sum(map(count_given, walk.optimizers)))


def in_backward(stack: Stack, walk: Walk) -> set[int] | None:
    """The ids of the weights that this backward pass reaches, where its graph shows them all."""
    index = stack.find("backward", "/torch/autograd/__init__.py")
    # FSDP2's graph ends at its own copies of the weights.
    if index is None or "FSDPParam" in walk.others:
        return None
    return graph.weights_used(tensors.within(stack.variables[index].get("tensors")), whole=True)


def find_batch(stack: Stack, walk: Walk, phase: str | None) -> dict[str, Any]:
    # DataParallel splits a batch over GPUs.
    if phase == "loading" or any(peek.class_name(each) == "DataParallel" for each in walk.modules):
        return {}
    given: list[object] = []
    if stack.call is not None and phase != "backward":
        call = stack.variables[stack.call]
        given = tensors.within([call.get("args"), call.get("kwargs")], 3)
    nearby = [
        tensor
        for own in reversed(stack.variables)
        for value in list(own.values())[:200]
        for tensor in tensors.within(value, 1)
        if get(tensor, "is_cuda") and not get(tensor, "requires_grad")
    ]
    shapes = [shape for shape in map(tensors.shape, given or nearby) if len(shape) > 1]
    found = batches.describe(shapes)
    # With no loader, the first dimension may be time. It counts where a setting of the job agrees.
    agreed = {shape[0] for shape in shapes} & walk.batch_settings
    if not found and len(agreed) == 1:
        shape = next(shape for shape in shapes if shape[0] in agreed)
        return {"batch_shape": shape, "batch_size": shape[0]}
    if not found and given and shapes and get(given[0], "is_floating_point"):
        shape = tensors.shape(given[0])
        # Rows of features, images or volumes.
        if len(shape) in (2, 4, 5):
            return {"batch_shape": shape, "batch_size": shape[0]}
    return found


def progress(stack: Stack, costs: Costs, steps: int) -> float | None:
    """The share of the trained weights that this forward pass has used so far."""
    # Outside the model, a variable may still hold the graph of an earlier batch.
    if stack.call is None and not stack.is_in_loss() and (steps or costs.gradients_bytes):
        return None
    inside = stack.variables[-1:] if stack.call is None else stack.variables[stack.call :]
    results = [
        tensor
        for own in inside
        for value in list(own.values())[:200]
        for tensor in tensors.within(value)
    ]
    used = graph.weights_used(results)
    if used is None or not costs.trained:
        return None
    # The request is for the result of the module that is running.
    selves = (own.get("self") for own in reversed(inside))
    running = next(filter(peek.is_module, selves), None)
    own_weights = values(peek.attributes(running).get("_parameters"))
    used |= {id(w) for w in own_weights if tensors.is_one(w) and get(w, "requires_grad")}
    share = min(len(used) / len(costs.trained), 1)
    # Frozen layers after the last trained one keep their activations too.
    if (
        stack.call is not None
        and not stack.is_in_loss()
        and len(costs.trained) < len(costs.weights)
    ):
        share = min(share, place_in_model(stack.model, running))
    return round(share, 4) if share >= PROGRESS_MIN else None


def place_in_model(model: object, running: object) -> float:
    """The share of its weights that were defined up to this module."""
    before = count = 0
    for module in modules_of(model):
        count += sum(map(tensors.is_one, values(peek.attributes(module).get("_parameters"))))
        before = count if module is running else before
    return before / max(count, 1)


def cast_weights(walk: Walk, costs: Costs) -> int:
    """Mixed precision keeps a 16-bit copy of the weights from forward until backward."""
    accelerators = map(peek.attributes, walk.others.get("Accelerator", []))
    if not (
        torch.is_autocast_enabled()
        or walk.others.keys() & {"GradScaler", "MixedPrecision"}
        or any(own.get("native_amp") is True for own in accelerators)
    ):
        return 0
    wide = (each for each in costs.weights if get(each, "dtype") is torch.float32)
    return sum(tensors.size(each) // 2 for each in wide if costs.is_here(each))


def vocabulary(walk: Walk) -> int | None:
    """A language model's logits come last, and may be larger than all its other activations."""
    own = [peek.attributes(module) for module in walk.modules]
    rows, outputs = (
        {each[name] for each in own if type(each.get(name)) is int}
        for name in ("num_embeddings", "out_features")
    )
    return max(rows) if rows and max(rows) in outputs else None


def holders(stack: Stack, walk: Walk, costs: Costs, batch_size: int | None) -> dict[str, Any]:
    """The variables with the most on the GPU, and how much of all that is no part of this batch."""
    deadline = thread_time() + HOLDERS_SECONDS
    found: list[dict[str, Any]] = []
    kept = 0.0
    counted = set(costs.counted)
    for (name, frame), held in sorted(walk.held.items(), key=lambda pair: -len(pair[1])):
        count = size = graphs = 0.0
        in_model = stack.call is not None and frame >= stack.call
        # Of very many, an even sample stands for all.
        stride = len(held) // 2000 + 1
        for tensor, stands_for in held[::stride]:
            blocks = tensors.storages([tensor], costs.gpu)
            if blocks.keys() <= costs.counted.keys():
                continue
            new = stands_for * stride * sum(blocks[key] for key in blocks.keys() - counted)
            counted.update(blocks)
            count, size = count + stands_for * stride, size + new
            if get(tensor, "requires_grad"):
                graphs += stands_for * stride
            elif not in_model and (len(held) > 2 or tensors.shape(tensor)[:1] != (batch_size,)):
                kept += new
        # A private attribute of a library's is nothing that the user could empty.
        if count and ".__" not in name:
            is_users = frame >= 0 and peek.is_users(stack.frames[frame])
            file = stack.frames[frame].f_code.co_filename if is_users else ""
            is_number = len(held) == 1 and get(held[0][0], "numel") == 1
            holder = {"name": name, "file": file.rpartition("/")[2][:120] or None}
            sizes = {"tensors": round(count), "bytes": round(size), "graphs": round(graphs)}
            found.append({**holder, **sizes, "terms": graph.terms(held[0][0]) if is_number else 0})
        if thread_time() > deadline:
            break
    measures = ("bytes", "graphs", "terms") if found else ()
    tops = [max(found, key=lambda each: each[measure]) for measure in measures]
    # One large tensor must not hide a collection of them.
    tops += sorted((each for each in found if each["tensors"] > 4), key=lambda e: e["bytes"])[-1:]
    return {"holders": list({id(top): top for top in tops}.values()), "kept_bytes": round(kept)}
