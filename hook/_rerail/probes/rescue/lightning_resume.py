"""Puts Lightning back where it was after the resumed step.

By itself it would start the epoch's data again, with another random state, and by its release skip
or repeat the validation. Here the data is wound forward, what was left after the step is done, and
the loops are told that they are no longer restarting.
"""

from __future__ import annotations

import os
import sys
import warnings
from typing import Any, Callable

from _rerail.probes.rescue import identity, randomness, wrapping
from _rerail.probes.rescue.lightning_files import BATCHES, EPOCH_DONE, VALIDATED


def loaders_of(trainer: Any) -> list[Any]:
    return list(trainer.fit_loop._combined_loader.flattened)


def generators_of(trainer: Any) -> list[Any]:
    owners = [each for one in loaders_of(trainer) for each in (one, getattr(one, "sampler", None))]
    found = [getattr(owner, "generator", None) for owner in owners]
    kind = sys.modules["torch"].Generator
    return list({id(each): each for each in found if isinstance(each, kind)}.values())


def has_only_indices(loaders: list[Any]) -> bool:
    """Whether its batches can be passed over without loading them."""
    data = sys.modules["torch"].utils.data
    is_plain = len(loaders) == 1 and type(loaders[0]).__iter__ is data.DataLoader.__iter__
    return is_plain and not isinstance(loaders[0].dataset, data.IterableDataset)


def pass_over(iterator: Any, count: int) -> None:
    """Not with a `for` over it, since iter() makes Lightning's fetcher start again."""
    for _ in range(count):
        next(iterator, None)


class Resumption:
    def __init__(self, note: identity.Note, rank: int) -> None:
        self.note = note
        # A rank on another machine than the one that saved has none, and goes on with its own.
        self.random = note["random"].get(str(rank))
        self.is_in_epoch = note["stage"] < EPOCH_DONE
        self.is_done = False
        self.max_steps: int | None = None
        self.random_before_iterator: randomness.State = {}

    def set_counters(self, trainer: Any) -> None:
        trainer._checkpoint_connector._loaded_checkpoint["loops"]["fit_loop"].update(
            self.note["loops"]
        )

    def before_loop(self, trainer: Any) -> None:
        loop = trainer.fit_loop.epoch_loop
        if not self.is_in_epoch:
            trainer.should_stop = self.note["stops"]
        elif loop.max_steps == trainer.global_step:
            # Or the loop would not be entered, and the last validation never be run.
            self.max_steps = loop.max_steps
            loop.max_steps += 1
        warnings.filterwarnings("ignore", "You're resuming from a checkpoint that ended before")
        if self.note.get("is_periodic"):
            # Or the callback that wrote it would write it again under another name.
            folder = os.path.dirname(trainer.ckpt_path)
            for callback in trainer.checkpoint_callbacks:
                if str(getattr(callback, "dirpath", "")) == folder:
                    callback._last_global_step_saved = trainer.global_step

    def before_epoch(self, trainer: Any) -> None:
        if self.max_steps is not None:
            trainer.fit_loop.epoch_loop.max_steps = self.max_steps
        torch = sys.modules["torch"]
        for name, value in self.note["metrics"].items():
            metric = torch.tensor(value, device=trainer.strategy.root_device)
            trainer._logger_connector._callback_metrics[name] = metric
        if self.random and not self.is_in_epoch:
            randomness.restore(self.random, generators_of(trainer))

    def before_iterator(self, trainer: Any) -> None:
        self.random_before_iterator = randomness.capture(generators_of(trainer))

    def catch_up(self, trainer: Any, started: Callable[[], object]) -> None:
        """Calls `started` between making the epoch's iterator and taking its first batch."""
        self.is_done = True
        fit = trainer.fit_loop
        epoch, generators = fit.epoch_loop, generators_of(trainer)
        for loop in (fit, epoch, epoch.val_loop):
            loop._restarting = False
            getattr(loop, "on_iteration_done", bool)()
        if not self.is_in_epoch:
            randomness.restore(self.random_before_iterator, generators)
            iter(fit._data_fetcher)
            started()
            return
        self.wind_forward(trainer, started)
        if self.random:
            randomness.restore(self.random, generators)
        trainer.should_stop = self.note["stops"]
        if self.note["stage"] < VALIDATED:
            epoch.on_advance_end(fit._data_fetcher)
        if epoch.done:
            self.forgive_empty_epoch(trainer.lightning_module)

    def batches_done(self, trainer: Any) -> int:
        """After a smaller batch was chosen, the epoch has more of them."""
        progress = trainer.fit_loop.epoch_loop.batch_progress.current
        done: int = self.note["loops"][BATCHES]["current"]["completed"]
        before, now = self.note["epoch_length"], trainer.num_training_batches
        if before and isinstance(now, int) and now != before:
            at_end = done >= before
            done = round(done * now / before)
            done = now if at_end else done - done % trainer.accumulate_grad_batches
        progress.ready = progress.started = progress.processed = progress.completed = done
        return done

    def wind_forward(self, trainer: Any, started: Callable[[], object]) -> None:
        fetcher, loaders = trainer.fit_loop._data_fetcher, loaders_of(trainer)
        done = self.batches_done(trainer)
        if all(hasattr(each, "load_state_dict") for each in loaders):
            started()
        else:
            states = self.random["epoch_start"] if self.random else []
            self.restart_loaders(trainer, states, done, started)
        if fetcher.length is not None:
            fetcher.fetched, fetcher.done = done, done >= fetcher.length

    def restart_loaders(
        self, trainer: Any, states: list[randomness.State], done: int, started: Callable[[], object]
    ) -> None:
        fetcher, loaders = trainer.fit_loop._data_fetcher, loaders_of(trainer)
        generators, by_index = generators_of(trainer), has_only_indices(loaders)
        base = sys.modules["torch"].utils.data.dataloader._BaseDataLoaderIter
        next_index = vars(base)["_next_index"]

        def skipping(iterator: Any) -> Any:
            base._next_index = next_index
            pass_over(iterator._sampler_iter, done)
            return next_index(iterator)

        if states:
            randomness.restore(states[0], generators)
        # A loader with workers hands out its first indices as soon as its iterator is made.
        if by_index and loaders[0].num_workers:
            base._next_index = skipping
        try:
            iter(fetcher)
        finally:
            base._next_index = next_index
        if states:
            randomness.restore(states[-1], generators)
        started()
        if not by_index:
            pass_over(fetcher, done)
        elif not loaders[0].num_workers:
            pass_over(fetcher.combined_loader._iterator.iterators[0]._sampler_iter, done)

    def forgive_empty_epoch(self, module: Any) -> None:
        """The hook for an epoch's end often sums up what its steps have gathered, which is lost.

        So this once it may fail, unless with the very error that ended the earlier attempt.
        """
        name = "on_train_epoch_end"
        hook, own = getattr(module, name), vars(module).get(name)

        def once() -> None:
            vars(module).pop(name)
            vars(module).update({name: own} if own else {})
            try:
                hook()
            except Exception as error:
                if wrapping.describe(error) == self.note.get("error"):
                    raise

        vars(module)[name] = once
