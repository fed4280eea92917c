"""Holds a launcher's kill back until the ranks have had their time to save."""

from __future__ import annotations

import sys
from typing import Any

from _rerail.probes.rescue import settings, wrapping

# What torchrun and torch.multiprocessing wait by themselves, between TERM and KILL.
THEIR_SECONDS = 30


def slow_torchrun(module: Any) -> None:
    def wait_longer(arguments: dict[str, Any]) -> None:
        arguments["timeout"] = max(arguments.get("timeout", THEIR_SECONDS), settings.GRACE)

    if "timeout" in wrapping.parameters(module.PContext.close):
        wrapping.change(module.PContext, "close", wait_longer)


def slow_spawn(module: Any) -> None:
    """The wait that follows its TERM is the last before its KILL. Only newer releases name it."""

    def wait_longer(arguments: dict[str, Any]) -> None:
        if arguments.get("timeout") == THEIR_SECONDS:
            arguments["timeout"] = settings.GRACE

    name = "_join_procs_with_timeout"
    if settings.GRACE > THEIR_SECONDS and not wrapping.missing(module.ProcessContext, name):
        wrapping.change(module.ProcessContext, name, wait_longer)


def slow_lightning(module: Any) -> None:
    """Rank 0 starts the others, and kills all with no warning when one has failed."""

    def save_first(_: object) -> None:
        if endings := sys.modules.get(f"{__package__}.endings"):
            endings.save_before_kill(is_fatal=True)

    if not wrapping.missing(module._ChildProcessObserver, "_terminate_all"):
        wrapping.before(module._ChildProcessObserver, "_terminate_all", save_first)
