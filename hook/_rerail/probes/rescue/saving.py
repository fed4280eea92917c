"""One save. It runs in a thread of its own, so that whoever waits for it can give up."""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import re
import shutil
import sys
import time
from typing import Iterator

from _rerail.probes.rescue import settings, wrapping
from _rerail.probes.rescue.training import Training
from _rerail.probes.rescue.weights import Refusal

# What is left of the grace is for saying why, and for ending as the process would have.
SECONDS = settings.GRACE - min(1.5, settings.GRACE / 5)
SETTLE_SECONDS = min(2, SECONDS / 4)
# Rank 0's buffers and callbacks are the ones that a framework saves, so it goes first if it can.
HEAD_START_SECONDS = min(0.3, SECONDS / 10)
SPARE_BYTES = 1 << 20
RESCUE = re.compile(r"step-(\d+)(\.ckpt|\.pt)?")
UNFINISHED = ".step-"
TORN = "the job ended in the middle of an update of the weights"


def rescues() -> dict[tuple[str, int], int]:
    """The step of each rescue in the folder, by its name and the time at which it was written."""
    found = {}
    with contextlib.suppress(OSError):
        for entry in os.scandir(settings.FOLDER):
            if match := RESCUE.fullmatch(entry.name):
                found[entry.name, entry.stat().st_mtime_ns] = int(match[1])
    return found


def size_text(size: float) -> str:
    power = next((power for power in (3, 2) if size >= 1024**power), 1)
    return f"{size / 1024**power:.1f} {' KMG'[power]}iB"


def remove(path: str) -> None:
    with contextlib.suppress(OSError):
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        else:
            os.unlink(path)


