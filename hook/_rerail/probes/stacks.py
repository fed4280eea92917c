"""Lets the supervisor see where each thread is.

It reads that from outside, so all that it needs is an address. Where it may not, or does not know
this Python, it sends a request. Only a process with lasting threads of its own then answers.
"""

from __future__ import annotations

import sys
from _thread import get_ident

from _rerail import lifecycle, link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

FRAMES_MAX = 120
# An answer must fit in one packet.
THREADS_BYTES_MAX = 48000


def introduce_interpreter() -> None:
    native = sys.modules.get("_rerail_native")
    thread_state, runtime = native.addresses() if native else (None, None)
    link.send(
        "interpreter",
        minor=sys.version_info[1],
        main_thread=get_ident(),
        thread_state=thread_state,
        runtime=runtime,
    )


def frames_of(frame: FrameType | None) -> list[dict[str, object]]:
    frames: list[dict[str, object]] = []
    while frame is not None and len(frames) < FRAMES_MAX:
        code = frame.f_code
        frames.append({"file": code.co_filename, "line": frame.f_lineno, "function": code.co_name})
        frame = frame.f_back
    return frames[::-1]


def answer() -> dict[str, object]:
    """Safe, since it holds the interpreter's lock. A process that keeps that does not answer."""
    stacks = [(thread, frames_of(frame)) for thread, frame in sys._current_frames().items()]
    threads: list[object] = []
    room = THREADS_BYTES_MAX
    for thread, frames in sorted(stacks, key=lambda stack: -len(stack[1])):
        room -= len(ascii(frames))
        if room > 0 and thread != get_ident():
            threads.append({"id": thread, "frames": frames})
    return {"threads": threads}


def at_first_step() -> None:
    if vars(sys.modules["torch.cuda"])["_initialized"] and link.has_request():
        link.answer_requests()


def at_group() -> None:
    if link.has_request():
        link.answer_requests()


def start() -> None:
    link.answers["stacks"] = answer
    lifecycle.on("connected", introduce_interpreter)
    # The threads of CUDA and of a process group last.
    lifecycle.on("first-step", at_first_step)
    lifecycle.on("group", at_group)
