"""The fixed cost of training: what is on the GPU now, and what the first step will still add.

Whatever is said to be still to come is a lower bound, since a verdict may rest on it.
"""

from __future__ import annotations

from _rerail import peek
from _rerail.probes.memory import tensors
from _rerail.probes.memory.tensors import get, torch
from _rerail.probes.memory.walk import values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _rerail.probes.memory.walk import Walk

# For each of PyTorch's optimizers: how many copies of a weight it keeps, and the options that add
# one each.
COPIES = {
    "SGD": (0, "momentum"),
    "Adam": (2, "amsgrad"),
    "AdamW": (2, "amsgrad"),
    "NAdam": (2,),
    "RAdam": (2,),
    "Adamax": (2,),
    "Adadelta": (2,),
    "Adagrad": (1,),
    "RMSprop": (1, "momentum", "centered"),
    "Rprop": (2,),
    "ASGD": (1,),
    "Adafactor": (0,),
    "Muon": (1,),
}
# These swap weights and gradients in and out in ways that the sum cannot follow.
MANAGERS = ("DeepSpeedEngine", "FullyShardedDataParallel", "GeminiDDP")


def is_set(option: Any) -> bool:
    return any(type(option) is kind for kind in (bool, int, float)) and bool(option)


def copies_kept(optimizer: object, group: dict[str, Any]) -> int | None:
    name = peek.class_name(optimizer)
    if name not in COPIES or type(optimizer) is not vars(torch.optim).get(name):
        return None
    always, *options = COPIES[name]
    return sum((is_set(group.get(str(option))) for option in options), int(always))


def steps_all_at_once(optimizer: object, group: dict[str, Any]) -> bool:
    """Adam's default way on a GPU takes one more copy of a whole group while it steps."""
    if peek.class_name(optimizer) not in ("Adam", "AdamW") or is_set(group.get("fused")):
        return False
    by_default = group.get("foreach") is None and group.get("fused") is None
    return group.get("foreach") is True or (by_default and type(group.get("lr")) is float)


def gradient(weight: object) -> object:
    # Asking any other tensor for it gives a warning.
    return get(weight, "grad") if get(weight, "is_leaf") else None


class Optimizer:
    def __init__(self, optimizer: object) -> None:
        own = peek.attributes(optimizer)
        self.itself = optimizer
        groups = peek.items(own.get("param_groups"), 100_000)
        self.groups = [(group, weights_of(group)) for _, group in groups if type(group) is dict]
        self.state = {
            id(weight): tensors.within(state)
            for weight, state in peek.items(own.get("state"), 1_000_000)
        }


def weights_of(group: dict[str, Any]) -> list[object]:
    return [each for _, each in peek.items(group.get("params"), 1_000_000) if tensors.is_one(each)]


def count_given(optimizer: object) -> int:
    groups = peek.items(peek.attributes(optimizer).get("param_groups"), 100_000)
    lists = (group.get("params") for _, group in groups if type(group) is dict)
    return sum(len(each) for each in lists if type(each) is list)


