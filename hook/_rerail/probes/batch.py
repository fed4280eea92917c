"""For --shrink: sets Trainer's batch, and sees which batch a job really trains with.

RERAIL_SHRINK holds NAME=NUMBER words, which src/run/recover/shrink_plan.h explains. The reports:

trainer        Trainer's `batch`, `accumulation` and `eval_batch`, and the `real` size of its loader
loader         the job has begun to read a DataLoader with batches of this `size`
step-batches   each optimizer step takes `count` batches of this `size`
shrink-failed  the effective batch has changed, so this process ends itself
"""

from __future__ import annotations

import os
import sys
from _weakref import ref

from _rerail import calls, lifecycle, link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# An epoch's end and a step that GradScaler skips make one interval differ, but not so many alike.
INTERVALS_ALIKE = 3
STEPS_WATCHED = 50
LOADERS_MAX = 16

_plan: dict[str, int] = {}
_sizes_before: list[int] = []
_wrapped: set[str] = set()
_trainer: Callable[[], Any] | None = None
_trainer_trains = False
_sizes: set[int] = set()
# For each iterator of a loader: a weak reference, its batch size, and its count at the last step.
_readers: list[list[Any]] = []
_intervals: list[tuple[int, int] | None] = []
_is_measuring = True


def size_of(loader: object) -> int | None:
    """Accelerate and Lightning move the size into a batch sampler."""
    for _ in range(4):
        size = getattr(loader, "batch_size", None)
        if type(size) is int:
            return size
        loader = getattr(loader, "batch_sampler", None)
    return None


def stop(size: int, count: int, wanted: int) -> None:
    link.report("shrink-failed", size=size, count=count, effective=size * count, wanted=wanted)
    raise SystemExit(1)


def shrink_arguments(args: Any) -> None:
    """Only the values that the job first had are changed, so doing it twice does no harm."""
    if args.per_device_eval_batch_size == _plan.get("from_eval_batch"):
        args.per_device_eval_batch_size = _plan["eval_batch"]
    if args.per_device_train_batch_size != _plan.get("from_batch"):
        return
    if args.gradient_accumulation_steps == _plan["from_accumulation"]:
        args.gradient_accumulation_steps = _plan["accumulation"]
        # TRL generates for this many batches at once.
        if type(getattr(args, "steps_per_generation", None)) is int:
            args.steps_per_generation *= _plan["from_batch"] // _plan["batch"]
    if args.gradient_accumulation_steps == _plan["accumulation"]:
        args.per_device_train_batch_size = _plan["batch"]


def on_arguments(args: object, *_: object) -> None:
    """DeepSpeed's "auto" values and TRL's own are worked out from these, just after."""
    watch_transformers()
    shrink_arguments(args)


def fixed_by(args: Any) -> str | None:
    """The setting, if any, that overrules the two arguments."""
    accelerator = getattr(args, "accelerator_config", None)
    settings = getattr(accelerator, "gradient_accumulation_kwargs", None)
    if settings and "num_steps" in settings:
        return "accelerator_config"
    if os.environ.get("ACCELERATE_USE_DEEPSPEED") == "true" and not args.deepspeed:
        return "launcher"
    return "auto_find_batch_size" if getattr(args, "auto_find_batch_size", False) else None


def report_trainer(args: Any, **more: object) -> None:
    link.report(
        "trainer",
        batch=args.per_device_train_batch_size,
        accumulation=args.gradient_accumulation_steps,
        eval_batch=args.per_device_eval_batch_size,
        **more,
    )


def on_trainer(trainer: Any) -> None:
    """A script may have changed its arguments since it made them."""
    global _trainer
    _trainer = ref(trainer)
    shrink_arguments(trainer.args)
    report_trainer(trainer.args, fixed_by=fixed_by(trainer.args))


def on_state(state: Any, *_: object) -> None:
    """Transformers 4.40 to 5.0 resumes with the batch size that the checkpoint's state holds."""
    trainer = _trainer and _trainer()
    if _plan and trainer is not None and getattr(state, "train_batch_size", None):
        state.train_batch_size = min(state.train_batch_size, trainer.args.train_batch_size)


