"""Tells of a GradScaler that skips every step. The weights stay finite, and nothing is learned."""

from __future__ import annotations

import sys

from _rerail import calls, lifecycle, link, peek

# A scale starts at 65,536 and halves at each skip, so some twenty at the start are normal.
SKIPS = 40
# Gradients that overflow when they are made this much smaller were not numbers to begin with.
DEAD_SCALE = 2.0**-10

_steps = 0
_steps_before = 0
_skips: dict[int, int] = {}


def count_step() -> None:
    global _steps
    _steps += 1


def after_try(arguments: tuple[object, ...], result: object) -> None:
    global _steps_before
    scaler, optimizer = arguments[:2]
    has_stepped, _steps_before = _steps != _steps_before, _steps
    if has_stepped:
        _skips.pop(id(optimizer), None)
        return
    skips = _skips[id(optimizer)] = _skips.get(id(optimizer), 0) + 1
    # The steps of a compiled optimizer are not seen, so the scale is read ever more seldom.
    if skips % SKIPS or (skips // SKIPS) & (skips // SKIPS - 1):
        return
    if peek.of_tensor(peek.attributes(scaler)["_scale"], "item") < DEAD_SCALE:
        link.report(
            "scaler-died", facts={"step": _steps, "own_step": _steps, "skipped_steps": skips}
        )


def start() -> None:
    lifecycle.on("step", count_step)
    calls.after(sys.modules["torch.amp.grad_scaler"].GradScaler, "_maybe_opt_step", after_try)
