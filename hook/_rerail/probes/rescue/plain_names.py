"""Finds what the script calls its models, optimizers, schedulers and scalers."""

from __future__ import annotations

import collections
import json
import sys
from types import FrameType
from typing import Any, Iterator, NamedTuple

from _rerail import peek
from _rerail.probes.rescue import weights

DEPTH_MAX = 3
ITEMS_MAX = 200
OBJECTS_MAX = 50000
# The wrappers whose state has a prefix, with the attribute that holds what they wrap.
WRAPPERS = {
    "DistributedDataParallel": "module",
    "DataParallel": "module",
    "OptimizedModule": "_orig_mod",
}


class Part(NamedTuple):
    key: str
    state: Any
    line: str


def quote(text: str) -> str:
    """As a string in Python's source."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)


def _members(name: str, value: object) -> Iterator[tuple[str, object]]:
    if peek.is_a(value, (type, type(sys), type(quote))) or peek.is_tensor(value):
        return
    for key, each in peek.items(value, ITEMS_MAX):
        if type(key) in (str, int):
            yield f"{name}[{quote(key) if type(key) is str else key}]", each
    own = peek.attributes(value)
    for key, each in [*peek.items(own, ITEMS_MAX), *peek.items(own.get("_modules"), ITEMS_MAX)]:
        if type(key) is str and key.isidentifier() and not key.startswith("_"):
            yield f"{name}.{key}", each


def expressions(frames: list[FrameType]) -> dict[int, str]:
    """The shortest way to each object from a variable, by the object's id."""
    users = [frame for frame in frames if peek.is_users(frame)]
    main = peek.attributes(sys.modules.get("__main__"))
    scopes = [*map(peek.variables, users), *(frame.f_globals for frame in users), main]
    waiting = collections.deque(
        (name, value, 0)
        for scope in scopes
        for name, value in list(scope.items())
        if type(name) is str and not name.startswith("_")
        # Inside a model's own forward(), this is a name that the loop does not have.
        if not (name == "self" and peek.is_module(value))
    )
    found: dict[int, str] = {}
    while waiting and len(found) < OBJECTS_MAX:
        name, value, depth = waiting.popleft()
        if id(value) not in found:
            found[id(value)] = name
            if depth < DEPTH_MAX:
                waiting.extend((*member, depth + 1) for member in _members(name, value))
    return found


def _unwrapped(model: Any, names: dict[int, str]) -> tuple[Any, str | None, str | None]:
    """The model without its wrappers, the name to save it under, and the way to reach it."""
    key = way = names.get(id(model))
    while attribute := WRAPPERS.get(peek.class_name(model)):
        model = getattr(model, attribute)
        own = names.get(id(model))
        if own and (own.isidentifier() or not way):
            key = way = own
        elif way:
            way = f"{way}.{attribute}"
    return model, key, way


def name_parts(frames: list[FrameType], **kinds: list[Any]) -> list[Part]:
    """Of `other_models`, which no optimizer trains, only those that have a name are kept."""
    names = expressions(frames)
    parts: dict[str, Part] = {}
    seen: set[int] = set()

    def add(kind: str, key: str | None, state: object, line: str) -> None:
        key = first = key or kind
        count = 1
        while key in parts or key == "rerail":
            count += 1
            key = f"{first}_{count}"
        parts[key] = Part(key, state, line.replace("\0", f"rescue[{quote(key)}]"))

    for kind, objects in kinds.items():
        for each in objects:
            each, key, way = _unwrapped(each, names)
            if id(each) not in seen and (way or kind != "other_models"):
                seen.add(id(each))
                add(kind[:-1], key, each.state_dict(), f"{way or kind[:-1]}.load_state_dict(\0)")
    # A tensor that is trained by itself, such as a prompt or a temperature.
    in_models = {id(one) for model in kinds["models"] for one in model.parameters()}
    for tensor in weights.trained_by(kinds["optimizers"]):
        if id(tensor) not in in_models:
            way = names.get(id(tensor))
            add("tensor", way, tensor.detach(), f"{way or 'tensor'}.data.copy_(\0)")
    return list(parts.values())
