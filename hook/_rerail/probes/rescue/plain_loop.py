"""A plain PyTorch loop. Its rescue is one file, which only the user can load.

Nothing outside the loop knows where its data and its counters stand, so it is never resumed.
"""

from __future__ import annotations

import collections
import gc
import itertools
import re
import sys
import weakref
from types import FrameType
from typing import Any

from _rerail import peek
from _rerail.probes.rescue import endings, plain_names, randomness, settings, training, weights

# In these the loop is past the scheduler's and the scaler's part in the last step.
NEXT_STEP = ("torch.nn.modules.", "torch.autograd", "torch.utils.data.")
# A job that makes an optimizer for each sample is not searched each time.
SEARCHES_MAX = 8
COUNTER = re.compile(r"epoch|step|iter|^(i|it|batch_idx)$")
UNFIT = object()


def instances(*kinds: type) -> list[Any]:
    """All of them. The loop is in C, so that no thread finds its objects held by the list."""
    classes, waiting = set(), list(kinds)
    while waiting:
        kind = waiting.pop()
        if id(kind) not in classes:
            classes.add(id(kind))
            waiting += type.__subclasses__(kind)
    objects = gc.get_objects()
    return list(itertools.compress(objects, map(classes.__contains__, map(id, map(type, objects)))))


def outermost_modules() -> list[Any]:
    """Those that have weights and are no part of another."""
    everything = instances(sys.modules["torch"].nn.Module)
    modules = [each for each in everything if "_modules" in peek.attributes(each)]
    parts = {id(part) for each in modules for part in peek.attributes(each)["_modules"].values()}
    return [each for each in modules if id(each) not in parts and _weights_of(each)]


def _weights_of(module: Any) -> set[int]:
    found, seen, waiting = set(), set(), [module]
    while waiting:
        own = peek.attributes(waiting.pop())
        if id(own) not in seen and "_modules" in own:
            seen.add(id(own))
            found |= {id(each) for each in own["_parameters"].values() if each is not None}
            waiting += own["_modules"].values()
    return found


def loadable(value: Any) -> Any:
    """Leaves out what `weights_only=True` would refuse, such as a scheduler's function."""
    if value is None or type(value) in (bool, int, float, str) or peek.is_tensor(value):
        return value
    if isinstance(value, dict):
        pairs = ((loadable(key), loadable(each)) for key, each in value.items())
        kept = {key: each for key, each in pairs if key is not UNFIT and each is not UNFIT}
        if not hasattr(value, "_metadata"):
            return collections.Counter(kept) if isinstance(value, collections.Counter) else kept
        state: Any = collections.OrderedDict(kept)
        state._metadata = value._metadata
        return state
    if isinstance(value, (list, tuple)):
        each = [loadable(each) for each in value]
        if any(one is UNFIT for one in each):
            return UNFIT
        return tuple(each) if isinstance(value, tuple) else each
    if type(value).__module__ == "numpy":
        return loadable(value.tolist())
    return value if isinstance(value, sys.modules["torch"].dtype) else UNFIT


