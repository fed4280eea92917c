"""Scripts that were written for a release keep working, and the runs that it recorded open.

fixtures/releases holds what each release really did, as capture_release.py wrote it down. Never
edit that to make a test pass. Where a release's verdict was wrong, say so in CORRECTED.
"""

import json
import re
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from promises import (
    FIXTURES,
    PROJECT,
    breaks,
    documents,
    forms_of_flag,
    names_in_rules,
    prepare,
    shell,
)
from support import RERAIL, ROOT, rerail_json

RELEASES = {
    folder.name: json.loads((folder / "promises.json").read_text())
    for folder in sorted(FIXTURES.glob("releases/*"))
}
# Each difference that is meant, with its reason.
CORRECTED = {
    "event: idle-talk": "Words in the output no longer decide whether a job hangs.",
}


def subjects(part):
    return [(name, subject) for name, release in RELEASES.items() for subject in release[part]]


def replay(release, lines):
    """Runs the lines as the release did, and returns what they no longer get."""
    schema = json.loads((FIXTURES / "releases" / release / "schema.json").read_text())
    environment = prepare(Path.cwd(), RERAIL)
    found = []
    for old in lines:
        done = shell(old["line"], Path.cwd(), environment)
        text = done.stdout.replace(str(Path.cwd()), PROJECT)
        new = {"line": old["line"], "status": done.returncode, "text": text}
        new["json"] = documents(text) or []
        errors = breaks(old, new)
        for document in new["json"]:
            errors += [each.message for each in Draft202012Validator(schema).iter_errors(document)]
        found += [f"{old['line']}: {error}" for error in errors]
    return [each for each in found if each not in CORRECTED]


@pytest.mark.parametrize("release", RELEASES)
def test_every_flag_can_be_written_as_before(release):
    for command, flags in RELEASES[release]["commands"].items():
        for flag, forms in flags.items():
            values = [form.partition("=")[2] for form in forms if "=" in form]
            assert forms_of_flag(RERAIL, command, flag, values) == forms, command


@pytest.mark.parametrize("release", RELEASES)
def test_every_cause_event_and_tag_keeps_its_name(release):
    causes = {cause["id"] for cause in rerail_json("causes")["causes"]}
    assert set(RELEASES[release]["cause_ids"]) <= causes
    assert set(RELEASES[release]["names_in_rules"]) <= {*names_in_rules(ROOT / "rules"), *CORRECTED}


@pytest.mark.parametrize(("release", "subject"), subjects("scripts"))
def test_a_script_gets_the_same_statuses_and_output(release, subject):
    found = replay(release, RELEASES[release]["scripts"][subject])
    # Each Python draws a traceback with its own number of lines, and the release met 3.11.
    if sys.version_info[:2] != (3, 11):
        found = [each for each in found if not re.search(r"(rerail run |home/).*\.line was ", each)]
    assert found == []


@pytest.mark.parametrize(("release", "run"), subjects("records"))
def test_a_recorded_run_opens_whole(release, run):
    assert replay(release, RELEASES[release]["records"][run]) == []


def test_the_comparison_allows_additions_and_nothing_else():
    old = {"id": "a", "title": "<string>", "rank": None, "also": [{"id": "b"}]}
    new = {
        "id": "a",
        "title": "new words",
        "rank": 1,
        "also": [{"id": "c"}, {"id": "b"}],
        "more": 1,
    }
    assert breaks(old, new) == []
    for change in [{"id": "b"}, {"title": None}, {"title": 1}, {"also": []}, {"also": [{}]}]:
        assert len(breaks(old, {**new, **change})) == 1
    del new["rank"]
    assert breaks(old, new) == [".rank is gone"]
