"""Print docs/causes.md, from the rules built into a binary: causes_page.py RERAIL."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

HEAD = """\
# Causes

<!-- Written from rules/*.yaml by `make docs`. Edit the rules, not this page. -->

Every verdict names one of these causes. Their ids stay the same in later releases, and
`rerail causes ID` shows the same pages offline. In a verdict, real values replace the words in
capitals. A verdict may also give other fixes and other retry advice, if the log shows more.

The *retry advice* says whether [a restart](recovery.md#by-cause) can help:

| Retry | Meaning |
|---|---|
| `no` | A restart would fail in the same way. |
| `same` | A restart may help. |
| `smaller` | Restart with a smaller batch. |
| `when-free` | Restart when the GPU is free. |
| `requeue` | Ask the scheduler for a new allocation. |
| `elsewhere` | Restart on another node. |

Words in parentheses before a fix, such as `(slurm)`, say to which jobs the fix applies.

| Cause | In short | Retry |
|---|---|---|"""


def prose(text: str) -> str:
    """The rules are plain text, apart from code between backticks."""
    parts = re.split(r"(`[^`]+`)", " ".join(text.split()))
    parts[::2] = [re.sub(r"[\\*<\[|~$]|\b_|_\b", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts)


def page(cause: dict[str, Any]) -> Iterator[str]:
    yield f"\n## {cause['id']}"
    for key, lead in [("what", ""), ("why", "**Why.** "), ("check", "**How to tell.** ")]:
        if cause[key]:
            yield f"\n{lead}{prose(cause[key])}"
    if cause["fixes"]:
        yield ""
    for number, fix in enumerate(cause["fixes"], 1):
        command = f": `{fix['command']}`" if fix["command"] else ""
        yield f"{number}. {prose(fix['text'])}{command}"
    if cause["links"]:
        yield "\nUpstream: " + ", ".join(f"<{link}>" for link in cause["links"])


def main() -> None:
    listing = subprocess.check_output([sys.argv[1], "causes", "--format", "json"])
    causes = json.loads(listing)["causes"]
    print(HEAD)
    for cause in causes:
        link = f"[`{cause['id']}`](#{cause['id'].replace('.', '')})"
        print(f"| {link} | {prose(cause['title'])} | `{cause['retry']}` |")
    for cause in causes:
        print("\n".join(page(cause)))


if __name__ == "__main__":
    main()
