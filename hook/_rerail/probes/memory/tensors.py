"""Reads what a tensor is, and never what it holds.

Call these under DisableTorchFunction and _DisableTorchDispatch. peek.of_tensor() enters both for
each property, which is too slow for a model with thousands of weights.
"""

from __future__ import annotations

import sys

from _rerail import peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable

torch = sys.modules["torch"]
_BASE = getattr(torch._C, "TensorBase", None) or torch._C._TensorBase
_MEMBERS = vars(_BASE)


def get(tensor: object, name: str) -> Any:
    """A property or the result of a method; or None, where this kind of tensor has none."""
    member = _MEMBERS.get(name)
    if member is None:
        return None
    try:
        return member(tensor) if callable(member) else member.__get__(tensor)
    except RuntimeError:
        return None


def is_one(value: object) -> bool:
    return issubclass(type(value), _BASE)


def is_wrapper(tensor: object) -> bool:
    """Whether it only stands for other tensors, as a DTensor or a quantized weight does."""
    kind = type(tensor)
    if kind is torch.Tensor or kind is torch.nn.Parameter:
        return False
    own = (base for base in peek.bases(tensor) if base is not torch.Tensor and base is not _BASE)
    return any("__torch_dispatch__" in vars(type)["__dict__"].__get__(base) for base in own)


def shard(tensor: object) -> object:
    """This rank's part of a DTensor, and any other tensor itself."""
    kind = type(tensor)
    return (
        vars(kind)["_local_tensor"].__get__(tensor) if peek.name_of(kind) == "DTensor" else tensor
    )


def parts(tensor: object) -> list[object]:
    if type(tensor) is torch.Tensor or type(tensor) is torch.nn.Parameter:
        return [tensor]
    tensor = shard(tensor)
    if not is_wrapper(tensor):
        return [tensor]
    inner = list(peek.attributes(tensor).values())
    return [each for each in inner if is_one(each) and not is_wrapper(each)]


def is_on(tensor: object, gpu: int) -> bool:
    return bool(get(tensor, "is_cuda") and get(tensor, "get_device") == gpu)


def shape(tensor: object) -> tuple[int, ...]:
    if is_wrapper(tensor) or get(tensor, "is_nested"):
        return ()
    return tuple(get(tensor, "shape") or ())


def count(tensor: object) -> int:
    return sum(get(part, "numel") for part in parts(tensor))


def size(tensor: object) -> int:
    return sum(get(part, "numel") * get(part, "element_size") for part in parts(tensor))


def storages(tensors: Iterable[object], gpu: int) -> dict[int, int]:
    """The bytes of each block on that GPU. Views and tied weights share one."""
    found = {}
    for tensor in tensors:
        for part in parts(tensor):
            storage = get(part, "untyped_storage") if is_on(part, gpu) else None
            if storage is not None:
                found[storage._cdata] = storage.nbytes()
    return found


def within(value: object, depth: int = 2) -> list[object]:
    """The value, if it is a tensor, or those in a small dict, list or tuple, such as a batch."""
    if is_one(value):
        return [value]
    items = peek.items(value, 16) if depth else []
    return [tensor for _, item in items for tensor in within(item, depth - 1)]
