"""Follows the steps of Transformers' Trainer, and resumes it.

After a step come its callbacks, an evaluation and a checkpoint, and the same again at the end of an
epoch. Trainer's own resume skips them. Here the stage is noted, and a resume does what was left, so
an evaluation that raised is run again.
"""

from __future__ import annotations

import contextlib
import glob
import os
import sys
import time
import weakref
from types import FrameType
from typing import Any, Callable

from _rerail import calls, peek
from _rerail.probes.rescue import (
    endings,
    identity,
    randomness,
    trainer_files,
    training,
    weights,
    wrapping,
)

# Each of the two rounds has its callbacks, then its evaluation, then its checkpoint.
STEP_CALLBACKS, STEP_EVALUATION, STEP_CHECKPOINT, STEP_DONE = 1, 2, 3, 4
EPOCH_EVALUATION, EPOCH_CHECKPOINT, EPOCH_DONE, FINISHED = 5, 6, 7, 8
FOLLOW_UP = "_maybe_log_save_evaluate"

_is_installed = False
_follow_up_parameters: tuple[str, ...] = ()
# What each trainer's call of train() decided, until its loop begins.
_plans: weakref.WeakKeyDictionary[Any, Plan] = weakref.WeakKeyDictionary()


class Plan:
    def __init__(self, trainer: Any, arguments: dict[str, Any]) -> None:
        options = trainer.args
        self.trainer = weakref.ref(trainer)
        self.ignored_keys = arguments.get("ignore_keys_for_eval")
        self.identity = identity.describe(
            "trainer",
            trainer.model,
            str(options.optim),
            os.path.abspath(options.output_dir),
            options.local_process_index,
        )
        own = trainer_files.own_checkpoint(arguments.get("resume_from_checkpoint"), options)
        self.resume = identity.choose(
            self.identity, options.world_size, own, trainer_files.step_of, trainer_files.note_of
        )
        self.origin = self.resume[1]["origin"] if self.resume else own and os.path.realpath(own)


class TrainerTraining(training.Training):
    framework = "trainer"

    def __init__(self, trainer: Any, plan: Plan) -> None:
        super().__init__(trainer.args.process_index, trainer.args.world_size)
        self.trainer, self.plan = weakref.ref(trainer), plan
        self.stage = STEP_DONE
        self.random_to_restore: randomness.State | None = None
        self.is_sharded = is_sharded(trainer)
        if self.is_sharded:
            self.refusal = training.SHARDED
        elif any(word in str(trainer.args.optim).lower() for word in ("lomo", "layerwise")):
            self.refusal = "this optimizer changes the weights during the backward pass"

    def optimizers(self) -> list[Any]:
        trainer = self.trainer()
        return [] if trainer is None or trainer.optimizer is None else [trainer.optimizer]

    def before_optimizer_step(self, optimizer: Any) -> None:
        if any(each.param_groups is optimizer.param_groups for each in self.optimizers()):
            self.begin_update()

    def bytes_needed(self) -> int:
        return trainer_files.bytes_needed(self.trainer())

    def is_settled(self, frame: FrameType | None) -> bool:
        return self.stage != STEP_CALLBACKS

    def write(self, path: str, boundary: training.Boundary) -> dict[str, object]:
        note = self.new_note(boundary.step, boundary.stage, boundary.details)
        random = self.random_by_rank(boundary.stage, boundary.random)
        trainer_files.write(self.trainer(), path, note, random)
        return {}

    def new_note(self, step: int, stage: int, details: dict[str, object]) -> identity.Note:
        return identity.new_note(self.plan.identity, self.plan.origin, step, stage, **details)

    def details(self) -> dict[str, object]:
        trainer: Any = self.trainer()
        state, control = trainer.state, trainer.control
        return {
            "evaluates": bool(control.should_evaluate),
            "saves": bool(control.should_save),
            "stops_early": bool(control.should_training_stop)
            and state.global_step < state.max_steps,
            "tokens": int(state.num_input_tokens_seen),
        }

    def reach(self, stage: int) -> None:
        trainer: Any = self.trainer()
        self.note(trainer.state.global_step, stage, self.details())
        self.stage = stage


def is_sharded(trainer: Any) -> bool:
    world = trainer.args.world_size
    if trainer.is_fsdp_enabled or trainer.is_deepspeed_enabled:
        return True
    is_whole = world == 1 or weights.is_copied_to_all(trainer.model_wrapped, world)
    return not is_whole or weights.is_sharded([trainer.optimizer])


def listener(part: str, act: Callable[[TrainerTraining, Any], object]) -> Callable[..., None]:
    """Acts only where the method's owner is the trainer that trains, or that part of it."""

    def call(owner: object, *_: object) -> None:
        current = training.current
        if isinstance(current, TrainerTraining) and not current.is_finished:
            trainer = current.trainer()
            if trainer is not None and owner is (getattr(trainer, part) if part else trainer):
                act(current, trainer)

    return call


