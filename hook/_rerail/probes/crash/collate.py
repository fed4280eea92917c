"""How the samples of a batch differ, where putting them together failed."""

from __future__ import annotations

import sys
from time import thread_time

from _rerail import peek
from _rerail.probes.crash import indices, stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FIELDS_MAX = 32
FORMS_LISTED = 4
ABSENT = "missing"


def fields_of(value: object, path: str = "", depth: int = 3) -> dict[str, object]:
    """Each part of a sample by its path, such as [0] or ["labels"]. The whole has an empty one."""
    parts = peek.items(value, FIELDS_MAX + 1) if depth else []
    is_sequence = peek.is_a(value, list) and (path or len(parts) > FIELDS_MAX)
    found = {path: value}
    for key, each in () if is_sequence else parts[:FIELDS_MAX]:
        if type(key) is int or (type(key) is str and key.isidentifier() and len(key) < 64):
            found.update(fields_of(each, f"{path}[{key!r}]".replace("'", '"'), depth - 1))
    return found


def form_of(value: Any) -> str:
    """Its type and size, and never its content."""
    if peek.is_tensor(value) and not peek.of_tensor(value, "is_nested"):
        return f"a tensor of shape {list(peek.of_tensor(value, 'shape'))}"
    if indices.is_numpy(value, "ndarray"):
        return f"an array of shape {list(sys.modules['numpy'].ndarray.shape.__get__(value))}"
    if type(value) in (list, tuple):
        return f"a {peek.class_name(value)} of length {len(value)}"
    if type(value) in (int, float, bool):
        return "a number"
    return "None" if value is None else f"of type {peek.class_name(value)}"


def find_difference(
    samples: list[object], below: list[stack.Entry], deadline: float
) -> dict[str, Any]:
    """The field that differs, and the odd sample's position where most of the others agree."""
    fields = [fields_of(sample) for sample in samples if thread_time() < deadline]
    if len(fields) < max(len(samples), 2):
        return {}
    # PyTorch's own function shows which field it was working on.
    batches = [entry.variables.get("batch") for entry in below if entry.is_in("/_utils/collate.py")]
    failed = [id(each) for _, each in peek.items(batches[-1], len(samples))] if batches else []
    best: tuple[tuple[bool, bool, bool], dict[str, Any]] | None = None
    for path in list(dict.fromkeys(path for each in fields for path in each))[: 4 * FIELDS_MAX]:
        forms = [form_of(each[path]) if path in each else ABSENT for each in fields]
        kinds = list(dict.fromkeys(forms))
        usual = max(kinds[:FIELDS_MAX], key=forms.count)
        # A key that few samples have may be a part of their text.
        if len(kinds) == 1 or 2 * forms.count(ABSENT) > len(forms):
            continue
        found: dict[str, Any] = {"field": path or None, "forms": kinds[:FORMS_LISTED]}
        if 2 * forms.count(usual) > len(forms):
            odd = next(at for at, form in enumerate(forms) if form != usual)
            others = len(forms) - forms.count(usual) - 1
            found.update(position=odd, form=forms[odd], usual_form=usual, more_odd=others or None)
        # Sizes may differ on purpose where the function pads them, so a missing value comes first.
        is_failed = failed == [id(each.get(path)) for each in fields]
        weight = is_failed, "None" in kinds or ABSENT in kinds, "position" in found
        if best is None or weight > best[0]:
            best = weight, found
        if thread_time() > deadline:
            break
    return best[1] if best else {}
