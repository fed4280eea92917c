"""Splits each step into the wait for the loader, the wait for other ranks, and the rest.

It reads only the host's clocks, and sends a summary of each window of steps. Those clocks do not
show when a GPU works, so there it also passes on the times that DDP takes on the GPU for itself.
"""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from _weakref import ref
from collections import deque
from time import perf_counter, thread_time

from _rerail import calls, lifecycle, link, loaders, peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# A window lasts a share of the training so far, so an old job is judged over minutes.
WINDOWS_IN_AGE = 40
WINDOW_SECONDS_MIN, WINDOW_SECONDS_MAX = 0.5, 30.0
WINDOW_STEPS_MIN, STEPS_KEPT = 3, 256
# DDP times its first ten passes, which warm up, and then every hundredth.
DDP_WARM_UP, DDP_LOOK_STEPS, DDP_TIMES_KEPT = 10, 10, 12
OTHER_DEVICES = ("torch_xla", "torch_npu", "habana_frameworks")


class Training:
    """What is known of a process that has taken a step."""

    def __init__(self, now: float) -> None:
        self.began = self.window_began = now
        self.window_due = now + WINDOW_SECONDS_MIN
        self.count = self.window_first = 1
        self.queued = seconds_queued()
        self.begin_step(now)
        # The batches of each, and its seconds: in all, for the loader, and for other ranks.
        self.steps: deque[tuple[int, float, float, float]] = deque(maxlen=STEPS_KEPT)
        self.loader_workers: int | None = None
        self.sends_to_one = False
        self.ddp_waits: deque[tuple[int, int]] = deque(maxlen=DDP_TIMES_KEPT)

    def begin_step(self, now: float) -> None:
        # Only this thread's waits count: one that fetches ahead may wait at no cost.
        self.thread = get_ident()
        self.step_began = now
        self.loader = self.peers = self.asked = self.entered = 0.0
        self.batches = self.depth = 0
        self.starts_pass = False


_training: Training | None = None
_has_peers = _follows_peers = False
_ddp: list[Callable[[], object]] = []


def before_batch(*_: object) -> None:
    if (own := _training) and own.thread == get_ident():
        own.asked = perf_counter()


def after_batch(iterator: object, _: object) -> None:
    if (own := _training) and own.asked and own.thread == get_ident():
        own.loader += perf_counter() - own.asked
        own.asked = 0.0
        own.batches += 1
        state = object.__getattribute__(iterator, "__dict__")
        own.starts_pass |= state.get("_num_yielded") == 0
        own.loader_workers = state.get("_num_workers")


def before_meeting(*_: object) -> None:
    """In a call that may wait for other ranks, the wait is the time spent off the processor."""
    if (own := _training) and own.thread == get_ident():
        own.depth += 1
        if own.depth == 1:
            own.entered = perf_counter() - thread_time()


def after_meeting(*_: object) -> None:
    if (own := _training) and own.depth and own.thread == get_ident():
        own.depth -= 1
        if not own.depth:
            own.peers += perf_counter() - thread_time() - own.entered


def note_send(*_: object) -> None:
    if _training:
        _training.sends_to_one = True


def note_ddp(arguments: tuple[object, ...], _: object) -> None:
    _ddp[:] = [*(each for each in _ddp if each() is not None), ref(arguments[0])]


def seconds_queued() -> float:
    """For which this thread was ready to run, and the processors were all taken."""
    try:
        with open("/proc/thread-self/schedstat", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) / 1e9
    except OSError as error:
        # With no number it is not the kernel's, but from the job's own signal handler.
        if error.errno is None:
            raise
        return 0.0


def is_on_gpu() -> bool:
    modules = (sys.modules.get(name) for name in ("torch.cuda", "torch.xpu"))
    return any(vars(each).get("_initialized") for each in modules if each) or any(
        name in sys.modules for name in OTHER_DEVICES
    )


