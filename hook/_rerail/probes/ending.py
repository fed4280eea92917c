"""Tells how a process came to end, so that a job which meant to is not restarted.

own-exit    it called sys.exit() with a failing status, and was handling no error
plain-end   it ended with no error and no such call: with status 0, or by `raise SystemExit`
timeout     it runs under the timeout command, which has `seconds` for it and `left` to go
training    Trainer or Lightning has `finished` training, or has begun again
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys
import time

from _rerail import calls, lifecycle, link, peek

# A job that takes this many steps after an error has got past it. Without steps, time tells.
STEPS_PAST_ERROR = 3
SECONDS_PAST_ERROR = 1800
ANCESTORS_MAX = 8
FRAMEWORKS = ("torch", "jax", "tensorflow")
# The module, the class, and its methods for the start and the end of training.
LOOPS = (
    ("transformers.trainer_callback", "CallbackHandler", "on_train_begin", "on_train_end"),
    ("lightning.pytorch.loops.fit_loop", "_FitLoop", "on_run_start", "on_run_end"),
    ("pytorch_lightning.loops.fit_loop", "_FitLoop", "on_run_start", "on_run_end"),
)
# Fields of /proc/PID/stat, counted from the one after the name.
PARENT, FAULTS_OF_CHILDREN, STARTED = 1, 8, 19

_call: dict[str, object] | None = None
_has_outside_reason = False
_steps = 0
_step_of_error: int | None = None
_time_of_error = 0.0
_finished = False
_faults_of_children = 0


def read(pid: object, name: str) -> bytes:
    with open(f"/proc/{pid}/{name}", "rb") as file:
        return file.read()


def stat(pid: object, field: int) -> int:
    return int(read(pid, "stat").rpartition(b")")[2].split()[field])


def seconds_of_timeout(words: list[str]) -> float:
    """Its duration is the first word that is neither an option nor an option's value."""
    while words[0].startswith("-"):
        takes_value = words[0] in ("--signal", "--kill-after") or words[0].lstrip("-vfp") in (
            "s",
            "k",
        )
        words = words[2:] if takes_value else words[1:]
    unit = {"s": 1, "m": 60, "h": 3600, "d": 86400}.get(words[0][-1])
    return float(words[0][:-1]) * unit if unit else float(words[0])


def report_timeout() -> None:
    pid = os.getppid()
    for _ in range(ANCESTORS_MAX):
        program, *words = os.fsdecode(read(pid, "cmdline")).split("\0")
        name = os.path.basename(program)
        if name == "rerail":
            return
        if name == "timeout" and (seconds := seconds_of_timeout(words)):
            started = stat(pid, STARTED) / os.sysconf("SC_CLK_TCK")
            left = started + seconds - time.clock_gettime(time.CLOCK_BOOTTIME)
            link.report("timeout", seconds=seconds, left=left)
        pid = stat(pid, PARENT)


def is_in_signal_handler() -> bool:
    codes = lifecycle.signal_handler_codes()
    return any(frame.f_code in codes for frame in peek.callers())


def on_sys_exit(code: object = None, *_: object) -> None:
    global _call, _has_outside_reason
    status = 0 if code is None else int.__int__(code) if peek.is_a(code, int) else 1  # type: ignore[arg-type]
    error = sys.exc_info()[1]
    # A script that ran a program passes that program's fatal signal on in these ways.
    is_signal = status < -1 or 128 < status < 128 + _signal.NSIG
    if status and (is_signal or peek.is_a(error, Exception) or is_in_signal_handler()):
        _has_outside_reason = True
    # A library may pass the script's own status on, as multiprocessing does.
    user = next(filter(peek.is_users, peek.callers()), None)
    if not status:
        _call = None
    elif user or not _call:
        place = user and {
            "file": user.f_code.co_filename,
            "line": user.f_lineno,
            "function": user.f_code.co_name,
        }
        _call = {"status": status & 255, "frame": place}


def on_exception(_: BaseException) -> None:
    global _has_outside_reason
    _has_outside_reason = True


def on_error_printed(*_: object) -> None:
    global _step_of_error, _time_of_error
    _step_of_error, _time_of_error = _steps, time.monotonic()


def note_training(finished: bool) -> None:
    global _finished
    _finished = finished
    link.report("training", finished=finished)


def on_step() -> None:
    global _steps, _call, _has_outside_reason
    _steps += 1
    _call, _has_outside_reason = None, False
    if _finished:
        note_training(False)


def may_be_a_launcher() -> bool:
    """Its status may be that of a program which it ran, and which the hook cannot see."""
    ran_programs = stat("self", FAULTS_OF_CHILDREN) > _faults_of_children
    return ran_programs and not any(name in sys.modules for name in FRAMEWORKS)


def outlived_its_errors() -> bool:
    if _step_of_error is None:
        return False
    if _steps:
        return _steps - _step_of_error >= STEPS_PAST_ERROR
    return time.monotonic() - _time_of_error >= SECONDS_PAST_ERROR


def at_exit() -> None:
    outlived = outlived_its_errors()
    if _has_outside_reason or "last_value" in vars(sys) or (_step_of_error and not outlived):
        return
    if may_be_a_launcher():
        return
    if _call:
        link.report("own-exit", outlived_errors=outlived, **_call)
    # Its handler may be what raised SystemExit.
    elif not callable(_signal.getsignal(_signal.SIGTERM)):
        link.report("plain-end", outlived_errors=outlived)


def watch_loop(module: str, name: str, begin: str, end: str) -> None:
    loop = vars(sys.modules[module])[name]
    if begin in vars(loop) and end in vars(loop):
        calls.before(loop, begin, lambda *_: note_training(False))
        calls.before(loop, end, lambda *_: note_training(True))


def watch_tracebacks() -> None:
    calls.before(sys.modules["traceback"].TracebackException, "__init__", on_error_printed)


def start() -> None:
    global _faults_of_children
    # The walk ends at a process that is gone or hidden, or at a timeout with unknown options.
    try:  # noqa: SIM105
        report_timeout()
    except (OSError, ValueError, IndexError):
        pass
    _faults_of_children = stat("self", FAULTS_OF_CHILDREN)
    calls.before(sys, "exit", on_sys_exit)
    quitter = sys.modules["_sitebuiltins"].Quitter
    calls.before(quitter, "__call__", lambda _, code=None, *__: on_sys_exit(code))
    lifecycle.on("exception", on_exception)
    lifecycle.on("step", on_step)
    lifecycle.on("exit", at_exit)
    lifecycle.when_imported("traceback", "TracebackException", watch_tracebacks)
    for loop in LOOPS:
        lifecycle.when_imported(loop[0], loop[1], lambda loop=loop: watch_loop(*loop))
