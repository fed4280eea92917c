"""The module that raised, its inputs and weights, and the tensors on the failing line."""

from __future__ import annotations

from os.path import basename
from time import thread_time

from _rerail import peek
from _rerail.probes.crash import stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Named = list[tuple[str, object]]

OF_A_KIND_MAX = 8
# These add a part to each name that is not in the user's model.
WRAPPERS = ("DistributedDataParallel", "DataParallel", "OptimizedModule", "DeepSpeedEngine")
WRAPPER_PARTS = ("_orig_mod", "_fsdp_wrapped_module", "_checkpoint_wrapped_module")
# Below these, frames and tensors are the compiler's own.
COMPILER = ("/_dynamo/convert_frame", "/_dynamo/utils", "/torch/fx/", "/_inductor/", "/_functorch/")


def tensors_in(name: str, value: object, depth: int = 2) -> Named:
    if peek.is_tensor(value):
        return [(name, value)]
    found: Named = []
    for key, each in peek.items(value, OF_A_KIND_MAX) if depth else ():
        if type(key) is int or (type(key) is str and key.isidentifier()):
            found += tensors_in(f"{name}[{key!r}]".replace("'", '"'), each, depth - 1)
    return found


def dtype_of(tensor: object) -> str:
    return str(peek.of_tensor(tensor, "dtype")).replace("torch.", "")


def describe_tensor(name: str, tensor: object) -> dict[str, Any] | None:
    try:
        shape = list(peek.of_tensor(tensor, "shape"))
    except RuntimeError:  # A nested tensor has none.
        return None
    if peek.class_name(tensor) == "FakeTensor" or any(type(size) is not int for size in shape):
        return None
    device = str(peek.of_tensor(tensor, "device"))
    return {"name": name[:200], "shape": shape, "dtype": dtype_of(tensor), "device": device}


def members(module: object, kind: str) -> Named:
    pairs = peek.items(peek.attributes(module).get(kind), 100000)
    return [(name, each) for name, each in pairs if type(name) is str and each is not None]


def tree_of(root: object, deadline: float) -> Named:
    """Every module under it, with its name there."""
    tree: Named = [("", root)]
    seen = {id(root)}
    for name, module in tree:
        if thread_time() > deadline:
            break
        for part, child in members(module, "_modules"):
            if id(child) not in seen:
                seen.add(id(child))
                tree.append((name if part in WRAPPER_PARTS else f"{name}.{part}".strip("."), child))
    return tree


def usual_dtype(tree: Named) -> str | None:
    """That of most of the model's weights."""
    weights = [each for _, module in tree[:2000] for _, each in members(module, "_parameters")]
    dtypes = [dtype_of(weight) for weight in weights if peek.is_tensor(weight)]
    return max(sorted(set(dtypes)), key=dtypes.count, default=None)


def describe_module(callers: list[object], deadline: float) -> dict[str, Any]:
    module = callers[-1]
    roots = [each for each in callers if peek.class_name(each) not in WRAPPERS] or [module]
    for root in roots:
        tree = tree_of(root, deadline)
        names = [name for name, each in tree if each is module]
        if names:
            # model.to() does not reach a layer that its caller keeps in a plain list.
            unregistered = root is not roots[0] and not names[0] and thread_time() < deadline
            return {
                "name": names[0] or None,
                "class": peek.class_name(module),
                "caller": peek.class_name(roots[0]) if unregistered else None,
                "usual_dtype": usual_dtype(tree),
            }
    return {"class": peek.class_name(module)}


def inputs_of(entries: list[stack.Entry]) -> Named:
    """The entries are all of one module. forward() may have given its names to other values."""
    calls = [entry.variables for entry in entries if entry.function == "_call_impl"]
    forwards = [entry.code for entry in entries if entry.function == "forward"]
    names = forwards[-1].co_varnames[1 : forwards[-1].co_argcount] if forwards else ()
    given = peek.items(calls[-1].get("args"), OF_A_KIND_MAX) if calls else []
    pairs = [(names[at] if at < len(names) else f"args[{at}]", each) for at, each in given]
    pairs += peek.items(calls[-1].get("kwargs"), 32) if calls else []
    return [found for name, each in pairs if type(name) is str for found in tensors_in(name, each)]


def on_line(entry: stack.Entry) -> Named:
    named = stack.named_on_line(entry)
    # A container is opened only where the line uses it whole, as in model(**batch).
    whole = [
        name
        for name in named
        if peek.is_tensor(named[name])
        or not any(other.startswith((f"{name}[", f"{name}.")) for other in named)
    ]
    return [found for name in whole for found in tensors_in(name, named[name])]


def describe(entries: list[stack.Entry], deadline: float) -> dict[str, Any]:
    compiled = [at for at, entry in enumerate(entries) if any(map(entry.is_in, COMPILER))]
    entries = entries[: min(compiled, default=len(entries))]
    methods = [entry for entry in entries if peek.is_module(entry.variables.get("self"))]
    running = [entry for entry in methods if entry.function in ("_call_impl", "forward")]
    users = [entry for entry in entries if entry.is_users]
    found: dict[str, Any] = {}
    groups: dict[str, Named] = {}
    if running:
        module = running[-1].variables["self"]
        callers = [entry.variables["self"] for entry in methods[: methods.index(running[-1]) + 1]]
        found["module"] = describe_module(callers, deadline)
        prefix = f"{found['module']['name']}." if found["module"].get("name") else ""
        own = [entry for entry in running if entry.variables["self"] is module]
        groups["input"] = inputs_of(own)
        groups["weight"] = [
            (prefix + name, each)
            for name, each in members(module, "_parameters") + members(module, "_buffers")
            if peek.is_tensor(each)
        ]
    if users:
        found["line"] = f"{basename(users[-1].code.co_filename)}:{users[-1].line}"
        groups["line"] = on_line(users[-1])
    # The innermost line has the operands of what failed, even where it is a library's.
    operands = on_line(entries[-1]) if entries and not compiled else []
    listed = {id(each) for group in groups.values() for _, each in group[:OF_A_KIND_MAX]}
    groups["inner"] = [(name, each) for name, each in operands if id(each) not in listed]
    found["function"] = entries[-1].function if entries else None
    found["tensors"] = [
        {**tensor, "role": role, "operand": any(each is other for _, other in operands) or None}
        for role, group in groups.items()
        for name, each in group[:OF_A_KIND_MAX]
        if (tensor := describe_tensor(name, each))
    ]
    return found