def on_train(arguments: dict[str, Any]) -> None:
    trainer = arguments["self"]
    _plans.pop(trainer.callback_handler, None)
    if arguments.get("trial") is not None:
        return
    plan = _plans[trainer.callback_handler] = Plan(trainer, arguments)
    if plan.resume:
        arguments["resume_from_checkpoint"] = plan.resume[0]


def begin(handler: Any) -> None:
    plan = _plans.get(handler)
    trainer = plan.trainer() if plan else None
    if not plan or trainer is None:
        unplanned = training.Training(0, 1)
        unplanned.framework = "trainer"
        unplanned.refusal = "this is a hyperparameter search, or train() did not start it"
        endings.watch(unplanned)
        return
    current = TrainerTraining(trainer, plan)
    if current.can_save:
        current.weights.watch([trainer.model])
    endings.watch(current)
    if current.can_save and current.world > 1:
        current.peers = randomness.Peers(plan.identity["turn"], current.rank, current.world)
    if not current.rank and not trainer.args.save_only_model:
        folder = glob.escape(os.path.abspath(trainer.args.output_dir))
        current.report("checkpoint-folder", pattern=f"{folder}/checkpoint-[0-9]*")
    if plan.resume and not current.rank:
        current.report("resumed", step=trainer.state.global_step, path=plan.resume[0])


def catch_up(handler: Any) -> None:
    """Does what was left after the resumed step. This is the job's own code, and may raise."""
    current = training.current
    if not isinstance(current, TrainerTraining) or _plans.get(handler) is not current.plan:
        return
    if not current.plan.resume or wrapping.is_dropped():
        return
    trainer: Any = current.trainer()
    path, note = current.plan.resume
    stage = current.stage = note["stage"]
    stops = note["stops_early"] or trainer.state.global_step >= trainer.state.max_steps
    if not current.is_sharded:
        trainer._load_rng_state(path)
        control = trainer.control
        control.should_evaluate = note["evaluates"] and stage in (STEP_EVALUATION, EPOCH_EVALUATION)
        control.should_save = note["saves"] and stage not in (STEP_DONE, EPOCH_DONE, FINISHED)
        control.should_training_stop = stops
        if stage == STEP_CALLBACKS:
            trainer.control = handler.on_step_end(trainer.args, trainer.state, control)
        if stage < STEP_DONE:
            follow_up(trainer, current.plan)
        epoch = trainer.state.epoch
        ends_epoch = trainer.control.should_training_stop or abs(epoch - round(epoch)) < 1e-9
        if ends_epoch and stage <= STEP_DONE:
            trainer.control = handler.on_epoch_end(trainer.args, trainer.state, trainer.control)
        if ends_epoch and stage < EPOCH_DONE:
            follow_up(trainer, current.plan)
        current.random_to_restore = randomness.capture()
    if stops or trainer.control.should_training_stop:
        skip_the_loop()


def follow_up(trainer: Any, plan: Plan) -> None:
    values = {
        "tr_loss": sys.modules["torch"].zeros((), device=trainer.args.device),
        "model": trainer.model_wrapped,
        "epoch": int(trainer.state.epoch),
        "ignore_keys_for_eval": plan.ignored_keys,
        "start_time": time.time(),
    }
    names = [name for name in _follow_up_parameters[1:] if name != "learning_rate"]
    getattr(trainer, FOLLOW_UP)(*map(values.get, names))


def skip_the_loop() -> None:
    """Trainer looks whether to stop only after a step, so it would train one step too many.

    Its next act is `for epoch in range(...)`, and that call alone is given an empty range.
    """
    loop = next(each for each in peek.callers() if each.f_code.co_name == "_inner_training_loop")
    code, names = loop.f_code, loop.f_globals

    def empty_once(*arguments: int) -> range:
        if sys._getframe(1).f_code is not code:
            return range(*arguments)
        del names["range"]
        return range(0)

    names["range"] = empty_once


def after_random_state_is_loaded(current: TrainerTraining, _: Any) -> None:
    if current.random_to_restore:
        randomness.restore(current.random_to_restore)
        current.random_to_restore = None


def keep_epoch(arguments: tuple[Any, ...], skipping: Any) -> None:
    """Accelerate before 1.0 shuffles the rest of a resumed epoch as if it were the first."""
    current = training.current
    if isinstance(current, TrainerTraining) and current.plan.resume:
        with contextlib.suppress(AttributeError, IndexError):
            skipping.iteration = arguments[0].iteration


def before_step_callbacks(current: TrainerTraining, trainer: Any) -> None:
    # A step that the scaler has skipped is a step too. One that a resume repeats is not.
    if current.stage != STEP_CALLBACKS or current.boundary:
        current.begin_update()
    current.reach(STEP_CALLBACKS)


