"""Listens to the calls of a library's function. No frame is added, so tracebacks stay the same."""

from __future__ import annotations

import sys

from _rerail import lifecycle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _rerail.lifecycle import Listener


def before(owner: object, name: str, listener: Listener) -> None:
    """The listener gets the arguments of each call, without those that are given by name."""
    _wrap(owner, name, listener, "before_call")


def after(owner: object, name: str, listener: Listener) -> None:
    """The listener gets those arguments as a tuple, and the result, of each call that returns."""
    _wrap(owner, name, listener, "after_call")


def native_wrapper(owner: object, name: str, listener: Listener, how: str) -> Any:
    """`owner` defines the function, and `how` names a function of the native module."""
    function = vars(owner)[name]
    signature = getattr(function, "__text_signature__", None)
    if not isinstance(owner, type) and type(function) is type(before) and "inspect" in sys.modules:
        signature = sys.modules["inspect"].signature(function)
    holder: Any = type(sys)(getattr(function, "__module__", None) or "builtins")
    holder.name = name
    holder.doc = (f"{name}{signature}\n--\n\n" if signature else "") + (function.__doc__ or "")
    holder.function, holder.listener = function, listener
    return getattr(sys.modules["_rerail_native"], how)(holder)


def _wrap(owner: object, name: str, listener: Listener, how: str) -> None:
    listener = lifecycle.guarded(listener)
    if "torch.nn" in sys.modules:
        from _rerail import compiler

        listener = compiler.unseen(listener)
    function, wrapper = vars(owner)[name], native_wrapper(owner, name, listener, how)
    setattr(owner, name, _as_method(wrapper, function) if isinstance(owner, type) else wrapper)


def _as_method(wrapper: object, function: object) -> object:
    """A job may take a method from its class and put it back, and then it must still bind.

    Of Python's own types only a cache does that and adds no frame. One of size 0 keeps nothing.
    Where torch.compile traces the call, it looks through the cache, and the listener is not called.
    """
    method = __import__("_functools")._lru_cache_wrapper(wrapper, 0, False, lambda *counts: counts)
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(method, name, getattr(function, name, None))
    method.__wrapped__ = function
    return method
