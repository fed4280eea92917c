"""Copies of a model's buffers as they were at the last step, since a forward pass changes some."""

from __future__ import annotations

import contextlib
import sys
import weakref
from _thread import get_ident
from operator import attrgetter
from typing import Any, Iterable, Iterator

# BatchNorm raises no version when it changes its statistics, so a small buffer is copied at every
# step. A larger one is copied only once it has been seen to change, and all copies have a limit.
SMALL_BYTES = 1 << 18
COPIES_BYTES_MAX = 1 << 26
GONE: Any = type("Gone", (), {"_buffers": {}})


def is_plain(tensor: Any) -> bool:
    torch = sys.modules["torch"]
    is_own = type(tensor) is torch.Tensor or type(tensor) is torch.nn.Parameter
    return is_own and tensor.layout is torch.strided and not tensor.is_meta


def versions(tensors: Iterable[Any]) -> int:
    """It rises with each change in place, except through `.data`."""
    return sum(map(attrgetter("_version"), tensors))


class Buffers:
    """Each is known by its place in one list. Nothing here keeps one alive."""

    def __init__(self, models: Iterable[Any] = ()) -> None:
        modules = {id(module): module for model in models for module in model.modules()}
        self.names = [
            (weakref.ref(module), name)
            for module in modules.values()
            for name in module._buffers
            if name not in module._non_persistent_buffers_set
        ]
        self.ids: list[int] = []
        self.copies: dict[int, Any] = {}
        # Those of one type and device are copied in one call.
        self.groups: list[tuple[list[int], list[Any]]] = []
        self.copied_versions = 0
        # The id and the version of each that has no copy.
        self.marks: dict[int, tuple[int, int]] = {}

    def live(self) -> list[Any]:
        modules = [(module(), name) for module, name in self.names]
        return [(GONE if one is None else one)._buffers.get(name) for one, name in modules]

    def changed_without_copy(self, live: list[Any]) -> list[int]:
        return [
            place
            for place, mark in self.marks.items()
            if id(live[place]) != mark[0] or live[place]._version != mark[1]
        ]

    def arrange(self, live: list[Any]) -> None:
        """For the first step, and for one after which a buffer is another tensor."""
        torch = sys.modules["torch"]
        wanted = {*self.copies, *self.changed_without_copy(live)}
        earlier, self.copies, self.marks = self.copies, {}, {}
        groups: dict[object, tuple[list[int], list[Any]]] = {}
        room = COPIES_BYTES_MAX
        for place, tensor in enumerate(live):
            if not is_plain(tensor) or tensor.is_inference():
                continue
            size = tensor.numel() * tensor.element_size()
            if size > room or (size > SMALL_BYTES and place not in wanted):
                self.marks[place] = id(tensor), tensor._version
                continue
            room -= size
            copy, kind = earlier.get(place), (tensor.dtype, tensor.device)
            if copy is None or copy.shape != tensor.shape or (copy.dtype, copy.device) != kind:
                copy = torch.empty_like(tensor)
            places, copies = groups.setdefault(kind, ([], []))
            places.append(place)
            copies.append(copy)
            self.copies[place] = copy
        self.groups, self.ids = list(groups.values()), list(map(id, live))

    def note(self, is_new_step: bool) -> bool:
        """Returns whether it copied. Later in a step it does so only if a callback changed one."""
        live = self.live()
        if list(map(id, live)) != self.ids or self.changed_without_copy(live):
            self.arrange(live)
            is_new_step = True
        now = versions(map(live.__getitem__, self.copies))
        if not is_new_step and now == self.copied_versions:
            return False
        self.copied_versions = now
        try:
            self.copy(live)
        except RuntimeError:
            # One was resized in place, as a quantizer's observer does.
            self.arrange(live)
            self.copy(live)
        return True

    def copy(self, live: list[Any]) -> None:
        for places, copies in self.groups:
            sys.modules["torch"]._foreach_copy_(copies, list(map(live.__getitem__, places)))

    def lost(self) -> str | None:
        """The name of one that has changed since the step, and has no copy."""
        changed = self.changed_without_copy(self.live())
        return self.names[changed[0]][1] if changed else None

    def values(self) -> list[Any]:
        return [self.copies.get(place, tensor) for place, tensor in enumerate(self.live())]

    @contextlib.contextmanager
    def as_at_the_step(self) -> Iterator[None]:
        """For this thread, state_dict() gives the copies. The model is not changed."""
        thread = get_ident()

        def hook_for(name: str, copy: Any) -> Any:
            def swap(module: object, state: dict[str, Any], prefix: str, _: object) -> None:
                if get_ident() == thread and prefix + name in state:
                    state[prefix + name] = copy

            return swap

        with contextlib.ExitStack() as hooks:
            for place, copy in self.copies.items():
                module, name = self.names[place]
                if (owner := module()) is not None:
                    hooks.callback(owner._register_state_dict_hook(hook_for(name, copy)).remove)
            yield
