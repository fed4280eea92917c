"""Check that each part of src/ includes only from itself and the parts before it."""

import re
import sys
from pathlib import Path

# A part is a folder, or in src/run also the two files of one name.
ORDER = [
    *("base", "log", "rules", "findings", "diagnose", "probe", "record", "doctor", "report"),
    *("run/options", "run/process", "run/recorder", "run/journal", "run/channel", "run/watch"),
    *(
        "run/notify",
        "run/supervisor",
        "run/recover",
        "run/registration",
        "run/claims",
        "run/warnings",
        "run/snapshot",
        "run/warning_watch",
        "run/stall",
        "run/stop_watch",
        "run/survey",
        "run/attempt",
        "run/run",
    ),
    "cli",
]
# What is loaded into the job's processes shares only these with the rest.
LOADED_INTO_JOBS = ["native", "preload", "spill"]
SHARED = ["base/protocol.h", "base/glibc.h"]


def place(path: str) -> int:
    return next(i for i, part in enumerate(ORDER) if path.startswith((f"{part}/", f"{part}.")))


def allowed(path: str, header: str) -> bool:
    folder = path.split("/")[0]
    if folder in LOADED_INTO_JOBS:
        return header.startswith(f"{folder}/") or header in SHARED
    return header.split("/")[0] not in LOADED_INTO_JOBS and place(header) <= place(path)


def main() -> int:
    source = Path(__file__).resolve().parent.parent / "src"
    faults = [
        f"{path}: may not include {header}"
        for path in sorted(source.rglob("*.[ch]"))
        for header in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE)
        if not allowed(str(path.relative_to(source)), header)
    ]
    if "#include" in (source / SHARED[0]).read_text():
        faults.append(f"{SHARED[0]}: may include nothing")
    print("\n".join(faults) or "Includes point one way.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
