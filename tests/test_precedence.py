"""Each entry of the table of precedence has a log in tests/verdicts that needs it.

NAME.log, or the folder NAME, is the log; NAME.why is its verdict and trace. After a change, run with
WRITE_TRACES=1 and read the difference in git.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, ROOT, rerail, rerail_json

VERDICTS = ROOT / "tests/verdicts"
DRIVER = BUILD / "tests/precedence"
TABLE = json.loads(subprocess.check_output([DRIVER, "list"]))
NAMES = [entry["name"] for question in TABLE for entry in question["entries"]]


def log_of(name):
    return VERDICTS / (name if (VERDICTS / name).is_dir() else f"{name}.log")


def place(found):
    return f"{Path(found['file']).name}:{found['line']}" if found["file"] else "seen"


def summary(verdict):
    """What a user would notice of a verdict."""
    lines = [f"outcome {verdict['outcome']}, retry {verdict['retry']}"]
    if cause := verdict["cause"]:
        rank = "" if cause["rank"] is None else f" rank {cause['rank']}"
        lines.append(f"cause {cause['id']} {cause['confidence']} {place(cause)}{rank}")
    for kind in ("symptoms", "also", "warnings"):
        lines += [f"{kind} {problem['id']}" for problem in verdict[kind]]
    return lines


def trace(verdict):
    return [
        f"{place(row)} {row['id']} {row['fate']} by {row['reason']}"
        + "".join(f", {e['name']}" for e in row["entries"] if e["name"] != row["reason"])
        for row in verdict["why"]
    ]


@pytest.mark.parametrize("name", NAMES)
def test_the_log_gives_its_trace_and_needs_its_entry(name):
    log = log_of(name)
    if log.is_dir():
        # A record with no end is of a living job only while its files are new.
        log = shutil.copytree(log, name, copy_function=shutil.copyfile)
    verdict = rerail_json("explain", "--why", log)
    told = "\n".join([*summary(verdict), "", *trace(verdict), ""])
    if os.environ.get("WRITE_TRACES"):
        (VERDICTS / f"{name}.why").write_text(told)
    assert told == (VERDICTS / f"{name}.why").read_text()
    assert any(entry["name"] == name for row in verdict["why"] for entry in row["entries"])
    without = json.loads(subprocess.check_output([DRIVER, "without", name, log]))
    assert summary(without) != summary(verdict)


def test_each_entry_has_its_own_name_and_each_log_its_entry():
    assert len(set(NAMES)) == len(NAMES)
    assert {path.stem for path in VERDICTS.iterdir()} == set(NAMES)


def test_the_manual_lists_the_table():
    page = subprocess.check_output([sys.executable, ROOT / "scripts/reasoning_page.py", DRIVER])
    current = page == (ROOT / "docs/reasoning.md").read_bytes()
    assert current, "docs/reasoning.md has drifted from the table: run `make docs`"


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_why_is_shown_only_when_asked_for(form):
    log = log_of("more-than-a-symptom")
    assert "more-than-a-symptom:" not in rerail("explain", "--format", form, log).stdout
    shown = rerail("explain", "--why", "--format", form, log).stdout.replace("\\", "")
    assert "more-than-a-symptom (against dist.peer-died): An error explains more" in shown
    assert "why" not in rerail_json("explain", log)


def outline(verdict):
    cause = verdict["cause"] or {}
    others = [sorted(p["id"] for p in verdict[kind]) for kind in ("symptoms", "also", "warnings")]
    return [cause.get(key) for key in ("id", "confidence", "rank", "text")], others


def test_neither_the_order_of_files_nor_their_names_decide():
    names = "contends not-outlived ruling-stands another-rank-died swallowed-error reported-late "
    names += "provoked-by-a-stop wrecks-the-job no-end-shown killed-after-a-wait first-stands"
    for pair in itertools.combinations(names.split(), 2):
        outlines = []
        for first, second in (pair, pair[::-1]):
            Path("a.log").write_bytes(log_of(first).read_bytes())
            Path("b.log").write_bytes(log_of(second).read_bytes())
            verdict = rerail_json("explain", "a.log", "b.log")
            assert verdict == rerail_json("explain", "b.log", "a.log")
            outlines.append(outline(verdict))
        assert outlines[0] == outlines[1], pair