def read_ddp(training: Training) -> None:
    """How long the gradients' exchange went on after the last of them was computed."""
    living = [model for model in (each() for each in _ddp) if model is not None]
    logger: Any = peek.attributes(living[0]).get("logger") if len(living) == 1 else None
    times = logger._get_ddp_logging_data().ints_map if logger is not None else {}
    number, exchange = times.get("iteration", 0), times.get("backward_comm_time", 0)
    is_new = number > (training.ddp_waits[-1][0] if training.ddp_waits else DDP_WARM_UP)
    if is_new and exchange > 0:
        hidden = times.get("backward_compute_comm_overlap_time", 0)
        training.ddp_waits.append((number, max(exchange - hidden, 0) // 1000))


def mean(values: list[float]) -> float:
    return sum(values) / len(values)


def standard_error(values: list[float]) -> float:
    middle, count = mean(values), len(values)
    return float((sum((each - middle) ** 2 for each in values) / (count - 1) / count) ** 0.5)


def summarise(training: Training, now: float) -> dict[str, float]:
    # A step that took more batches than most has an evaluation in it.
    usual = sorted(each[0] for each in training.steps)[len(training.steps) * 2 // 3]
    regular = [each[1:] for each in training.steps if each[0] <= usual]
    whole, loader, peers = map(list, zip(*regular))
    work = sorted(each[0] - each[1] - each[2] for each in regular)
    before, training.queued = training.queued, seconds_queued()
    return {
        "span": now - training.window_began,
        "step": mean(whole),
        "loader": mean(loader),
        "peers": mean(peers),
        # The median, which logging or saving now and then does not move.
        "work": work[(len(work) - 1) // 2],
        "work_error": standard_error(work),
        "loader_error": standard_error(loader),
        "queued": (training.queued - before) / (training.count - training.window_first),
    }


def end_window(training: Training, now: float) -> None:
    window = {name: max(round(value * 1e6), 0) for name, value in summarise(training, now).items()}
    link.send(
        "pace",
        window={"first": training.window_first, "last": training.count, **window},
        gpu=is_on_gpu(),
        pipeline=training.sends_to_one,
        ddp_waits=list(training.ddp_waits),
        loader_workers=training.loader_workers if type(training.loader_workers) is int else None,
        cpus=len(os.sched_getaffinity(0)),
    )
    training.steps.clear()
    training.window_first, training.window_began = training.count, now
    length = (now - training.began) / WINDOWS_IN_AGE
    training.window_due = now + min(max(length, WINDOW_SECONDS_MIN), WINDOW_SECONDS_MAX)


def end_step() -> None:
    global _training
    now = perf_counter()
    if _has_peers and not _follows_peers:
        follow_peers()
    training = _training
    if training is None:
        _training = Training(now)
        return
    training.count += 1
    # The first batch of an epoch, or of an evaluation, is always slow.
    if not training.starts_pass and training.thread == get_ident():
        whole = now - training.step_began
        training.steps.append((training.batches, whole, training.loader, training.peers))
    training.begin_step(now)
    if _ddp and not training.count % DDP_LOOK_STEPS and is_on_gpu():
        read_ddp(training)
    if now >= training.window_due and len(training.steps) >= WINDOW_STEPS_MIN:
        end_window(training, now)


def follow_peers() -> None:
    """After the first step, when it is known whether the job is on a GPU."""
    global _follows_peers
    _follows_peers = True
    native = sys.modules["torch._C._distributed_c10d"]
    for name in ("send", "recv", "recv_anysource"):
        calls.before(native.ProcessGroup, name, note_send)
    if is_on_gpu():
        return
    for owner, name in (
        (sys.modules["torch.autograd"], "_engine_run_backward"),
        (sys.modules["torch.distributed"], "_broadcast_coalesced"),
        (native.Work, "wait"),
    ):
        if name in vars(owner):
            calls.before(owner, name, before_meeting)
            calls.after(owner, name, after_meeting)


def at_group() -> None:
    global _has_peers
    world = sys.modules["torch.distributed.distributed_c10d"].GroupMember.WORLD
    if world.size() > 1 and not _has_peers:
        _has_peers = True
        ddp = sys.modules["torch.nn.parallel.distributed"].DistributedDataParallel
        calls.after(ddp, "_ddp_init_helper", note_ddp)


def in_child() -> None:
    global _training
    _training = None


def start() -> None:
    lifecycle.on("step", end_step)
    lifecycle.on("batch-asked", before_batch)
    lifecycle.on("batch", after_batch)
    lifecycle.on("group", at_group)
    lifecycle.on("child", in_child)
    lifecycle.when_imported(
        "torch.utils.data.dataloader", "_MultiProcessingDataLoaderIter", loaders.follow
    )
