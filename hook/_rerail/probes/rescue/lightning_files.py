"""Lightning's checkpoint: what its own code dumps, with the counters of the last completed step."""

from __future__ import annotations

import copy
import json
import pickletools
import sys
import zipfile
from operator import attrgetter
from typing import Any

from _rerail import peek
from _rerail.probes.rescue import identity

# What is next after a step: its callbacks, a validation, the end of the epoch, and a new epoch.
BATCH_CALLBACKS, VALIDATION, VALIDATED, EPOCH_DONE, FINISHED = 1, 2, 3, 4, 5
NOTE = "rerail"
BATCHES = "epoch_loop.batch_progress"
EPOCHS = "epoch_progress"
COUNTERS = (
    EPOCHS,
    BATCHES,
    "epoch_loop.scheduler_progress",
    "epoch_loop.automatic_optimization.optim_progress",
    "epoch_loop.manual_optimization.optim_step_progress",
    "epoch_loop.val_loop.batch_progress",
)
NUMBERS = (int, float, bool)


def find_counters(trainer: Any) -> dict[tuple[str, ...], dict[str, Any]]:
    """The attributes of each object that counts, by its keys in the checkpoint.

    Copying these is much faster than the loops' own state_dict().
    """
    found = {}
    waiting: list[tuple[tuple[str, ...], Any]]
    waiting = [((name,), attrgetter(name)(trainer.fit_loop)) for name in COUNTERS]
    while waiting:
        keys, counter = waiting.pop()
        own = found[keys] = vars(counter)
        waiting += [((*keys, key), each) for key, each in own.items() if type(each) not in NUMBERS]
    return found


def _is_numbers(value: object) -> bool:
    if type(value) is list:
        return all(type(each) in NUMBERS for each in value)
    return type(value) in NUMBERS


class Place:
    """What moves on after a step, apart from the random state."""

    def __init__(self, trainer: Any, counters: dict[tuple[str, ...], dict[str, Any]]) -> None:
        fit = trainer.fit_loop
        epoch = fit.epoch_loop
        self.batches = epoch.batch_progress.total.ready
        self.validated = epoch.val_loop.batch_progress.total.ready
        self.counters = dict(zip(counters, map(dict.copy, counters.values())))
        self.logged_steps = epoch.on_save_checkpoint()
        loaders = fit._combined_loader.flattened if fit._combined_loader is not None else ()
        has_state = any(hasattr(each, "state_dict") for each in loaders)
        self.loaders = copy.deepcopy(fit.on_save_checkpoint()) if has_state else {}
        self.epoch_length = fit.max_batches
        self.stops = bool(trainer.should_stop)
        self.metrics = dict(trainer._logger_connector._callback_metrics)
        # A scheduler may be stepped by hand in a hook that a resume will run again.
        self.schedulers = [
            {key: value for key, value in vars(each.scheduler).items() if _is_numbers(value)}
            for each in trainer.lr_scheduler_configs
        ]
        self.rates = [[group.get("lr") for group in one.param_groups] for one in trainer.optimizers]

    def for_note(self, stage: int) -> dict[str, object]:
        """The counters are put as they are between two batches, which every release can resume."""
        loops: dict[str, Any] = {"epoch_loop.state_dict": self.logged_steps}
        for keys, own in self.counters.items():
            counts = loops
            for key in keys:
                counts = counts.setdefault(key, {})
            counts.update({key: each for key, each in own.items() if type(each) in NUMBERS})
        for counts in (loops[BATCHES]["total"], loops[BATCHES]["current"]):
            counts["completed"] = counts["processed"]
        if stage >= EPOCH_DONE:
            for counts in (loops[EPOCHS]["total"], loops[EPOCHS]["current"]):
                counts["completed"] = counts["processed"]
            loops[BATCHES]["current"] = dict.fromkeys(loops[BATCHES]["current"], 0)
            loops[BATCHES]["is_last_batch"] = False
        metrics = {
            name: value.item()
            for name, value in self.metrics.items()
            if peek.is_tensor(value) and value.numel() == 1 and not value.is_complex()
        }
        length = self.epoch_length if isinstance(self.epoch_length, int) else None
        return {"loops": loops, "metrics": metrics, "epoch_length": length, "stops": self.stops}


def write(trainer: Any, path: str, note: identity.Note, place: Place) -> None:
    checkpoint = trainer._checkpoint_connector.dump_checkpoint(False)
    checkpoint["loops"]["fit_loop"].update(note["loops"], state_dict=place.loaders)
    checkpoint["epoch"] = note["loops"][EPOCHS]["current"]["processed"]
    for state, earlier in zip(checkpoint["lr_schedulers"], place.schedulers):
        state.update({key: earlier[key] for key in state if key in earlier})
    for state, rates in zip(checkpoint["optimizer_states"], place.rates):
        for group, rate in zip(state.get("param_groups", ()), rates):
            if _is_numbers(rate):
                group["lr"] = rate
    with open(path, "wb") as file:
        sys.modules["torch"].save({NOTE: json.dumps(note), **checkpoint}, file)


def _first_values(path: str) -> dict[str, Any]:
    """Our note and the step, which come first. Nothing is unpickled, so no code is run."""
    found: dict[str, Any] = {}
    key: Any = None
    try:
        with zipfile.ZipFile(path) as archive:
            name = next(each for each in archive.namelist() if each.endswith("/data.pkl"))
            with archive.open(name) as pickled:
                for operation, value, _ in pickletools.genops(pickled):
                    if "PUT" in operation.name or value is None:
                        continue
                    if key in (NOTE, "global_step"):
                        found[key] = value
                    if key == "global_step":
                        break
                    key = value
    except (OSError, ValueError, StopIteration, zipfile.BadZipFile):
        pass
    return found


def step_of(path: str) -> int:
    step = _first_values(path).get("global_step")
    return step if isinstance(step, int) else -1


def note_of(path: str) -> identity.Note | None:
    text = _first_values(path).get(NOTE)
    return json.loads(text) if text else identity.kept_note(path, step_of(path), path)
