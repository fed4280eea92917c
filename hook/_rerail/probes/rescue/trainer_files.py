"""Trainer's checkpoint: a folder that its own code writes, with our note beside the rest."""

from __future__ import annotations

import contextlib
import copy
import json
import os
import sys
from types import SimpleNamespace
from typing import Any, Iterator

from _rerail.probes.rescue import identity, randomness, saving, weights

STATE = "trainer_state.json"
NOTE = "rerail.json"
WEIGHTS = (".safetensors", "model.bin", "index.json")


def _read(path: str) -> Any:
    try:
        with open(path) as file:
            found = json.load(file)
    except (OSError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def step_of(path: str) -> int:
    return int((_read(f"{path}/{STATE}") or {}).get("global_step", -1))


def note_of(path: str) -> identity.Note | None:
    return _read(f"{path}/{NOTE}") or identity.kept_note(path, step_of(path), f"{path}/{STATE}")


def own_checkpoint(given: Any, options: Any) -> str | None:
    """What the script's own `resume_from_checkpoint` stands for."""
    if given is True:
        last = sys.modules["transformers.trainer_utils"].get_last_checkpoint
        given = os.path.isdir(options.output_dir) and last(options.output_dir)
    return os.fspath(given) if given else None


def bytes_needed(trainer: Any) -> int:
    is_adapter = hasattr(trainer.model, "peft_config")
    model = weights.trained_by([trainer.optimizer]) if is_adapter else trainer.model.state_dict()
    return weights.bytes_of(weights.tensors_in([model, list(trainer.optimizer.state.values())]))


def _stand_in(trainer: Any, folder: str, note: identity.Note) -> Any:
    """A trainer that believes it is alone, and has no hub and no older checkpoints to rotate."""
    other = copy.copy(trainer)
    other.state = copy.deepcopy(trainer.state)
    other.state.num_input_tokens_seen = note["tokens"]
    other.args = copy.copy(trainer.args)
    alone = SimpleNamespace(process_index=0, local_process_index=0, num_processes=1)
    alone.distributed_type = sys.modules["accelerate"].DistributedType.NO
    vars(other.args).update(
        distributed_state=alone,
        output_dir=folder,
        push_to_hub=False,
        save_only_model=False,
        save_strategy=type(trainer.args.save_strategy)("no"),
        save_total_limit=None,
    )
    other._save_rng_state = lambda _: None
    return other


@contextlib.contextmanager
def _quiet_and_on_any_rank(model: Any) -> Iterator[None]:
    """Transformers 5 shows a progress bar, and writes weights only on rank 0."""
    logging = vars(sys.modules["transformers.utils.logging"])
    name = "should_save_on_this_rank"
    asking = [vars(each) for each in model.modules() if hasattr(type(each), name)]
    showed_bars, logging["_tqdm_active"] = logging.get("_tqdm_active"), False
    for each in asking:
        each[name] = bool
    try:
        yield
    finally:
        logging["_tqdm_active"] = showed_bars
        for each in asking:
            del each[name]


def _let_trainer_write(trainer: Any, folder: str, note: identity.Note) -> None:
    own, plain = type(trainer), sys.modules["transformers.trainer"].Trainer
    # A subclass's way of saving may be the very thing that failed. Trainer's will do in its place,
    # unless the subclass also has its own way of loading.
    loaders = ("_load_from_checkpoint", "_load_optimizer_and_scheduler")
    loads_plainly = all(getattr(own, name) is getattr(plain, name) for name in loaders)
    kinds = [own, plain] if loads_plainly and own is not plain else [own]
    for kind in kinds:
        other = _stand_in(trainer, folder, note)
        other.__class__ = kind
        try:
            kind._save_checkpoint(other, trainer.model_wrapped, None)
            return
        except Exception:
            if kind is kinds[-1]:
                raise
            saving.remove(folder)


def _write_random_states(trainer: Any, folder: str, states: dict[int, randomness.State]) -> None:
    torch = sys.modules["torch"]
    for rank, state in states.items():
        fields = {
            "python": randomness.python_state(state),
            "numpy": sys.modules["numpy"].random.get_state(),
            "cpu": randomness.tensor_of(state["cpu"]),
        }
        if "numpy" in state:
            fields["numpy"] = randomness.numpy_state(state)
        if "cuda" in state:
            cuda = randomness.tensor_of(state["cuda"])
            is_distributed = trainer.args.parallel_mode.value == "distributed"
            fields["cuda"] = [cuda] * torch.cuda.device_count() if is_distributed else cuda
        elif torch.cuda.is_available():
            # Trainer looks for it wherever there is a card, even one that is not used.
            fields["cuda"] = []
        name = f"rng_state_{rank}.pth" if trainer.args.world_size > 1 else "rng_state.pth"
        torch.save(fields, f"{folder}/{name}")


def write(
    trainer: Any, path: str, note: identity.Note, random: dict[int, randomness.State]
) -> None:
    outer = f"{path}/writing"
    with _quiet_and_on_any_rank(trainer.model):
        _let_trainer_write(trainer, outer, note)
    written = f"{outer}/checkpoint-{note['step']}"
    for name in os.listdir(written):
        os.rename(f"{written}/{name}", f"{path}/{name}")
    saving.remove(outer)
    names = [name for _, _, files in os.walk(path) for name in files]
    if step_of(path) != note["step"] or not any(name.endswith(WEIGHTS) for name in names):
        raise weights.Refusal("the trainer's own code did not write a complete checkpoint")
    if "training_args.bin" in names:
        sys.modules["torch"].save(trainer.args, f"{path}/training_args.bin")
    _write_random_states(trainer, path, random)
    with open(f"{path}/{NOTE}", "w") as file:
        json.dump(note, file)