def on_train_begin(handler: Any, args: Any, *_: object) -> None:
    global _trainer_trains
    trainer = _trainer and _trainer()
    if trainer is None or trainer.args is not args:
        return
    _trainer_trains = True
    # TRL's own loaders give all the samples of a generation at once.
    from_trl = str(getattr(type(trainer).get_train_dataloader, "__module__", "")).startswith("trl.")
    real = args.train_batch_size if from_trl else size_of(handler.train_dataloader)
    count = args.gradient_accumulation_steps
    report_trainer(args, real=real, trains=True)
    # A job may have several Trainers, and only one of them is shrunk.
    is_shrunk = count == _plan.get(
        "accumulation"
    ) and args.per_device_train_batch_size == _plan.get("batch")
    wanted = _plan.get("effective")
    if is_shrunk and real and wanted and real * count != wanted:
        stop(real, count, wanted)


LISTENERS = (
    ("transformers.training_args", "TrainingArguments", "__post_init__", on_arguments),
    ("transformers.trainer", "Trainer", "create_accelerator_and_postprocess", on_trainer),
    ("transformers.trainer_callback", "TrainerState", "__post_init__", on_state),
    ("transformers.trainer_callback", "CallbackHandler", "on_train_begin", on_train_begin),
)


def watch_transformers(*_: object) -> None:
    for module, name, method, listener in LISTENERS:
        owner = vars(sys.modules[module]).get(name) if sys.modules.get(module) else None
        if owner and name not in _wrapped and method in vars(owner):
            _wrapped.add(name)
            calls.before(owner, method, listener)


def watch_lazy_imports() -> None:
    """`transformers.Trainer(...)` imports the class and calls it, with no other import between."""
    lazy = sys.modules["transformers.utils.import_utils"]._LazyModule
    if "_get_module" in vars(lazy):
        calls.after(lazy, "_get_module", watch_transformers)


def on_reader(reader: object, loader: object = None, *_: object) -> None:
    size = size_of(loader)
    if size and size not in _sizes and len(_sizes) < LOADERS_MAX:
        _sizes.add(size)
        link.report("loader", size=size)
    if _is_measuring:
        _readers[:] = [each for each in _readers if each[0]() is not None][-LOADERS_MAX:]
        _readers.append([ref(reader), size, None])


def batches_since_last_step() -> tuple[int, int] | None:
    """Their size and number, where they all came from one loader that was already being read."""
    taken = []
    for entry in _readers:
        reader, size, before = entry
        entry[2] = getattr(reader(), "_num_yielded", None)
        if entry[2] and entry[2] != before:
            taken.append((size, entry[2] - before) if size and before else None)
    return taken[0] if len(taken) == 1 and taken[0] and taken[0][1] > 0 else None


def effective_batch_wanted(size: int, count: int) -> int | None:
    """What the effective batch was before the shrink, where that can be told."""
    batch, accumulation = _plan.get("batch"), _plan.get("accumulation")
    if (size, count) == (batch, accumulation) or not batch:
        return None
    if "effective" in _plan or not accumulation:
        return _plan.get("effective")
    # The attempt before failed too soon to be measured, but the sizes of its loaders are known.
    if size == batch or 2 * size in _sizes_before:
        return size * accumulation if count < accumulation else None
    return size * count // 2 if size in _sizes_before and count == accumulation else None


def on_step() -> None:
    global _is_measuring
    if not _is_measuring:
        return
    interval = batches_since_last_step()
    _intervals.append(interval)
    is_steady = _intervals[-INTERVALS_ALIKE:] == [interval] * INTERVALS_ALIKE
    _is_measuring = not _trainer_trains and len(_intervals) < STEPS_WATCHED
    if interval and is_steady:
        _is_measuring = False
        size, count = interval
        link.report("step-batches", size=size, count=count)
        wanted = effective_batch_wanted(size, count)
        if wanted and wanted != size * count:
            stop(size, count, wanted)


def watch_loaders() -> None:
    reader = sys.modules["torch.utils.data.dataloader"]._BaseDataLoaderIter
    calls.before(reader, "__init__", on_reader)


def start() -> None:
    for word in os.environ["RERAIL_SHRINK"].split():
        name, _, number = word.partition("=")
        if name == "loader":
            _sizes_before.append(int(number))
        else:
            _plan[name] = int(number)
    lifecycle.when_imported("torch.utils.data.dataloader", "_BaseDataLoaderIter", watch_loaders)
    lifecycle.when_imported("transformers.utils.import_utils", "_LazyModule", watch_lazy_imports)
    for module, name, _, _ in LISTENERS:
        lifecycle.when_imported(module, name, watch_transformers)
    lifecycle.on("step", on_step)
