"""Looks at the job's objects without running any of its code, and without reading GPU memory.

isinstance(), getattr(), repr(), len() and even `==` can all run the job's code. Use these instead.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any, Iterator

_ATTRIBUTE_SLOTS = (type(vars(type)["__dict__"]), type(vars(type)["__basicsize__"]))
_IS_FUNCTION = 1
_LIBRARY_FOLDERS = ("/site-packages/", "/dist-packages/", "/lib/python3", "/_rerail/")


def is_a(value: object, kind: type | tuple[type, ...]) -> bool:
    """Whether it derives from a class, or from one of several. No metaclass is asked."""
    kinds = kind if isinstance(kind, tuple) else (kind,)
    return any(type.__subclasscheck__(each, type(value)) for each in kinds)


def bases(value: object) -> tuple[type, ...]:
    """Its class, and those that this derives from."""
    return vars(type)["__mro__"].__get__(type(value))  # type: ignore[no-any-return]


def name_of(kind: type) -> str:
    return str(vars(type)["__name__"].__get__(kind))


def class_name(value: object) -> str:
    return name_of(type(value))


def attributes(value: object) -> dict[str, Any]:
    """The object's own __dict__, or an empty one."""
    for kind in bases(value):
        slot = vars(type)["__dict__"].__get__(kind).get("__dict__")
        if type(slot) in _ATTRIBUTE_SLOTS:
            own = slot.__get__(value)
            return own if type(own) is dict else {}
    return {}


def items(value: Any, most: int) -> list[tuple[Any, Any]]:
    """The first keys and values of a dict, a list or a tuple, or of a subclass."""
    pairs: Iterator[tuple[Any, Any]] = iter(())
    if is_a(value, dict):
        pairs = iter(dict.items(value))
    elif is_a(value, list):
        pairs = enumerate(list.__iter__(value))
    elif is_a(value, tuple):
        pairs = enumerate(tuple.__iter__(value))
    # Such as the batch of a tokenizer.
    elif is_a(value, sys.modules["collections"].UserDict):
        return items(attributes(value).get("data"), most)
    return [pair for _, pair in zip(range(most), pairs)]


def is_tensor(value: object) -> bool:
    return is_a(value, sys.modules["torch"].Tensor)


def is_module(value: object) -> bool:
    return is_a(value, sys.modules["torch"].nn.Module)


def of_tensor(tensor: object, name: str, *arguments: object) -> Any:
    """A property such as "shape", or the result of a method such as "numel", as PyTorch has it."""
    native = sys.modules["torch"]._C
    member = vars(getattr(native, "TensorBase", None) or native._TensorBase)[name]
    with native.DisableTorchFunction(), native._DisableTorchDispatch():
        return member(tensor, *arguments) if callable(member) else member.__get__(tensor)


def frames(error: BaseException) -> list[TracebackType]:
    """The entries of its traceback, outermost first."""
    entries = []
    entry = vars(BaseException)["__traceback__"].__get__(error)
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def variables(frame: FrameType) -> dict[str, Any]:
    """A copy of its locals. That of a class body, which may be of any type, is left out."""
    found = frame.f_locals
    if type(found) is not dict:
        return dict(found) if class_name(found) == "FrameLocalsProxy" else {}
    copy = dict(found)
    # Before Python 3.13 the frame keeps that dict, which would keep alive what the job deletes.
    code = frame.f_code
    if code.co_flags & _IS_FUNCTION and sys.getrefcount(found) <= 3:
        for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
            found.pop(name, None)
    return copy


def is_users(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    if file.startswith("<"):
        return file in ("<string>", "<stdin>")
    return not any(folder in file for folder in _LIBRARY_FOLDERS)


def outward(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame, and then its callers."""
    while frame is not None:
        yield frame
        frame = frame.f_back


def callers() -> Iterator[FrameType]:
    """The running frames, innermost first, from the one that called the hook."""
    return outward(caller())


def caller() -> FrameType:
    """The innermost running frame that is not the hook's."""
    frame = sys._getframe()
    while frame.f_back and "/_rerail/" in frame.f_code.co_filename:
        frame = frame.f_back
    return frame