def sync(path: str, with_contents: bool) -> None:
    """A full disk may show only now, and a node that fails may lose what is not synced."""
    if with_contents and os.path.isdir(path):
        for entry in os.scandir(path):
            sync(entry.path, True)
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def turn() -> Iterator[bool]:
    """One rank saves while the others wait here, which also keeps a launcher from killing it.

    Gives False on a file system without locks, where several may write at once.
    """
    path = f"{settings.FOLDER}/.lock"
    while True:
        os.makedirs(settings.FOLDER, exist_ok=True)
        with open(path, "a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not os.path.samestat(os.fstat(lock.fileno()), os.stat(path)):
                    continue
                is_locked = True
            except OSError as error:
                # The rank before us has removed the file.
                if error.errno in (errno.ENOENT, errno.ESTALE):
                    continue
                is_locked = False
            try:
                yield is_locked
                return
            finally:
                remove(path)


def reason_for(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return str(error)
    text = str(error)
    if any(os.strerror(number) in text for number in (errno.ENOSPC, errno.EDQUOT)):
        return f"there is no room in {settings.FOLDER}"
    if "CUDA error" in text:
        return f"the GPU's memory can no longer be read ({wrapping.describe(error)})"
    return f"the save failed with {wrapping.describe(error)}"


class Save:
    def __init__(self, training: Training, has_stopped: bool, deadline: float) -> None:
        """`has_stopped` says that the thread that trains will not finish an update."""
        self.training, self.has_stopped, self.deadline = training, has_stopped, deadline
        self.began = time.monotonic()
        self.is_done = self.is_given_up = False
        self.boundary = training.boundary
        self.unfinished = ""

    def run(self) -> None:
        try:
            self.save()
        except BaseException as error:
            if not self.is_given_up:
                self.training.report("rescue", reason=reason_for(error))
        finally:
            self.is_done = True

    def give_up(self) -> None:
        if self.is_given_up or self.is_done:
            return
        self.is_given_up = True
        if self.training.saved_step is None:
            self.training.report(
                "rescue",
                reason=f"the save did not end within --grace, which is {settings.GRACE:g} s",
            )
        if self.unfinished:
            sys.modules["_rerail_native"].call_in_thread(self.remove_unfinished)

    def remove_unfinished(self) -> None:
        remove(self.unfinished)
        remove(f"{settings.FOLDER}/.lock")
        self.unfinished = ""

    def save(self) -> None:
        training = self.training
        while training.unreported:
            training.report("checkpoint", **training.unreported.pop(0))
        if wrapping.is_dropped():
            raise Refusal(f"rerail could not follow the steps, because of {wrapping.last_error}")
        self.stop_training()
        boundary = self.boundary = training.boundary
        if not training.optimizers():
            if training.is_finished or training.framework == "plain":
                return
            raise Refusal("the script had already deleted its trainer")
        if boundary is None:
            raise Refusal("no step was completed in this attempt")
        if training.saved_step == boundary.step:
            return
        if training.rank:
            time.sleep(HEAD_START_SECONDS)
        with turn() as is_locked:
            if not self.was_just_saved(boundary.step):
                self.check_and_write(is_locked)

    def stop_training(self) -> None:
        training = self.training
        training.is_stopping = True
        patience = self.began + (0 if self.has_stopped else SECONDS / 2)
        while training.is_updating:
            if self.has_stopped or time.monotonic() > patience:
                raise Refusal(TORN)
            time.sleep(0.002)
        patience = time.monotonic() + SETTLE_SECONDS
        while not (self.has_stopped or training.is_waiting or time.monotonic() > patience):
            if training.is_settled(sys._current_frames().get(training.thread)):
                break
            time.sleep(0.002)
        training.is_sealed = True
        while training.is_noting and not self.has_stopped:
            time.sleep(0.002)

    def was_just_saved(self, step: int) -> bool:
        """By another rank, which may be a step behind, or by this one at a TERM."""
        training = self.training
        if training.world == 1 and training.saved_step is None:
            return False
        new = [each for name, each in rescues().items() if name not in training.known_files]
        return any(each >= step - 1 for each in new)

    def check_and_write(self, is_locked: bool) -> None:
        training, weights = self.training, self.training.weights
        boundary, optimizers = training.boundary, training.optimizers()
        assert boundary
        weights.wait_for_cards(self.began + SECONDS / 2)
        weights.check_finite(optimizers)
        weights.check_unchanged(optimizers)
        for name in os.listdir(settings.FOLDER):
            if is_locked and name.startswith(UNFINISHED):
                remove(f"{settings.FOLDER}/{name}")
        needed, free = training.bytes_needed() + SPARE_BYTES, shutil.disk_usage(settings.FOLDER)
        # Some file systems give no figures at all.
        if free.total and free.free < needed:
            raise Refusal(
                f"the disk has {size_text(free.free)} free and the state needs {size_text(needed)}"
            )
        name = f"step-{boundary.step}{training.suffix}"
        unfinished = self.unfinished = f"{settings.FOLDER}/.{name}.{os.urandom(4).hex()}"
        try:
            with weights.buffers.as_at_the_step():
                fields = training.write(unfinished, boundary)
            weights.check_unchanged(optimizers)
            sync(unfinished, with_contents=True)
            if not self.is_given_up:
                self.put_in_place(unfinished, name, boundary.step, fields)
        finally:
            remove(unfinished)
            self.unfinished = ""

    def put_in_place(
        self, unfinished: str, name: str, step: int, fields: dict[str, object]
    ) -> None:
        path = f"{settings.FOLDER}/{name}"
        # An attempt that began from zero must not remove the work of one that got further.
        passed = [each for (each, _), at in rescues().items() if each != name and at <= step]
        older = [f"{settings.FOLDER}/{each}" for each in passed]
        if os.path.isdir(path):
            os.rename(path, f"{unfinished}.old")
            older.append(f"{unfinished}.old")
        os.rename(unfinished, path)
        self.training.saved_step = step
        seconds = round(time.monotonic() - self.began, 3)
        self.training.report("rescue", step=step, path=path, seconds=seconds, **fields)
        sync(settings.FOLDER, with_contents=False)
        for each in older:
            # A kill must not leave half of a folder under a rescue's name.
            with contextlib.suppress(OSError):
                os.rename(each, f"{unfinished}.going")
                remove(f"{unfinished}.going")
