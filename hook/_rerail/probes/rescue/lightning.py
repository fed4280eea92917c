"""Follows the steps of Lightning's fit(), and resumes it."""

from __future__ import annotations

import glob
import os
import sys
import weakref
from types import FrameType
from typing import Any, Callable

from _rerail import calls
from _rerail.probes.rescue import endings, identity, randomness, training, weights, wrapping
from _rerail.probes.rescue import lightning_files as files
from _rerail.probes.rescue import lightning_resume as resuming
from _rerail.probes.rescue.lightning_files import (
    BATCH_CALLBACKS,
    EPOCH_DONE,
    FINISHED,
    VALIDATED,
    VALIDATION,
)

# Where the ranks leave their random state for a checkpoint of the job's own.
PERIODIC = 9
RELEASES = (2, 2), (3, 0)
TUNERS = ("LearningRateFinder", "BatchSizeFinder")

_installed: set[str] = set()
# The folders that a trainer was given, before Lightning adds a logger's name for the run.
_folders: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()


class LightningTraining(training.Training):
    framework = "lightning"
    suffix = ".ckpt"

    def __init__(self, trainer: Any, own: str | None) -> None:
        super().__init__(trainer.global_rank, trainer.world_size)
        self.trainer = weakref.ref(trainer)
        self.identity = identity.describe(
            self.framework, trainer.lightning_module, "", _folders[trainer], trainer.local_rank
        )
        self.resume = identity.choose(self.identity, self.world, own, files.step_of, files.note_of)
        self.origin = self.resume[1]["origin"] if self.resume else own and os.path.realpath(own)
        self.resumption = self.resume and resuming.Resumption(self.resume[1], self.rank)
        self.generators: list[Any] = []
        # The random state before the epoch's iterator was made, and before its first batch.
        self.epoch_start: list[randomness.State] = []
        self.periodic_path = ""
        self.counters = files.find_counters(trainer)

    def optimizers(self) -> list[Any]:
        trainer = self.trainer()
        return [] if trainer is None else list(trainer.optimizers)

    def before_optimizer_step(self, optimizer: Any) -> None:
        """Where Lightning steps the optimizer, the forward pass is still to come inside it."""
        trainer = self.trainer()
        is_own = any(each is optimizer for each in self.optimizers())
        if trainer and is_own and not trainer.lightning_module.automatic_optimization:
            self.begin_update()

    def bytes_needed(self) -> int:
        trainer: Any = self.trainer()
        states = [list(each.state.values()) for each in trainer.optimizers]
        return weights.bytes_of(weights.tensors_in([trainer.lightning_module.state_dict(), states]))

    def is_settled(self, frame: FrameType | None) -> bool:
        return not self.boundary or self.boundary.stage != BATCH_CALLBACKS

    def random_state(self) -> randomness.State:
        return {**randomness.capture(self.generators), "epoch_start": self.epoch_start}

    def write(self, path: str, boundary: training.Boundary) -> dict[str, object]:
        random = self.random_by_rank(boundary.stage, boundary.random)
        note = self.new_note(boundary.step, boundary.stage, boundary.details, random)
        files.write(self.trainer(), path, note, boundary.details)
        return {}

    def new_note(self, step: int, stage: int, place: files.Place, random: object) -> identity.Note:
        fields = place.for_note(stage)
        if endings.error:
            # If the hook for the epoch's end raised this, a resume must not pass over it.
            fields["error"] = wrapping.describe(endings.error)
        return identity.new_note(self.identity, self.origin, step, stage, random=random, **fields)

    def reach(self, trainer: Any, stage: int) -> None:
        """A batch that only gathered gradients is no boundary, and nor is what follows it."""
        batches = trainer.fit_loop.epoch_loop.batch_progress.total.ready
        if self.is_updating or (self.boundary and self.boundary.details.batches == batches):
            self.note(trainer.global_step, stage, files.Place(trainer, self.counters))


def current_for(trainer: Any) -> LightningTraining | None:
    current = training.current
    if isinstance(current, LightningTraining) and not current.is_finished:
        return current if current.trainer() is trainer else None
    return None


def listener(act: Callable[[LightningTraining, Any], object]) -> Callable[..., None]:
    """For a method of a part of the trainer, such as one of its loops."""

    def call(part: Any, *_: object) -> None:
        if current := current_for(part.trainer):
            act(current, part.trainer)

    return call


def reaching(stage: int) -> Callable[..., None]:
    return listener(lambda current, trainer: current.reach(trainer, stage))


