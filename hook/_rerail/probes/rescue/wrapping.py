"""What a rescue needs beyond `calls`, since it must never miss a call without knowing.

These listeners are also called from compiled code, and the error that drops one is kept. A listener
can also change a call's arguments, or run the job's own code after it.
"""

from __future__ import annotations

import functools
from types import MethodType
from typing import Any, Callable

from _rerail import calls, compiler, lifecycle

# The last error of a listener. It has dropped the probe, unless a signal handler raised it.
last_error = ""


def describe(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0][:200]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def guarded(listener: Callable[..., object]) -> Callable[..., object]:
    def call(*arguments: object) -> None:
        global last_error
        try:
            listener(*arguments)
        except Exception as error:
            last_error = describe(error)
            raise

    return lifecycle.guarded(call)


def is_dropped() -> bool:
    heard: list[bool] = []
    guarded(heard.append)(True)
    return not heard


def _unseen(listener: Callable[..., object]) -> Callable[..., object]:
    """A compiled step may call the function, as with Lightning's manual_backward()."""
    return compiler.unseen(guarded(listener))


def before(owner: object, name: str, listener: Callable[..., object]) -> None:
    _wrap(owner, name, _unseen(listener), "before_call")


def after(owner: object, name: str, listener: Callable[..., object]) -> None:
    """The listener gets the call's first argument."""
    _wrap(owner, name, _unseen(lambda arguments, _: listener(arguments[0])), "after_call")


def change(owner: type, name: str, listener: Callable[[dict[str, Any]], object]) -> None:
    """The listener gets the arguments of each call of a method by name, and may set them."""
    original = vars(owner)[name]
    names = parameters(original)
    decide = guarded(listener)

    def call(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        given = {**dict(zip(names, arguments)), **keywords}
        chosen = dict(given)
        decide(chosen)
        changed = list(arguments)
        for key, value in chosen.items():
            if key in names[: len(arguments)]:
                changed[names.index(key)] = value
            else:
                keywords[key] = value
        return tuple(changed)

    _wrap(owner, name, call, "change_call")


def follow_with_job(owner: type, name: str, listener: Callable[[Any], object]) -> None:
    """Like after(), for a listener that runs the job's own code, whose errors are the job's."""
    _wrap(owner, name, lambda arguments, _: listener(arguments[0]), "after_call")


def parameters(function: Any) -> tuple[str, ...]:
    """Those that can be given by position, also where a decorator or a probe has wrapped it."""
    while True:
        holder = getattr(getattr(function, "__func__", function), "__self__", None)
        inner = getattr(function, "__wrapped__", None) or getattr(holder, "function", None)
        if inner is None:
            return tuple(function.__code__.co_varnames[: function.__code__.co_argcount])
        function = inner


class Method:
    """Binds as a function does. Unlike the methods of `calls`, torch.compile cannot pass it by."""

    def __get__(self, instance: object, _: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)  # type: ignore[arg-type]


def _wrap(owner: Any, name: str, listener: Callable[..., object], how: str) -> None:
    function, wrapper = vars(owner)[name], calls.native_wrapper(owner, name, listener, how)
    if isinstance(owner, type):
        wrapper = functools.update_wrapper(type(name, (Method,), {"__call__": wrapper})(), function)
    setattr(owner, name, wrapper)


def missing(owner: object, names: str) -> str | None:
    """The first of these names that the library no longer has."""
    return next((name for name in names.split() if name not in vars(owner)), None)
