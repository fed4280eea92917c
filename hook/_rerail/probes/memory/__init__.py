"""Reports what holds a GPU's memory at the moment when PyTorch's allocator runs out of it.

The allocator calls us before it raises. So it does not matter who catches the error, or what they
free or move afterwards. src/diagnose/memory_sum.c does the sums.
"""

from __future__ import annotations

import sys
from time import monotonic, thread_time

from _rerail import compiler, lifecycle, link, peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The supervisor keeps only so many reports. Of later ones the last is sent, at the end.
SENT_AT_ONCE = 4
# A job that runs out on purpose, again and again, loses this long and then this share of its time.
FREE_SECONDS = 0.1
SHARE_OF_TIME = 0.01


class Watcher:
    def __init__(self) -> None:
        self.steps = 0
        self.sent = 0
        self.unsent: dict[str, Any] | None = None
        # The allocator's figures for the last error, where there was no time to look further.
        self.passed_over: dict[str, Any] | None = None
        self.credit, self.credit_at = FREE_SECONDS, monotonic()

    def on_step(self) -> None:
        self.steps += 1

    def has_time(self) -> bool:
        now = monotonic()
        self.credit = min(self.credit + (now - self.credit_at) * SHARE_OF_TIME, FREE_SECONDS)
        self.credit_at = now
        return self.credit > 0

    def on_shortage(self, gpu: int, requested: int, limit: int, free: int) -> None:
        from _rerail.probes.memory import measure, stack

        figures = {"steps": self.steps, **measure.allocator(gpu, requested, limit, free)}
        self.passed_over = figures
        if not self.has_time():
            return
        began = thread_time()
        self.passed_over, self.unsent = None, measure.job(figures, stack.running())
        self.credit -= thread_time() - began
        if self.sent < SENT_AT_ONCE:
            self.send()

    def on_exception(self, error: BaseException) -> None:
        from _rerail.probes.memory import measure, stack

        if self.passed_over and peek.class_name(error) == "OutOfMemoryError":
            frames = [entry.tb_frame for entry in peek.frames(error)]
            self.unsent = measure.job(self.passed_over, stack.Stack(frames))
            self.passed_over = None
        self.send()

    def send(self) -> None:
        if self.unsent:
            link.report("memory", **self.unsent)
            self.sent, self.unsent = self.sent + 1, None

    def in_child(self) -> None:
        self.unsent = self.passed_over = None


def attach() -> None:
    native = sys.modules["torch"]._C
    # Other allocators take no observer.
    if native._cuda_getAllocatorBackend() != "native":
        return
    # All of it is imported now, and not while the job is short of memory.
    from _rerail.probes.memory import batches, measure  # noqa: F401

    watcher = Watcher()
    lifecycle.on("step", watcher.on_step)
    lifecycle.on("exception", watcher.on_exception)
    lifecycle.on("exit", watcher.send)
    lifecycle.on("child", watcher.in_child)
    observer = compiler.unseen(lifecycle.guarded(watcher.on_shortage))
    native._cuda_attach_out_of_memory_observer(observer)
    batches.watch()


def wait_for_cuda() -> None:
    """Attaching would start CUDA, so it waits until the job does that."""
    cuda = vars(sys.modules["torch.cuda"])
    if cuda["_initialized"]:
        attach()
    else:
        cuda["_queued_calls"].append((compiler.unseen(lifecycle.guarded(attach)), []))


def start() -> None:
    lifecycle.when_imported("torch.cuda", "_lazy_init", wait_for_cuda)