def after_callbacks(evaluation: int) -> Callable[[TrainerTraining, Any], None]:
    def act(current: TrainerTraining, trainer: Any) -> None:
        has_more = trainer.control.should_evaluate or trainer.control.should_save
        current.reach(evaluation if has_more else done_after(evaluation))

    return act


def done_after(stage: int) -> int:
    return STEP_DONE if stage <= STEP_DONE else EPOCH_DONE


def after_follow_up(current: TrainerTraining, _: Any) -> None:
    if current.stage != done_after(current.stage):
        current.reach(done_after(current.stage))


def checkpoint_path(trainer: Any) -> str:
    return os.path.abspath(f"{trainer.args.output_dir}/checkpoint-{trainer.state.global_step}")


def before_checkpoint(current: TrainerTraining, trainer: Any) -> None:
    done = done_after(current.stage)
    if current.stage in (STEP_EVALUATION, EPOCH_EVALUATION):
        current.reach(current.stage + 1)
    if not current.rank and not trainer.args.save_only_model:
        path = checkpoint_path(trainer)
        note = current.new_note(trainer.state.global_step, done, current.details())
        identity.keep_note(path, f"{path}/{trainer_files.STATE}", note)


def after_checkpoint(current: TrainerTraining, trainer: Any) -> None:
    if not current.rank and not trainer.args.save_only_model:
        current.report_checkpoint(trainer.state.global_step, checkpoint_path(trainer))


def before_backward(current: TrainerTraining, trainer: Any) -> None:
    if trainer.accelerator.sync_gradients:
        current.before_backward()


def finish(current: TrainerTraining, trainer: Any) -> None:
    current.finish(trainer.state.global_step, FINISHED, current.details())


def what_is_unknown(module: Any, handler: type) -> str | None:
    trainer = module.Trainer
    used = f"train {FOLLOW_UP} _inner_training_loop _save_checkpoint _load_rng_state save_model"
    events = "on_train_begin on_step_begin on_step_end on_epoch_end on_train_end"
    if name := wrapping.missing(trainer, used) or wrapping.missing(handler, events):
        return f"has no {name}"
    known = "self tr_loss grad_norm model trial epoch ignore_keys_for_eval start_time learning_rate"
    if set(wrapping.parameters(vars(trainer)[FOLLOW_UP])) - set(known.split()):
        return f"has new arguments in {FOLLOW_UP}"
    major = int(sys.modules["transformers"].__version__.partition(".")[0])
    return None if major in (4, 5) else "is neither version 4 nor version 5"


def install(handler: object, *_: object) -> None:
    """When the first trainer is made, by when all of its modules are loaded."""
    global _is_installed, _follow_up_parameters
    module = sys.modules.get("transformers.trainer")
    if _is_installed or module is None:
        return
    _is_installed = True
    handlers = sys.modules["transformers.trainer_callback"].CallbackHandler
    if unknown := what_is_unknown(module, handlers):
        version = sys.modules["transformers"].__version__
        endings.turn_off("trainer", f"Transformers {version}", unknown)
        return
    trainer, before, after = module.Trainer, wrapping.before, wrapping.after
    _follow_up_parameters = wrapping.parameters(vars(trainer)[FOLLOW_UP])
    wrapping.change(trainer, "train", on_train)
    before(handlers, "on_train_begin", lambda handler, *_: begin(handler))
    wrapping.follow_with_job(handlers, "on_train_begin", catch_up)
    after(trainer, "_load_rng_state", listener("", after_random_state_is_loaded))
    if "skip_first_batches" in vars(module):
        calls.after(module, "skip_first_batches", keep_epoch)

    accelerate = sys.modules["accelerate"]
    before(accelerate.Accelerator, "backward", listener("accelerator", before_backward))
    events = "callback_handler"
    if not wrapping.missing(handlers, "on_pre_optimizer_step"):
        begin_update = listener(events, lambda current, _: current.begin_update())
        before(handlers, "on_pre_optimizer_step", begin_update)
    before(handlers, "on_step_end", listener(events, before_step_callbacks))
    after(handlers, "on_step_end", listener(events, after_callbacks(STEP_EVALUATION)))
    after(handlers, "on_epoch_end", listener(events, after_callbacks(EPOCH_EVALUATION)))
    before(trainer, "_save_checkpoint", listener("", before_checkpoint))
    after(trainer, "_save_checkpoint", listener("", after_checkpoint))
    after(trainer, FOLLOW_UP, listener("", after_follow_up))
    # For a subclass that has a follow-up of its own.
    before(handlers, "on_step_begin", listener(events, after_follow_up))
    before(handlers, "on_train_end", listener(events, finish))


def watch(callbacks: Any) -> None:
    wrapping.before(callbacks.CallbackHandler, "__init__", install)
