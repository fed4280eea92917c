"""Sends PyTorch's flight recorder, which holds the latest collectives of this rank.

It is sent when the supervisor asks, and as the process ends. Nothing is done during a step.
"""

from __future__ import annotations

import os
import sys
from _thread import allocate_lock, get_ident
from time import thread_time

from _rerail import lifecycle, link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

C10D = "torch.distributed.distributed_c10d"
# Newer releases keep a recorder for each of these.
BACKENDS = ("gloo", "nccl2", "nccl-lazy", "mpi", "ucc", "xccl2")
# With either of these, reading the stacks starts other programs and takes minutes.
NATIVE_STACKS = ("TORCH_FR_CPP_STACK", "TORCH_NCCL_TRACE_CPP_STACK")
LOCK_SECONDS = 1.0

# That of the process group; 0 before there is one, and once the last dump has been sent.
_world_size = 0
_joining_thread = 0
# Python must not end while the answering thread is inside PyTorch.
_dumping = allocate_lock()


def read_recorders(with_events: bool) -> list[bytes]:
    native = vars(sys.modules["torch._C._distributed_c10d"])
    stacks = all(os.environ.get(name, "0").lower() in ("0", "false") for name in NATIVE_STACKS)
    dumps = []
    if "FlightRecorderHook" in native:
        dumps += [native["_dump_fr_trace"](True, stacks, False, name) for name in BACKENDS]
    elif "_dump_fr_trace" in native:
        dumps.append(native["_dump_fr_trace"](True, stacks, False))
    # The older NCCL backend's recorder looks at CUDA events, which belong to the process group.
    if with_events and "_dump_nccl_trace" in native and sys.modules[C10D].GroupMember.WORLD:
        dump = native["_dump_nccl_trace"]
        takes_options = "includeStackTraces" in (dump.__doc__ or "")
        if takes_options or stacks:
            dumps.append(dump(True, stacks, False) if takes_options else dump())
    return dumps


def without_lazy_imports(work: Callable[[], list[bytes]]) -> list[bytes]:
    """To read stacks PyTorch looks for torch._inductor, and that alone would import it."""
    namespace = vars(sys.modules["torch"])
    load = namespace.get("__getattr__")
    if load is None or "_inductor" in namespace:
        return work()
    thread = get_ident()

    def load_for_others(name: str) -> object:
        if name == "_inductor" and get_ident() == thread:
            raise AttributeError(name)
        return load(name)

    namespace["__getattr__"] = load_for_others
    try:
        return work()
    finally:
        namespace["__getattr__"] = load


def error_in_hand() -> str | None:
    """A "finally" or an "except" that waits for other ranks keeps its error from being printed."""
    if not hasattr(sys, "_current_exceptions"):
        return None
    error: object = sys._current_exceptions().get(_joining_thread)
    error = error[1] if type(error) is tuple else error
    return "" if error is None else type(error).__name__


def new_memory_file() -> int:
    # Conda builds Python against a C library that is too old for the first.
    if hasattr(os, "memfd_create"):
        return os.memfd_create("rerail-flight")
    return os.open("/dev/shm", os.O_TMPFILE | os.O_RDWR, 0o600)


def send(when: str, with_events: bool) -> None:
    import mmap

    began = thread_time()
    data = b"".join(without_lazy_imports(lambda: read_recorders(with_events)))
    memory = new_memory_file()
    try:
        # A write would count among the bytes that show a job to be at work.
        if data:
            os.posix_fallocate(memory, 0, len(data))
            with mmap.mmap(memory, len(data)) as shared:
                shared[:] = data
        link.send(
            "flight",
            memory,
            when=when,
            world_size=_world_size,
            handling=error_in_hand(),
            cpu_seconds=thread_time() - began,
        )
    finally:
        os.close(memory)


def send_in_turn(when: str, with_events: bool = True) -> None:
    global _world_size
    if not _world_size or not _dumping.acquire(timeout=LOCK_SECONDS):
        return
    try:
        if _world_size:
            send(when, with_events)
    finally:
        if when != "asked":
            _world_size = 0
        _dumping.release()


def answer() -> None:
    send_in_turn("asked")


def at_exception(error: BaseException) -> None:
    # After an error of CUDA's, to look at an event would print another.
    send_in_turn("error", with_events=type(error).__name__.startswith("Dist"))


def at_exit() -> None:
    send_in_turn("exit")


def at_group() -> None:
    global _world_size, _joining_thread
    _joining_thread = get_ident()
    _world_size = sys.modules[C10D].GroupMember.WORLD.size()
    if link.send("group"):
        link.answer_requests()


def in_child() -> None:
    global _world_size, _dumping
    _world_size, _dumping = 0, allocate_lock()


def start() -> None:
    link.answers["flight"] = lifecycle.guarded(answer)
    lifecycle.on("group", at_group)
    lifecycle.on("exception", at_exception)
    lifecycle.on("exit", at_exit)
    lifecycle.on("child", in_child)
