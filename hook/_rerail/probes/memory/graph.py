"""What the autograd graph behind a tensor shows."""

from __future__ import annotations

from _rerail import peek
from _rerail.probes.memory.tensors import get, torch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NODES_MAX = 20_000


def inputs(node: Any) -> list[Any]:
    base = torch._C._FunctionBase
    try:
        # A node of a custom Function is of the job's own class.
        is_custom = issubclass(type(node), base)
        edges = vars(base)["next_functions"].__get__(node) if is_custom else node.next_functions
    except RuntimeError:
        return []
    return [each for each, _ in edges if each is not None]


def weights_used(results: list[object], whole: bool = False) -> set[int] | None:
    """The ids of the weights that these were computed from; None where the graph is too large.

    With `whole`, it is also None where a custom Function may hide some, as checkpointing does.
    """
    waiting = [node for node in (get(each, "grad_fn") for each in results) if node is not None]
    seen, used = {}, set()
    while waiting:
        node = waiting.pop()
        if id(node) in seen:
            continue
        seen[id(node)] = node
        if len(seen) > NODES_MAX or (whole and issubclass(type(node), torch._C._FunctionBase)):
            return None
        if peek.class_name(node) == "AccumulateGrad":
            used.add(id(node.variable))
        waiting += inputs(node)
    return used


def terms(total: object) -> int:
    """How many tensors were added up into this one, as by `total += loss`."""
    node, count = get(total, "grad_fn"), 0
    while node is not None and peek.class_name(node) == "AddBackward0" and count < NODES_MAX:
        count += 1
        node = next(iter(inputs(node)), None)
    return count
