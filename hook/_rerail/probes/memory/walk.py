"""Finds the models, optimizers and tensors that the job's variables lead to, in a limited time.

gc.get_objects() would find them too, but it cannot be stopped, and it gives no names.
"""

from __future__ import annotations

import sys
from collections import deque
from itertools import islice
from time import thread_time

from _rerail import peek
from _rerail.probes.memory import tensors
from _rerail.probes.memory.tensors import torch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Tuple

    from _rerail.probes.memory.stack import Stack

    # A name; the index of the frame that has it, or -1 for a model's attribute; whether all that
    # is inside goes under this name; and how many objects this one stands for, where only a part
    # of a long container is read.
    Place = Tuple[str, int, bool, float]

SECONDS = 0.15
DEPTH_MAX = 10
# A container with more items than this is data, and no record with named fields.
SHORT = 16
ITEMS_MAX = 2000
NAME_MAX = 120
SEQUENCES = (list, tuple, deque, set, frozenset)
PLAIN = {id(kind) for kind in (str, int, float, bool, bytes, type(None))}
CODE = (type, type(sys), type(len), type(lambda: None))
# Attributes that are read apart.
READ_APART = {
    torch.nn.Module: frozenset(("_parameters", "_buffers", "_modules")),
    torch.optim.Optimizer: frozenset(("state", "param_groups")),
}


def first_items(container: Any, kind: Any) -> tuple[list[Any], int]:
    """Each copy is made in one call, so no other thread can change the container meanwhile."""
    items = dict.values(container) if kind is dict else kind.__iter__(container)
    return list(islice(items, ITEMS_MAX)), kind.__len__(container)


class Walk:
    def __init__(self, stack: Stack) -> None:
        self.modules: list[object] = []
        self.optimizers: list[object] = []
        self.weights: list[object] = []
        self.buffers: list[object] = []
        # The other tensors, by the name and frame of what holds them.
        self.held: dict[tuple[str, int], list[tuple[object, float]]] = {}
        # Objects that are neither of those, by the name of their class.
        self.others: dict[str, list[object]] = {}
        self.batch_settings: set[int] = set()
        self.trainer_settings: dict[str, Any] = {}
        self.saw_every_model = True
        self._seen: dict[int, object] = {}
        self._kinds: dict[int, Any] = {}
        # Models come first, and the contents of long containers last.
        self._queues: tuple[deque[tuple[object, Place, int]], ...] = (deque(), deque(), deque())
        self._add_variables(stack)
        self._run()

    def _add_variables(self, stack: Stack) -> None:
        """The user's own names come first, since the first name of an object is the one kept."""
        users = [index for index, frame in enumerate(stack.frames) if peek.is_users(frame)]
        for index in users:
            self._add_scope(stack.variables[index], index)
        for index in {id(stack.frames[i].f_globals): i for i in reversed(users)}.values():
            self._add_scope(stack.frames[index].f_globals, index)
        for index, own in enumerate(stack.variables):
            self._add_scope(own, index)

    def _add_scope(self, scope: dict[str, Any], frame: int) -> None:
        for name, value in list(islice(dict.items(scope), ITEMS_MAX)):
            if type(name) is str and not name.startswith("__"):
                shown = peek.class_name(value) if name == "self" else name
                self._add_named(name, value, (shown, frame, False, 1), 0)

    def _kind(self, value: object) -> Any:
        key = id(type(value))
        if key not in self._kinds:
            known = (torch.Tensor, torch.nn.Module, torch.optim.Optimizer, dict, *SEQUENCES, *CODE)
            bases = set(map(id, peek.bases(value)))
            self._kinds[key] = next((kind for kind in known if id(kind) in bases), object)
        return self._kinds[key]

    def _add_named(self, name: str, value: object, place: Place, depth: int) -> None:
        if type(value) is int and ("batch" in name.lower() or name in ("bs", "bsz")):
            self.batch_settings.add(value)
        self._add(value, place, depth)

    def _add(self, value: object, place: Place, depth: int) -> None:
        if id(type(value)) in PLAIN or id(value) in self._seen or depth > DEPTH_MAX:
            return
        kind = self._kind(value)
        if kind in CODE:
            return
        self._seen[id(value)] = value
        if kind is torch.nn.Module or kind is torch.optim.Optimizer:
            self._queues[0].append((value, place, 0))
        elif kind is not torch.Tensor:
            self._queues[2 if place[2] else 1].append((value, place, depth))
        elif peek.is_a(value, torch.nn.Parameter):
            self.weights.append(value)
        else:
            self.held.setdefault(place[:2], []).append((value, place[3]))

    def _run(self) -> None:
        deadline = thread_time() + SECONDS
        work = 0
        while queue := next(filter(None, self._queues), None):
            work += self._visit(*queue.popleft()) + 1
            if work > 500:
                if thread_time() > deadline:
                    self.saw_every_model = not self._queues[0]
                    return
                work = 0

    def _visit(self, value: Any, place: Place, depth: int) -> int:
        """Returns how many items it looked at."""
        kind = self._kind(value)
        if kind is dict or kind in SEQUENCES:
            return self._visit_container(value, kind, place, depth + 1)
        own = peek.attributes(value)
        if kind is torch.nn.Module:
            self.modules.append(value)
            self.weights += filter(tensors.is_one, values(own.get("_parameters")))
            self.buffers += filter(tensors.is_one, values(own.get("_buffers")))
            for child in values(own.get("_modules")):
                self._add(child, place, 0)
        elif kind is torch.optim.Optimizer:
            self.optimizers.append(value)
        else:
            self.others.setdefault(peek.class_name(value), []).append(value)
            if "per_device_train_batch_size" in own:
                self.trainer_settings = self.trainer_settings or own
        if kind is not object:
            place = (peek.class_name(value), -1, False, 1)
        fields = list(islice(own.items(), ITEMS_MAX))
        apart = READ_APART.get(kind, ())
        for name, item in fields:
            # A module has a dozen empty dicts for its hooks.
            if type(name) is not str or name in apart or (apart and "_hooks" in name):
                continue
            inner = place if place[2] else (f"{place[0]}.{name}"[-NAME_MAX:], *place[1:])
            self._add_named(name, item, inner, depth + 1)
        return len(fields)

    def _visit_container(self, container: Any, kind: Any, place: Place, depth: int) -> int:
        items, length = first_items(container, kind)
        name, frame, closed, stands_for = place
        whole = (name, frame, True, stands_for * length / max(len(items), 1))
        if closed or length > SHORT:
            for item in items:
                self._add(item, whole, depth)
        elif kind is dict:
            for key, item in list(dict.items(container)):
                # Any other key may be a sample's text.
                if type(key) is str and key.isidentifier() and len(key) <= 32:
                    self._add_named(key, item, (f"{name}['{key}']", frame, False, 1), depth)
                else:
                    self._add(item, whole, depth)
        else:
            alike = length > 2 and len({id(type(item)) for item in items}) == 1
            for index, item in enumerate(items):
                apart = not alike and self._kind(item) is object
                self._add(item, (f"{name}[{index}]", frame, False, 1) if apart else whole, depth)
        return len(items)


def values(mapping: Any) -> list[Any]:
    return list(dict.values(mapping)) if peek.is_a(mapping, dict) else []
