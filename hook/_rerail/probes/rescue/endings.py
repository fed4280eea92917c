"""Starts a save when the process is about to end, and then lets it end as it would have.

After an error the save comes last, once the traceback is out. So an error that the script catches
and outlives saves nothing, and a save that goes wrong cannot hide the error.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import contextlib
import os
import sys
import time
from _thread import allocate_lock, get_ident

from _rerail import calls, errors, lifecycle, peek
from _rerail.probes.rescue import saving, settings, training

native = sys.modules["_rerail_native"]

# The thread that trains is not paused inside these, since the save may need their locks.
HOLD_LOCKS = ("importlib", "logging", "threading", "queue", "tqdm", "warnings", "_rerail")
# For a process that had already failed when it was told to stop, to end by itself.
EXIT_SECONDS = 5

_is_listening = False
_catching_in = 0
_starting = allocate_lock()
_save: saving.Save | None = None
_was_told_to_stop = False
# Set once the process is ending with an error.
_status: int | None = None
# That error, only while its save runs, since it holds the job's frames.
error: BaseException | None = None


def watch(new: training.Training) -> None:
    """From now on, this is the training to save."""
    global _is_listening, _catching_in
    training.replace(new)
    if not settings.FOLDER:
        return
    new.known_files = set(saving.rescues())
    if not _is_listening:
        _is_listening = True
        calls.before(sys, "exit", on_sys_exit)
        calls.after(_signal, "signal", on_new_handler)
        lifecycle.on("exception", on_exception)
        lifecycle.on("exit", on_exit)
        lifecycle.on("child", in_child)
    if new.refusal and not new.rank:
        # Said now, since no TERM is caught for it.
        new.report("rescue", reason=new.refusal)
    elif not new.refusal and _catching_in != os.getpid():
        _catching_in = os.getpid()
        catch_term()


def in_child() -> None:
    global _save, _status, _was_told_to_stop, _starting
    _save, _status, _was_told_to_stop, _starting = None, None, False, allocate_lock()
    native.release_term()


def is_lightnings(handler: object) -> bool:
    """Its handler acts only after the batch, and under DDP it may deadlock. So it has to wait."""
    parts = getattr(handler, "signal_handlers", None)
    return type(handler).__name__ == "_HandlersCompose" and all(
        type(getattr(part, "__self__", None)).__name__ == "_SignalConnector" for part in parts or ()
    )


def catch_term() -> None:
    hold = is_lightnings(_signal.getsignal(_signal.SIGTERM))
    native.catch_term(on_term, (saving.SECONDS + settings.GRACE) / 2, hold)


def on_new_handler(arguments: tuple[object, ...], _: object) -> None:
    if arguments[0] == _signal.SIGTERM and _catching_in == os.getpid():
        catch_term()


def on_term(is_held: int) -> None:
    """Runs in a thread of its own."""
    global _was_told_to_stop
    _was_told_to_stop = True
    if is_held:
        save_before_kill(is_fatal=not is_lightnings(_signal.getsignal(_signal.SIGTERM)))
        return
    # The job's own handler is in charge, but cannot run if the main thread is stuck.
    deadline = time.monotonic() + saving.SECONDS
    time.sleep(saving.SECONDS / 2)
    if training.current and not training.current.is_finished:
        save(deadline=deadline)


def save_before_kill(is_fatal: bool) -> None:
    had_failed = _status is not None
    save(go_on=had_failed or not is_fatal)
    if had_failed:
        time.sleep(EXIT_SECONDS)


def on_exception(raised: BaseException) -> None:
    """A child of multiprocessing may run no atexit function. Lightning may yet be outlived."""
    names = {frame.f_code.co_name for frame in peek.outward(sys._getframe())}
    if "_bootstrap" in names and not names & {"_interrupt", "on_sys_exit"}:
        save_at_end(1, raised)


def on_sys_exit(status: object = None, *_: object) -> None:
    """The models may be gone by the time that the process ends."""
    code = status if isinstance(status, int) else int(status is not None)
    if is_main_thread() and code and isinstance(sys.exc_info()[1], Exception):
        # The other probes look first.
        errors.on_sys_exit(status)
        save_at_end(code, sys.exc_info()[1])
    elif is_main_thread() and is_cut_short():
        save_at_end(code)


def on_exit() -> None:
    global _catching_in
    if isinstance(errors.uncaught(), Exception):
        save_at_end(1, sys.last_value)
    elif is_cut_short() and _status is None:
        save_at_end(0)
    _catching_in = 0
    native.release_term()
    if _status is None:
        wait_for_term()
    if _save and not _save.is_done and _status is None:
        save()
    if _save and not _save.is_done and _status is not None:
        # Python would end that thread inside PyTorch, which aborts the process.
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os._exit(_status)


def is_main_thread() -> bool:
    return bool(get_ident() == sys.modules["threading"].main_thread().ident)


def is_cut_short() -> bool:
    return _was_told_to_stop and training.current is not None and not training.current.is_finished


def wait_for_term() -> None:
    """A TERM that came first would have ended the process, so it still does."""
    while native.term_is_held():
        with contextlib.suppress(Exception):
            time.sleep(0.02)


def save_at_end(status: int, raised: BaseException | None = None) -> None:
    global _status, error
    if _status is None:
        wait_for_term()
    _status, error = status, raised
    try:
        save(has_stopped=True)
    finally:
        error = None


def save(has_stopped: bool = False, go_on: bool = True, deadline: float | None = None) -> None:
    """Returns when the save has ended or its time is up. Without `go_on`, training stays paused."""
    global _save
    current = training.current
    if current is None or current.refusal:
        return
    has_stopped = has_stopped and current.thread not in {*sys._current_frames()} - {get_ident()}
    with _starting:
        is_repeat = _save and _save.training is current and _save.boundary is current.boundary
        if _save is None or (_save.is_done and not is_repeat):
            _save = saving.Save(current, has_stopped, deadline or time.monotonic() + saving.SECONDS)
            try:
                native.call_in_thread(_save.run)
            except MemoryError:
                _save.is_done = True
                current.report("rescue", reason="the process could not start a thread to save")
    _save.has_stopped |= has_stopped
    try:
        wait_for(_save)
    finally:
        _save.give_up()
        if go_on:
            current.is_stopping = current.is_sealed = False
    grace_ends = _save.deadline + (settings.GRACE - saving.SECONDS) / 2
    while _save.unfinished and time.monotonic() < grace_ends:
        time.sleep(0.01)


def wait_for(running: saving.Save) -> None:
    current = running.training
    while not running.is_done and time.monotonic() < running.deadline:
        # Such as the error for a loader worker that has died.
        with contextlib.suppress(Exception):
            if current.is_sealed and not current.is_waiting and _status is None:
                native.call_in_main(pause)
            time.sleep(0.01)


def pause() -> None:
    """Runs in the main thread, between any two lines. Without rerail it would be dead by now."""
    current = training.current
    if not current or not current.is_sealed or current.thread != get_ident():
        return
    frame = sys._getframe().f_back
    while frame:
        if str(frame.f_globals.get("__name__")).partition(".")[0] in HOLD_LOCKS:
            return
        frame = frame.f_back
    current.wait()


def turn_off(framework: str, library: str, lacks: str) -> None:
    """For a release whose inside is not the one that this probe knows."""
    reason = f"rerail does not know {library}, which {lacks}"
    unknown = training.Training(0, 1)
    unknown.framework, unknown.refusal = framework, reason
    watch(unknown)
    if settings.RESUME_FROM:
        unknown.report("resumed", reason=reason)
