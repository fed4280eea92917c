"""The file that a sample came from. A text counts only if it surely is a file's name."""

from __future__ import annotations

import sys
from _io import BufferedReader, FileIO, TextIOWrapper
from os.path import isfile, splitext
from time import thread_time

from _rerail import peek
from _rerail.probes.crash import stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CODE = (".py", ".pyc", ".so")
PATH_WORDS = ("path", "file", "fname", "fp")
# Where an image or a row of a dataset keeps its file's name.
PATH_KEYS = ("filename", "path")


def text_of(value: Any) -> str | None:
    if type(value) is vars(sys.modules["pathlib"])["PosixPath"]:
        return str(value)
    if type(value) is TextIOWrapper:
        value = value.buffer
    if type(value) is BufferedReader:
        value = value.raw
    if type(value) is FileIO:
        return text_of(peek.attributes(value).get("name"))
    return value if type(value) is str else None


def as_path(name: str, value: object) -> str | None:
    text = text_of(value)
    if text is None:
        inner = (text_of(stack.member(value, key)) for key in PATH_KEYS)
        name, text = "path", next(filter(None, inner), None)
    if not text or len(text) > 1000 or not text.isprintable() or text.endswith(CODE):
        return None
    suffix = splitext(text)[1][1:]
    looks_so = suffix.isalnum() and len(suffix) < 9 and " " not in text and "?" not in text
    is_called_so = any(word in name.lower().replace("profile", "") for word in PATH_WORDS)
    return text if (looks_so and is_called_so) or isfile(text) else None


def in_frames(error: BaseException, entries: list[stack.Entry], deadline: float) -> str | None:
    """The innermost that a failing line uses. Else the only one that a frame of the user's has."""
    if peek.is_a(error, OSError):
        named = text_of(vars(OSError)["filename"].__get__(error))
        if named:
            return named[:1000]
    entries = [entry for entry in entries[::-1] if not entry.is_in("/torch/utils/data/")]
    groups = (stack.named_on_line(entry) for entry in entries)
    others = (entry.variables for entry in entries if entry.is_users)
    for source in (groups, others):
        for group in source:
            found = {as_path(*each) for each in group.items() if thread_time() < deadline} - {None}
            if len(found) == 1:
                return found.pop()
    return None


def of_sample(dataset: object, index: int, sample: object) -> str | None:
    """Of a sample that was loaded well, so that its frames are gone."""
    if "DatasetFolder" in map(peek.name_of, peek.bases(dataset)):
        listed = peek.attributes(dataset).get("samples")
        sample = listed[index] if type(listed) is list and 0 <= index < len(listed) else None
    parts = peek.items(sample, 32)
    found = {as_path(key if type(key) is str else "", each) for key, each in parts} - {None}
    return found.pop() if len(found) == 1 else None
