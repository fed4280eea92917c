"""The events of a process's life, for the probes that listen to them.

connected   to the supervisor: at the start, and again in each forked child
forking     in the parent, just before a fork
forked      in the parent, just after it
child       in the child, before anything else
import      Python is about to look for a top-level module, whose name the listener gets
group       the process has joined a process group
first-step  the first optimizer step has ended
step        an optimizer step has ended
batch-asked a DataLoader's iterator, which the listener gets, is asked for a batch (see `loaders`)
batch       it has given one; the listener gets the iterator and the batch
exception   the process is ending with this error; for a chain, once for each, the earliest first
exiting     the program has ended, and its own atexit functions have run
exit        just after that, once `exception` has been told of an error that nothing caught

A probe that raises is dropped, and the others go on.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import os
import sys

from _rerail import link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

    Listener = Callable[..., object]

_listeners: dict[str, tuple[Listener, ...]] = {}
_dropped: set[str] = set()
_awaited: list[tuple[str, str, Listener]] = []


def on(event: str, listener: Listener) -> None:
    _listeners[event] = (*_listeners.get(event, ()), listener)


def emit(event: str, *arguments: object) -> None:
    for listener in _listeners.get(event, ()):
        _call(listener, *arguments)


def when_imported(module: str, name: str, listener: Listener) -> None:
    """Calls it once, at the first import after that module has defined that name."""
    _awaited.append((module, name, listener))


def guarded(listener: Listener) -> Listener:
    """For a library to call. What it raises drops its probe, and then it is no longer called."""
    probe = _probe_of(listener.__module__)

    def call(*arguments: object, **_: object) -> None:
        if probe not in _dropped:
            _call(listener, *arguments)

    return call


def load(probe: str) -> None:
    module = f"_rerail.probes.{probe}"
    try:
        __import__(module)
        sys.modules[module].start()
    except Exception as error:
        _fail(module, error)


def _call(listener: Listener, *arguments: object) -> None:
    try:
        listener(*arguments)
    except Exception as error:
        _fail(listener.__module__, error)


def _probe_of(module: str) -> str:
    return module.replace("_rerail.", "", 1).replace("probes.", "", 1).partition(".")[0]


def _fail(module: str, error: Exception) -> None:
    if _is_from_signal_handler(error):
        raise error
    probe = _probe_of(module)
    _dropped.add(probe)
    for event, listeners in tuple(_listeners.items()):
        # It must still undo what it has begun.
        if event not in ("forked", "exit"):
            _listeners[event] = tuple(
                each for each in listeners if _probe_of(each.__module__) != probe
            )
    link.send("dropped", probe=probe, error=type(error).__name__)


def signal_handler_codes() -> list[object]:
    """A frame that runs one of these is in a signal handler of the job's."""
    handlers = [_signal.getsignal(number) for number in range(1, _signal.NSIG)]
    functions = [getattr(handler, "func", handler) for handler in handlers if callable(handler)]
    functions += [type(function).__call__ for function in functions]
    return [getattr(function, "__code__", None) for function in functions]


def _is_from_signal_handler(error: Exception) -> bool:
    """The job's own handler may run, and raise, in the middle of our code."""
    codes = signal_handler_codes()
    traceback = error.__traceback__
    while traceback and traceback.tb_frame.f_code not in codes:
        traceback = traceback.tb_next
    return traceback is not None


class _ImportWatcher:
    """It is on sys.meta_path only to be told of imports, and never finds anything."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is None:
            emit("import", name)
        for awaited in tuple(_awaited):
            module = sys.modules.get(awaited[0])
            # Any other type, such as a lazy module, might run code when it is looked at.
            if type(module) is type(sys) and awaited[1] in module.__dict__ and awaited in _awaited:
                _awaited.remove(awaited)
                _call(awaited[2])


def _in_child() -> None:
    emit("child")
    if link.reconnect():
        emit("connected")


def _at_exit() -> None:
    emit("exiting")
    emit("exit")
    link.let_go()


def start() -> None:
    os.register_at_fork(before=lambda: emit("forking"), after_in_parent=lambda: emit("forked"))
    # Python ignores what is raised just after a fork, so the job's signal handlers must wait.
    native = sys.modules.get("_rerail_native")
    for step in (native.hold_signals, _in_child, native.release_signals) if native else [_in_child]:
        os.register_at_fork(after_in_child=step)
    atexit.register(_at_exit)
    sys.meta_path.insert(0, _ImportWatcher)
