"""Runs a line of a user's script, and keeps the part of what it printed that rerail promises.

capture_release.py does so with a release, and test_promises.py with today's build.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import PATIENCE, ROOT

FIXTURES = ROOT / "tests/fixtures"
# It stands for the temporary folder of a capture. It is as long, so offsets in records stay true.
PROJECT = "/home/me/project"
# These hold prose, which may change. What a site's own rules say may not, and has this word in it.
PROSE = {"title", "what", "why", "check", "detail", "text", "command", "stacks"}
LISTS_OF_PROSE = {"fixes", "notes", "links", "unreadable"}
SITE_WORD = "scratchd"
# These differ each time that a job is run.
VARYING = {"path", "paths", "file", "started", "facts"}
RUN_ID = re.compile(r"\d{8}-\d{6}-\d{6}")
ANY_TEXT = "<string>"


def prepare(folder, binary):
    """Makes a user's project in the folder. Returns the whole environment for their script."""
    shutil.copytree(FIXTURES / "project", folder, dirs_exist_ok=True)
    shutil.copytree(FIXTURES / "format-1", folder / "old-runs")
    # A record with no end looks alive for as long as its files are new.
    for file in folder.glob("old-runs/*/*"):
        os.utime(file, (0, 0))
    (folder / "bin").mkdir()
    (folder / "bin/rerail").symlink_to(binary)
    (folder / "bin/python").symlink_to(os.path.realpath(sys.executable))
    (folder / "kernel.log").touch()
    return {
        "PATH": f"{folder}/bin:/usr/bin:/bin",
        "HOME": f"{folder}/home",
        "SLURMD_NODENAME": "node1",
        "CUDA_VISIBLE_DEVICES": "",
        "RERAIL_KERNEL_LOG": f"{folder}/kernel.log",
        "RERAIL_TERMINATION_LOG": f"{folder}/termination.log",
    }


def shell(line, folder, environment):
    return subprocess.run(
        ["bash", "-c", line],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def documents(text):
    """The JSON documents that make up the text, or None where it is anything else."""
    found = []
    while text := text.lstrip():
        if not text.startswith("{"):
            return None
        document, end = json.JSONDecoder().raw_decode(text)
        found.append(document)
        text = text[end:]
    return found or None


def promised(value, varying, key=None):
    """The value, with only the kind left of prose and of whatever stands under a varying key."""
    if isinstance(value, (dict, list)) and key in varying:
        return type(value)()
    if isinstance(value, dict):
        return {name: promised(each, varying, name) for name, each in value.items()}
    if isinstance(value, list):
        kept = (item for item in value if key not in LISTS_OF_PROSE or SITE_WORD in str(item))
        return [promised(item, varying) for item in kept]
    if isinstance(value, str):
        is_new_id = "started" in varying and RUN_ID.search(value)
        if key in varying or is_new_id or (key in PROSE and SITE_WORD not in value):
            return ANY_TEXT
    return value


def breaks(old, new, place=""):
    """Each way in which `new` lacks what `old` promised. It may have more, and know more."""
    if old is None or (old == ANY_TEXT and isinstance(new, str)):
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}.{key} is gone" for key in old if key not in new]
        both = [key for key in old if key in new]
        return gone + [
            each for key in both for each in breaks(old[key], new[key], f"{place}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list):
        found = []
        for item in old:
            tries = [breaks(item, other, f"{place}[]") for other in new]
            found += min(tries, key=len, default=[f"{place} lacks {item}"])
        return found
    return [] if (type(old), old) == (type(new), new) else [f"{place} was {old!r} and is {new!r}"]


def forms_of_flag(binary, command, flag, values):
    """The ways of writing a flag that the command takes: alone, and with each of these values."""

    def takes(*words):
        done = subprocess.run([binary, command, *words], capture_output=True, timeout=PATIENCE)
        return done.returncode == 0

    forms = [f"{flag}={value}" for value in values if takes(f"{flag}={value}", "--help")]
    # Here --help comes first, or a flag that needs a value would take it for one.
    return forms + [flag] * takes("--help", flag)


def names_in_rules(folder):
    """The events and tags that a site's rules can refer to."""
    text = "".join(file.read_text() for file in Path(folder).glob("*.yaml"))
    return sorted(set(re.findall(r"\b(?:event|tag): [\w-]+", text)))
