"""The frames of an error, and what the statement that failed in each of them names.

It reads the code that ran and not the source file, which may have been edited since.
"""

from __future__ import annotations

import dis

from _rerail import peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

ENTRIES_MAX = 400
# Reading longer code would take too much time.
CODE_BYTES_MAX = 60000
# What is above these in a child process was its parent's.
ROOTS = ("_worker_loop", "_bootstrap", "_bootstrap_inner")
MISSING = object()


class Entry:
    def __init__(self, frame: FrameType, offset: int, line: int | None) -> None:
        self.code = frame.f_code
        self.function = self.code.co_name
        self.offset = offset
        self.line = line or 0
        self.is_users = peek.is_users(frame)
        self.globals = frame.f_globals if type(frame.f_globals) is dict else {}
        self.variables = peek.variables(frame)

    def is_in(self, path: str) -> bool:
        return path in self.code.co_filename

    def arguments(self) -> list[Any]:
        return [self.variables.get(name) for name in self.code.co_varnames[: self.code.co_argcount]]

    def assigns(self, name: str) -> bool:
        return any(
            each.opname.startswith("STORE_") and name in names_in(each)
            for each in instructions(self.code)
        )


def of(error: BaseException) -> list[Entry]:
    """Outermost first. A traceback starts where its error was caught, so the callers are added."""
    links = peek.frames(error)
    places = [(link.tb_frame, link.tb_lasti, link.tb_lineno) for link in links]
    frame = links[0].tb_frame if links else None
    while frame and frame.f_code.co_name not in ROOTS and (frame := frame.f_back):
        places.insert(0, (frame, frame.f_lasti, frame.f_lineno))
    return [Entry(*place) for place in places[-ENTRIES_MAX:]]


def instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code)) if len(code.co_code) < CODE_BYTES_MAX else []


def names_in(instruction: dis.Instruction) -> tuple[Any, ...]:
    """From Python 3.13, one instruction may stand for two."""
    return instruction.argval if type(instruction.argval) is tuple else (instruction.argval,)


def failing_instructions(entry: Entry) -> list[dis.Instruction]:
    """Those of the failing expression's lines, up to the one that failed."""
    starts = dict(dis.findlinestarts(entry.code))
    numbered, line = [], 0
    for each in instructions(entry.code):
        if each.offset > entry.offset:
            break
        line = starts.get(each.offset) or line
        numbered.append((line, each))
    # A call over several lines evaluates the later ones first, and then fails on its own.
    first = len(numbered)
    while first and numbered[first - 1][0] >= entry.line:
        first -= 1
    return [each for _, each in numbered[first:]]


def member(value: object, name: str) -> object:
    own = peek.attributes(value)
    holders = [own]
    if peek.is_module(value):
        holders += [own.get(kind) or {} for kind in ("_parameters", "_buffers", "_modules")]
    for holder in holders:
        if peek.is_a(holder, dict) and dict.__contains__(holder, name):
            return dict.__getitem__(holder, name)
    return element(value, name)


def element(value: object, key: object) -> object:
    same = (each for own, each in peek.items(value, 256) if type(own) is type(key) and own == key)
    return next(same, MISSING)


def named_on_line(entry: Entry) -> dict[str, object]:
    """Such as x, self.mask and batch["labels"], with their values."""
    found: dict[str, object] = {}
    name, value = "", MISSING
    steps = failing_instructions(entry)
    for index, step in enumerate(steps):
        operation, argument = step.opname, step.argval
        following = steps[index + 1] if index + 1 < len(steps) else step
        is_key = following.opname == "BINARY_SUBSCR" or following.argrepr == "[]"
        if "LOAD_FAST" in operation or operation in ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_DEREF"):
            space = entry.globals if operation == "LOAD_GLOBAL" else entry.variables
            for name in names_in(step)[operation.startswith("STORE") :]:
                found[name] = value = space.get(name, MISSING)
        elif operation == "LOAD_ATTR" and value is not MISSING:
            name, value = f"{name}.{argument}", member(value, argument)
            found[name] = value
        elif operation in ("LOAD_CONST", "LOAD_SMALL_INT") and is_key and value is not MISSING:
            known = type(argument) in (str, int)
            name = f"{name}[{argument!r}]".replace("'", '"') if known else ""
            found[name] = value = element(value, argument) if known else MISSING
        elif operation != "EXTENDED_ARG" and step.argrepr != "[]" and operation != "BINARY_SUBSCR":
            value = MISSING
    return {name: value for name, value in found.items() if value is not MISSING}
