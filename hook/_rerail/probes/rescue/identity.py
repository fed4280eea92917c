"""Which training a checkpoint belongs to, and so whether this training may resume it.

A script may train several times, and its model may be edited between two runs. So each checkpoint
has a note. A rescue holds its own. The note of one of the job's checkpoints is kept in the run's
record, since those are never touched. What has no note is not resumed.
"""

from __future__ import annotations

import contextlib
import glob
import hashlib
import json
import os
import re
import sys
import time
from typing import Any, Callable, Dict

from _rerail import lifecycle, link
from _rerail.probes.rescue import randomness, saving, settings

Note = Dict[str, Any]

NOTE_FORMAT = 1
RECORD = os.environ.get("RERAIL_RUN", "")
AGREEMENT_SECONDS = 1800
# What may differ between two attempts at one training: a time in a name, Lightning's count of its
# logs, and the options that a launcher adds, or that rerail changes to shrink or to resume.
TIME = re.compile(
    r"(?<!\d)(20\d\d[-_./]?[01]\d[-_./]?[0-3]\d[\dT_:./ -]*|1\d{9}(?!\d))|version_\d+"
)
CHANGING_OPTION = re.compile(
    r"batch|accum|update.freq|\bm?bsz?\b|resume|ckpt|checkpoint|hydra\.|local.rank"
)
DIFFERENCES = {
    "framework": "it was saved by another framework",
    "command": "it was saved by a script with another name or other arguments",
    "folder": "it was saved by a training with another output folder",
    "model": "the model or its optimizer has changed since it was saved",
}

_trainings = 0
# A checkpoint of a later training waits for that. Until it comes, this is the report to make.
_unclaimed: dict[str, str] = {}
_notes: dict[str, tuple[str, str]] = {}


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=12).hexdigest()


def _command() -> list[str]:
    words, is_value = [os.path.basename(sys.argv[0])], False
    for word in sys.argv[1:]:
        name, equals, _ = word.partition("=")
        is_option = word.startswith("-") or bool(equals)
        is_changing = is_option and bool(CHANGING_OPTION.search(name))
        if not is_changing and (is_option or not is_value):
            words.append(TIME.sub("", word))
        is_value = is_changing and not equals
    return words


def _shape_of(model: Any) -> list[object]:
    is_lazy = sys.modules["torch"].nn.parameter.is_lazy
    shape: list[object] = [getattr(getattr(model, "config", None), "_name_or_path", None)]
    for name, weight in model.named_parameters():
        shape.append((name, None if is_lazy(weight) else tuple(weight.shape), weight.requires_grad))
    for name, module in model.named_modules():
        if buffers := sorted(set(module._buffers) - module._non_persistent_buffers_set):
            shape.append((name, buffers))
        if type(module).__module__ == "torch.nn.modules.activation":
            shape.append((name, type(module).__name__))
    return shape


def describe(framework: str, model: Any, optimizer: str, folder: str, local_rank: int) -> Note:
    """Call it once for each training."""
    global _trainings
    _trainings += 1
    # Each training may have processes of its own, and multiprocessing numbers those.
    processes = sys.modules.get("multiprocessing.process")
    child = processes.current_process()._identity[-1:] if processes else ()
    return {
        "turn": [*(number - local_rank for number in child), _trainings],
        "framework": framework,
        "command": digest(_command()),
        "folder": digest(TIME.sub("", folder)),
        "model": digest((_shape_of(model), optimizer)),
    }


def new_note(identity: Note, origin: str | None, step: int, stage: int, **more: object) -> Note:
    """`origin` is the checkpoint that the script itself gave when this training first began."""
    known = {"format": NOTE_FORMAT, "identity": identity, "origin": origin}
    return {**known, "step": step, "stage": stage, **more}


def _written(file: str) -> int | None:
    try:
        return os.stat(file).st_mtime_ns
    except OSError:
        return None


def _note_name(path: str, step: object) -> str:
    return f"checkpoint-{digest(os.path.realpath(path))}-{step}.json"