class PlainTraining(training.Training):
    framework = "plain"
    suffix = ".pt"

    def __init__(self) -> None:
        distributed = sys.modules["torch"].distributed
        in_group = distributed.is_available() and distributed.is_initialized()
        rank, world = (distributed.get_rank(), distributed.get_world_size()) if in_group else (0, 1)
        super().__init__(rank, world)
        self.steps: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self.models: list[weakref.ref[Any]] = []
        self.searches = 0

    def optimizers(self) -> list[Any]:
        return list(self.steps)

    def add(self, optimizer: Any) -> None:
        self.steps[optimizer] = 0
        self.searches += 1
        if self.searches > SEARCHES_MAX:
            return
        trained = set(map(id, weights.trained_by(self.optimizers())))
        models = [each for each in outermost_modules() if _weights_of(each) & trained]
        self.models = list(map(weakref.ref, models))
        self.weights.watch(models)
        copied = [each for each in models if weights.is_copied_to_all(each, self.world)]
        if weights.is_sharded([optimizer]):
            self.refusal = training.SHARDED
        elif self.world > 1 and not copied:
            self.refusal = (
                "the model is not wrapped in DDP, so each rank may hold different weights"
            )

    def is_settled(self, frame: FrameType | None) -> bool:
        modules = (str(each.f_globals.get("__name__")) for each in peek.outward(frame))
        return any(module.startswith(NEXT_STEP) for module in modules)

    def bytes_needed(self) -> int:
        return weights.bytes_of(weights.tensors_in([part.state for part in self.find_parts()]))

    def frames(self) -> list[FrameType]:
        """Outermost first."""
        frames = list(peek.outward(sys._current_frames().get(self.thread)))[::-1]
        if error := endings.error:
            frames += [entry.tb_frame for entry in peek.frames(error)]
        return frames

    def find_parts(self) -> list[plain_names.Part]:
        torch = sys.modules["torch"]
        optimizers = self.optimizers()
        trained = [model for each in self.models if (model := each()) is not None]
        schedulers = vars(torch.optim.lr_scheduler)
        kinds = [schedulers["LRScheduler"], schedulers["ReduceLROnPlateau"]]
        own = {id(each.param_groups) for each in optimizers}
        found = [
            each
            for each in instances(*kinds)
            if id(getattr(getattr(each, "optimizer", None), "param_groups", None)) in own
        ]
        inner = {id(part) for each in found for part in vars(each).get("_schedulers", ())}
        scalers = instances(getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler)
        return plain_names.name_parts(
            self.frames(),
            models=trained,
            other_models=[each for each in outermost_modules() if id(each) not in map(id, trained)],
            optimizers=optimizers,
            schedulers=[each for each in found if id(each) not in inner],
            scalers=[each for each in scalers if each.is_enabled()],
        )

    def write(self, path: str, boundary: training.Boundary) -> dict[str, object]:
        torch = sys.modules["torch"]
        parts = self.find_parts()
        state = {part.key: loadable(part.state) for part in parts}
        counters = {
            name: value
            for frame in filter(peek.is_users, self.frames())
            for name, value in peek.variables(frame).items()
            if type(value) is int and name.islower() and COUNTER.search(name)
        }
        random = randomness.tensor_of(boundary.random["cpu"])
        state["rerail"] = {"steps": boundary.step, "counters": counters, "random_state": random}
        with open(path, "wb") as file:
            torch.save(state, file)
        torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        final = f"{settings.FOLDER}/step-{boundary.step}{self.suffix}"
        options = 'map_location="cpu", weights_only=True'
        first = f"rescue = torch.load({plain_names.quote(final)}, {options})"
        return {"lines": [first, *(part.line for part in parts)]}


def is_nested() -> bool:
    """An optimizer may wrap another, or call the step of the class that it derives from."""
    steps = [
        frame
        for frame in peek.callers()
        if frame.f_code.co_name == "wrapper"
        and frame.f_globals.get("__name__") == "torch.optim.optimizer"
    ]
    return len(steps) > 1


def why_no_step_is_whole() -> str:
    torch = sys.modules["torch"]
    if torch._C._current_graph_task_id() != -1:
        return "the weights are updated one by one during the backward pass"
    if torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
        return "the steps are replayed from a CUDA graph, where rerail cannot count them"
    return ""


def is_in_a_pool() -> bool:
    """Its parent ends such a worker with TERM when all is well."""
    processes = sys.modules.get("multiprocessing.process")
    return bool(processes and processes.current_process().daemon)


def before_step(optimizer: Any) -> None:
    current = training.current
    if current is None and not is_in_a_pool():
        current = PlainTraining()
        current.add(optimizer)
        endings.watch(current)
    if current and not current.is_finished:
        current.before_optimizer_step(optimizer)
    if not isinstance(current, PlainTraining) or current.refusal or is_nested():
        return
    if optimizer not in current.steps:
        current.add(optimizer)
    current.refusal = current.refusal or why_no_step_is_whole()
    if current.refusal:
        endings.watch(current)
    else:
        current.begin_update()


def after_step(optimizer: Any) -> None:
    current = training.current
    if isinstance(current, PlainTraining) and current.is_updating and not is_nested():
        current.steps[optimizer] += 1
        current.note(max(current.steps.values()), stage=1)