class Costs:
    def __init__(self, walk: Walk, gpu: int) -> None:
        self.walk, self.gpu = walk, gpu
        # Lightning wraps an optimizer in one of its own. So does Accelerate, with no groups in it.
        real = (each for each in walk.optimizers if "LightningOpt" not in peek.class_name(each))
        self.optimizers = [each for each in map(Optimizer, real) if each.groups]
        self.given = {
            id(weight): weight
            for optimizer in self.optimizers
            for _, weights in optimizer.groups
            for weight in weights
        }
        self.trained = [each for each in self.given.values() if get(each, "requires_grad")]
        self.has_state = {key for one in self.optimizers for key, kept in one.state.items() if kept}
        # FSDP2 puts a whole weight in place of its shard while a layer runs.
        shards = [peek.attributes(each) for each in walk.others.get("FSDPParam", [])]
        gathered = {id(each.get("_unsharded_param")) for each in shards}
        everything = {**{id(each): each for each in walk.weights}, **self.given}
        self.weights = [each for key, each in everything.items() if key not in gathered]
        # These are asked for many times.
        self.sizes = {key: tensors.size(each) for key, each in everything.items()}
        self.here = {
            key
            for key, each in everything.items()
            if any(tensors.is_on(part, gpu) for part in tensors.parts(each))
        }
        self.counted: dict[int, int] = {}
        self.weights_bytes = self._claim(self.weights + walk.buffers)
        self.gradients_bytes = self._claim([gradient(each) for each in self.weights])
        self.optimizer_bytes = self._claim(
            [each for one in self.optimizers for state in one.state.values() for each in state]
        )

    def _claim(self, found: list[object]) -> int:
        blocks = tensors.storages(filter(tensors.is_one, found), self.gpu)
        size = sum(size for key, size in blocks.items() if key not in self.counted)
        self.counted.update(blocks)
        return size

    def is_here(self, weight: object) -> bool:
        return id(weight) in self.here

    def held(self) -> dict[str, Any]:
        here = list(filter(self.is_here, self.weights))
        return {
            "weights_bytes": self.weights_bytes,
            "gradients_bytes": self.gradients_bytes,
            "optimizer_bytes": self.optimizer_bytes,
            "parameters": sum(map(tensors.count, here)),
            "sharded": any(tensors.count(each) < get(each, "numel") for each in here),
        }

    def still_to_move(self, model: object, dtype: Any) -> dict[str, Any]:
        """What model.to() or model.cuda() has not reached yet."""
        waiting = [each for each in owned_by(model) if get(each, "is_cpu")]
        width = dtype.itemsize if type(dtype) is torch.dtype else None
        sizes = (
            tensors.count(each) * width
            if width and get(each, "is_floating_point")
            else tensors.size(each)
            for each in waiting
        )
        return {
            "weights_to_come": sum(sizes),
            "parameters_to_come": sum(map(tensors.count, waiting)),
        }

    def _gets_whole_gradient(self, weight: object, sparse: set[int]) -> bool:
        # A hook may step and free each gradient as soon as it is made.
        hooks = (get(weight, name) for name in ("_backward_hooks", "_post_accumulate_grad_hooks"))
        return id(weight) not in sparse and not any(map(values, hooks))

    def _idle(self, reached: set[int] | None) -> set[int]:
        """The weights that a step or a backward pass left out, among others that it used."""
        used = self.has_state | (reached or set())
        idle: set[int] = set()
        for one in self.optimizers:
            own = {id(each) for _, weights in one.groups for each in weights}
            if own & used:
                idle |= own - used
        return idle

    def still_to_come(self, backward_is_done: bool, reached: set[int] | None) -> dict[str, Any]:
        """Nothing, where the sum cannot be known."""
        modules = self.walk.modules
        trained = list(filter(self.is_here, self.trained))
        if (
            not trained
            or any(peek.class_name(module) in MANAGERS for module in modules)
            or any(tensors.is_wrapper(tensors.shard(each)) for each in trained)
        ):
            return {}
        idle = self._idle(reached)
        trained = [
            each
            for each in trained
            if gradient(each) is not None or not (backward_is_done or id(each) in idle)
        ]
        sparse = {
            id(weight)
            for own in map(peek.attributes, modules)
            if own.get("sparse") is True
            for weight in values(own.get("_parameters"))
        }
        dense = [each for each in trained if self._gets_whole_gradient(each, sparse)]
        return {
            "trained_parameters": sum(map(tensors.count, trained)),
            "gradients_to_come": sum(self.sizes[id(w)] for w in dense if gradient(w) is None),
            **self._state_to_come({id(each) for each in trained} - sparse),
            **self._buckets(),
        }

    def _state_to_come(self, trained: set[int]) -> dict[str, Any]:
        # By weight, since an optimizer that the job has put aside may have the same ones.
        copies: dict[int, int] = {}
        scratch = []
        unknown = set()
        for one in self.optimizers:
            largest = 0
            for group, weights in one.groups:
                weights = [each for each in weights if id(each) in trained]
                kept = copies_kept(one.itself, group)
                for key in map(id, weights):
                    copies[key] = min(kept or 0, copies.get(key, 99))
                    if kept is None:
                        unknown.add(key)
                if kept and steps_all_at_once(one.itself, group):
                    largest = max(largest, largest_of_one_type(weights))
            if any(id(each) in trained for _, weights in one.groups for each in weights):
                scratch.append(largest)
        missing = copies.keys() - self.has_state
        names = {peek.class_name(one.itself) for one in self.optimizers}
        return {
            "optimizer": names.pop() if len(names) == 1 else None,
            "optimizer_to_come": sum(copies[k] * self.sizes[k] for k in missing),
            "optimizer_unknown": bool(unknown - self.has_state),
            "optimizer_values": sum(n * tensors.count(self.given[k]) for k, n in copies.items()),
            "scratch_bytes": min(scratch, default=0),
        }

    def _buckets(self) -> dict[str, int]:
        """DDP keeps room for every gradient, where no tensor of Python's shows it."""
        copies = views = 0
        for module in self.walk.modules:
            own = peek.attributes(module)
            if not peek.is_a(module, torch.nn.parallel.DistributedDataParallel):
                continue
            if "reducer" in own:
                shared = [
                    w for w in owned_by(module) if get(w, "requires_grad") and self.is_here(w)
                ]
                if own.get("gradient_as_bucket_view") is True:
                    views += sum(tensors.size(w) for w in shared if gradient(w) is None)
                else:
                    copies += sum(map(tensors.size, shared))
        return {"buckets_bytes": copies, "empty_buckets_bytes": views}


def largest_of_one_type(weights: list[object]) -> int:
    sizes: dict[object, int] = {}
    for weight in weights:
        # With a weight of any other class, PyTorch may step one weight at a time.
        if peek.class_name(weight) not in ("Parameter", "Tensor", "DTensor"):
            return 0
        dtype = get(weight, "dtype")
        sizes[dtype] = sizes.get(dtype, 0) + tensors.size(weight)
    return max(sizes.values(), default=0)


def modules_of(model: object) -> list[object]:
    """In the order in which they were defined, each once."""
    found: dict[int, object] = {}
    waiting = [model]
    while waiting:
        module = waiting.pop()
        if id(module) not in found:
            found[id(module)] = module
            waiting += reversed(values(peek.attributes(module).get("_modules")))
    return list(found.values())


def owned_by(model: object) -> list[object]:
    """Its weights and buffers, each once."""
    found = {
        id(each): each
        for own in map(peek.attributes, modules_of(model))
        for each in values(own.get("_parameters")) + values(own.get("_buffers"))
    }
    return list(filter(tensors.is_one, found.values()))