def keep_note(path: str, last_file: str, note: Note) -> None:
    """Call it before the checkpoint is written. `last_file` is the last that its writer makes."""
    if not RECORD:
        return
    file = f"{RECORD}/{_note_name(path, note['step'])}"
    # Of a path that is written again and again, the note before this one may still be the true one.
    same_path = [each for each, (of, _) in _notes.items() if of == path and each != file]
    gone = [each for each, (_, last) in _notes.items() if not os.path.exists(last)]
    for each in {*same_path[:-1], *gone}:
        saving.remove(each)
        del _notes[each]
    _notes[file] = path, last_file
    with contextlib.suppress(OSError):
        with open(f"{file}.new", "w") as new:
            new.write(json.dumps({**note, "replaces": _written(last_file)}))
        os.replace(f"{file}.new", file)


def kept_note(path: str, step: object, last_file: str = "") -> Note | None:
    """The newest that any run has kept. The step may be `*`."""
    records = glob.escape(os.path.dirname(RECORD))
    files = glob.glob(f"{records}/*/{_note_name(path, step)}") if RECORD else []
    try:
        with open(max(files, key=os.path.getmtime)) as file:
            note: Note = json.load(file)
    except (OSError, ValueError):
        return None
    # Its writer was killed, and what is there now is older or half old.
    return None if last_file and note.get("replaces") == _written(last_file) else note


def _offered() -> str:
    """After a restart by torchrun itself there may be a newer rescue than the one we were given."""
    if settings.FOLDER and os.environ.get("TORCHELASTIC_RESTART_COUNT", "0") != "0":
        names = [each for each in saving.rescues() if not each[0].endswith(".pt")]
        if names:
            newest, written = max(names, key=lambda each: each[1])
            if written >= (_written(settings.RESUME_FROM) or 0):
                return f"{settings.FOLDER}/{newest}"
    return settings.RESUME_FROM


def _objection(identity: Note, path: str, note: Note, own: str | None, own_step: int) -> str:
    for key, difference in DIFFERENCES.items():
        if note["identity"][key] != identity[key]:
            return difference
    if own is None or os.path.realpath(own) == os.path.realpath(path):
        return ""
    is_of_this_training = (kept_note(own, "*") or {}).get("identity") == identity
    if not is_of_this_training and os.path.realpath(own) != note["origin"]:
        return f"the script asks for another checkpoint, {own}"
    return f"the script's own checkpoint {own} is newer" if own_step > note["step"] else ""


def _ranks_agree(identity: Note, world: int, choice: Note | None) -> bool:
    """A folder that only some machines can see must not make their ranks start elsewhere."""
    store, name = randomness.store(), randomness.key("resume", identity["turn"])
    wish = f"{name}/{choice['step']}/{choice['stage']}" if choice else f"{name}/none"
    store.add(wish, 1)
    store.add(name, 1)
    deadline = time.monotonic() + AGREEMENT_SECONDS
    while choice and store.add(name, 0) < world and time.monotonic() < deadline:
        time.sleep(0.05)
    return not choice or bool(store.add(wish, 0) == world)


def choose(
    identity: Note,
    world: int,
    own: str | None,
    step_of: Callable[[str], int],
    note_of: Callable[[str], Note | None],
) -> tuple[str, Note] | None:
    """What to resume in place of the script's `own` choice. A torn checkpoint's step is -1."""
    path, note, reason = _offered(), None, ""
    if path and not os.path.exists(path):
        reason = "it no longer exists, or this machine cannot see it" if _trainings == 1 else ""
    elif path:
        note = note_of(path)
        if note is None or note.get("format") != NOTE_FORMAT:
            reason = "rerail has no record of which training wrote it" if _trainings == 1 else ""
            note = None
        elif note["identity"]["turn"] != identity["turn"]:
            if note["identity"]["turn"] > identity["turn"] and len(identity["turn"]) == 1:
                _unclaimed["framework"] = identity["framework"]
            note = None
        else:
            _unclaimed.clear()
            reason = _objection(identity, path, note, own, step_of(own) if own else -1)
    choice = None if reason else note
    if world > 1 and not _ranks_agree(identity, world, choice):
        choice, reason = None, "not every rank can see it, so it must be on a shared file system"
    if reason:
        link.report("resumed", framework=identity["framework"], reason=reason)
    return (path, choice) if choice else None


def _at_exit() -> None:
    if _unclaimed:
        reason = "it was saved by a later call of train() or fit(), which the script did not reach"
        link.report("resumed", reason=reason, **_unclaimed)


lifecycle.on("child", _unclaimed.clear)
lifecycle.on("exit", _at_exit)