def after_validation(current: LightningTraining, trainer: Any) -> None:
    """After most batches there is none, and then there is nothing new to note."""
    validated = trainer.fit_loop.epoch_loop.val_loop.batch_progress.total.ready
    if current.boundary and current.boundary.details.validated != validated:
        current.reach(trainer, VALIDATED)


def on_restore(arguments: dict[str, Any]) -> None:
    """By now the ranks have met and the model is whole, and nothing has been loaded."""
    trainer = arguments["self"].trainer
    if trainer.state.fn != "fit":
        return
    tuners = [each for each in trainer.callbacks if type(each).__name__ in TUNERS]
    if tuners:
        # A fit() that only tunes has nothing to keep, and is no training of its own.
        other = training.Training(trainer.global_rank, trainer.world_size)
        other.framework = "lightning"
        other.refusal = "this fit() has a LearningRateFinder or a BatchSizeFinder"
        (training.replace if tuners[0]._early_exit else endings.watch)(other)
        return
    own = arguments.get("checkpoint_path")
    current = LightningTraining(trainer, os.fspath(own) if own else None)
    training.replace(current)
    if current.resume:
        arguments["checkpoint_path"] = current.resume[0]


def refusal_for(trainer: Any) -> str:
    strategy, world = trainer.strategy, trainer.world_size
    is_whole = world == 1 or weights.is_copied_to_all(strategy.model, world)
    kinds = {kind.__name__ for kind in type(strategy).__mro__}
    shards = kinds & {"FSDPStrategy", "DeepSpeedStrategy", "ModelParallelStrategy"}
    if shards or not is_whole or weights.is_sharded(trainer.optimizers):
        return training.SHARDED
    plugin = getattr(strategy.checkpoint_io, "checkpoint_io", None) or strategy.checkpoint_io
    if not type(plugin).load_checkpoint.__qualname__.startswith("TorchCheckpointIO."):
        return f"the plugin {type(plugin).__name__} saves checkpoints in its own format"
    return ""


def begin(current: LightningTraining, trainer: Any) -> None:
    """Lightning has loaded what it was given, and has not yet touched the data."""
    current.refusal = refusal_for(trainer)
    if current.can_save:
        current.weights.watch([trainer.lightning_module])
    endings.watch(current)
    if not current.refusal and current.world > 1:
        current.peers = randomness.Peers(current.identity["turn"], current.rank, current.world)
    if current.rank:
        return
    for callback in trainer.checkpoint_callbacks:
        folder = str(getattr(callback, "dirpath", None) or "://")
        if "://" not in folder and not getattr(callback, "save_weights_only", False):
            ending = getattr(callback, "FILE_EXTENSION", ".ckpt")
            pattern = f"{glob.escape(os.path.abspath(folder))}/*{ending}"
            current.report("checkpoint-folder", pattern=pattern)
    if current.resume:
        current.report("resumed", step=trainer.global_step, path=current.resume[0])


def on_hook(trainer: Any, name: str, *_: object) -> None:
    if name not in ("on_before_backward", "on_before_optimizer_step", "on_train_batch_end"):
        return
    current = current_for(trainer)
    if current and name == "on_before_optimizer_step":
        current.begin_update()
    elif current and name == "on_before_backward":
        current.before_backward()
    elif current and current.is_updating:
        current.reach(trainer, BATCH_CALLBACKS)


def before_iterator(fetcher: Any) -> None:
    current = training.current
    trainer = current.trainer() if isinstance(current, LightningTraining) else None
    if trainer is not None and fetcher is trainer.fit_loop._data_fetcher:
        assert isinstance(current, LightningTraining)
        current.generators = resuming.generators_of(trainer)
        current.epoch_start = [randomness.capture(current.generators)]


def before_first_batch(current: LightningTraining) -> None:
    current.epoch_start = [*current.epoch_start[:1], randomness.capture(current.generators)]


def at_epoch_start(loop: Any) -> None:
    """A resume runs the job's loaders and its validation here, and their errors are the job's."""
    current = current_for(loop.trainer)
    if not current or wrapping.is_dropped():
        return
    started = wrapping.guarded(lambda: before_first_batch(current))
    if current.resumption and not current.resumption.is_done:
        current.resumption.catch_up(loop.trainer, started)
    else:
        started()


def resumption_step(name: str) -> Callable[..., None]:
    def act(current: LightningTraining, trainer: Any) -> None:
        if current.resumption and not current.resumption.is_done:
            getattr(current.resumption, name)(trainer)

    return listener(act)


