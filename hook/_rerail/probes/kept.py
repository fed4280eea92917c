"""Tells how much more the tensors on the GPU take than they once did, between steps.

The driver cannot tell that from PyTorch's cache, which grows in healthy jobs too. The figures are
the allocator's own, so the GPU is not asked.
"""

from __future__ import annotations

import sys
from time import monotonic

from _rerail import lifecycle, link

READING_SECONDS = 0.5
# What a large batch holds is gone in one of this many readings.
READINGS = 4
FIRST_REPORT_BYTES = 8 << 20


class Kept:
    def __init__(self) -> None:
        self.next_reading = 0.0
        self.readings: list[int] = []
        self.least = sys.maxsize
        self.next_report = 0

    def after_step(self) -> None:
        now = monotonic()
        if now < self.next_reading:
            return
        self.next_reading = now + READING_SECONDS
        cuda = vars(sys.modules["torch.cuda"])
        native = sys.modules["torch"]._C
        if not cuda["_initialized"] or native._cuda_isInBadFork():
            return
        held = 0
        for gpu in range(native._cuda_getDeviceCount()):
            held += native._cuda_memoryStats(gpu)["allocated_bytes"]["all"]["current"]
        self.take(held)

    def take(self, held: int) -> None:
        """Reports at the start and at each doubling, so a report is at least half of the truth."""
        self.readings = [*self.readings[1 - READINGS :], held]
        self.least = min(self.least, held)
        grown = min(self.readings) - self.least
        if grown >= self.next_report and link.report("tensors-kept", bytes=grown):
            self.next_report = max(2 * grown, FIRST_REPORT_BYTES)


def start() -> None:
    lifecycle.on("step", Kept().after_step)
