"""Finds the error that a process ends with, however it is printed, for the event `exception`.

sys.excepthook is left alone: rich replaces it, and Hydra and multiprocessing never call it.
"""

from __future__ import annotations

import sys

from _rerail import calls, lifecycle

CHAIN_MAX = 3
LIGHTNING = ("lightning.pytorch.trainer.call", "pytorch_lightning.trainer.call")

# An error itself is never kept, because it holds its frames and their tensors.
_told: list[tuple[int, int, int]] = []


def attribute(error: BaseException, name: str) -> object:
    """An error's own class may redefine these."""
    return vars(BaseException)[name].__get__(error)


def chain_of(error: object) -> list[BaseException]:
    """The error and those that led to it, the earliest first."""
    chain: list[BaseException] = []
    while issubclass(type(error), Exception) and len(chain) < CHAIN_MAX:
        link: BaseException = error  # type: ignore[assignment]
        chain.append(link)
        error = attribute(link, "__cause__")
        if error is None:
            error = attribute(link, "__context__")
    return chain[::-1]


def tell(error: object, again: bool = False) -> None:
    for link in chain_of(error):
        innermost = attribute(link, "__traceback__")
        while getattr(innermost, "tb_next", None):
            innermost = innermost.tb_next  # type: ignore[attr-defined]
        mark = id(link), id(type(link)), id(innermost)
        if again or mark not in _told:
            _told[:] = [*_told[-CHAIN_MAX:], mark]
            lifecycle.emit("exception", link)


def on_sys_exit(status: object = None, *_: object) -> None:
    """Hydra and torch.multiprocessing print the error themselves, and exit while they handle it."""
    if status is not None and not (type(status) in (int, bool) and status == 0):
        tell(sys.exc_info()[1])


def on_print(*_: object) -> None:
    """multiprocessing prints a child's error, and leaves with os._exit()."""
    from _rerail import peek

    if peek.caller().f_code.co_name == "_bootstrap":
        tell(sys.exc_info()[1])


def watch_multiprocessing() -> None:
    lifecycle.when_imported(
        "traceback",
        "print_exc",
        lambda: calls.before(sys.modules["traceback"], "print_exc", on_print),
    )


def watch_lightning(module: str) -> None:
    """Lightning moves the model to the CPU before it lets an error go on."""
    calls.before(sys.modules[module], "_interrupt", lambda *_: tell(sys.exc_info()[1], again=True))


def uncaught() -> object:
    """The error that has ended the program, or None."""
    # At a prompt and under pytest, this is an error that the process outlived.
    is_outlived = "ps1" in vars(sys) or "_pytest" in sys.modules
    return None if is_outlived else vars(sys).get("last_value")


def start() -> None:
    lifecycle.on("exiting", lambda: tell(uncaught()))
    if "_rerail_native" not in sys.modules:
        return
    calls.before(sys, "exit", on_sys_exit)
    lifecycle.when_imported("torch.multiprocessing", "spawn", watch_multiprocessing)
    for module in LIGHTNING:
        lifecycle.when_imported(module, "_interrupt", lambda module=module: watch_lightning(module))