def before_checkpoint(arguments: dict[str, Any]) -> None:
    trainer, path = arguments["self"], os.fspath(arguments.get("filepath", "://"))
    current = current_for(trainer)
    if not current or arguments.get("weights_only") or "://" in path:
        return
    loop = trainer.fit_loop
    epochs, batches = loop.epoch_progress.total, loop.epoch_loop.batch_progress.total
    if epochs.processed > epochs.completed:
        stage = EPOCH_DONE
    elif trainer.validating:
        stage = VALIDATED
    else:
        stage = BATCH_CALLBACKS
    # One that is written in the middle of a step, or of a validation, has no place to go on from.
    has_place = batches.ready == batches.processed and not current.is_updating
    if not has_place or (stage == BATCH_CALLBACKS and batches.completed == batches.processed):
        return
    random = current.random_state()
    if current.peers:
        current.peers.publish(current.updates, PERIODIC, random)
    if not current.rank:
        current.periodic_path = path = os.path.abspath(path)
        by_rank = current.random_by_rank(PERIODIC, random)
        note = current.new_note(
            trainer.global_step, stage, files.Place(trainer, current.counters), by_rank
        )
        identity.keep_note(path, path, {**note, "is_periodic": True})


def after_checkpoint(trainer: Any) -> None:
    current = current_for(trainer)
    if current and current.periodic_path:
        current.report_checkpoint(trainer.global_step, current.periodic_path)
        current.periodic_path = ""


def finish(current: LightningTraining, trainer: Any) -> None:
    current.finish(trainer.global_step, FINISHED, files.Place(trainer, current.counters))


def install(package: str) -> str | None:
    """Returns what it does not know of this release, if anything."""
    fit = sys.modules[f"{package}.loops.fit_loop"]._FitLoop
    epoch = sys.modules[f"{package}.loops.training_epoch_loop"]._TrainingEpochLoop
    fetcher = sys.modules[f"{package}.loops.fetchers"]._DataFetcher
    connector = sys.modules[f"{package}.trainer.connectors.checkpoint_connector"]
    connector, hooks = connector._CheckpointConnector, sys.modules[f"{package}.trainer.call"]
    trainer = sys.modules[f"{package}.trainer.trainer"].Trainer
    used = {
        fit: "run on_advance_start on_advance_end on_run_end",
        epoch: "on_run_start on_advance_end",
        connector: "_restore_modules_and_callbacks restore_loops dump_checkpoint",
        hooks: "_call_callback_hooks",
    }
    for owner, names in used.items():
        if name := wrapping.missing(owner, names):
            return f"has no {name}"
    release = tuple(map(int, sys.modules[package].__version__.split(".")[:2]))
    if not RELEASES[0] <= release < RELEASES[1]:
        return "is older than 2.2, or is version 3 or later"
    before, after = wrapping.before, wrapping.after
    wrapping.change(connector, "_restore_modules_and_callbacks", on_restore)
    before(connector, "restore_loops", resumption_step("set_counters"))
    before(fit, "run", listener(begin))
    before(fit, "run", resumption_step("before_loop"))
    before(fit, "on_advance_start", resumption_step("before_epoch"))
    before(epoch, "on_run_start", resumption_step("before_iterator"))
    wrapping.follow_with_job(epoch, "on_run_start", at_epoch_start)
    before(fetcher, "__iter__", before_iterator)
    before(hooks, "_call_callback_hooks", on_hook)
    before(epoch, "on_advance_end", reaching(VALIDATION))
    after(epoch, "on_advance_end", listener(after_validation))
    after(fit, "on_advance_end", reaching(EPOCH_DONE))
    after(fit, "on_run_end", listener(finish))
    wrapping.change(trainer, "save_checkpoint", before_checkpoint)
    after(trainer, "save_checkpoint", after_checkpoint)
    return None


def watch(module: Any) -> None:
    package = module.__name__.partition(".trainer.")[0]

    def before_a_run(connector: Any, *_: object) -> None:
        """By now all of its modules are loaded. This also runs in a rank that was spawned."""
        trainer = connector.trainer
        given = [getattr(each, "dirpath", None) for each in trainer.checkpoint_callbacks]
        _folders.setdefault(trainer, " ".join(map(str, [trainer.default_root_dir, *given])))
        if package not in _installed:
            _installed.add(package)
            if unknown := install(package):
                version = sys.modules[package].__version__
                endings.turn_off("lightning", f"Lightning {version}", unknown)

    if name := wrapping.missing(module._CheckpointConnector, "_select_ckpt_path"):
        endings.turn_off("lightning", "this release of Lightning", f"has no {name}")
    else:
        calls.before(module._CheckpointConnector, "_select_ckpt_path", before_a_run)
