"""The built-in rules and their manual, and a site's own rule files."""

import json
import re
import textwrap
from pathlib import Path

import pytest
from support import ROOT, explain, rerail, rerail_json

LEASE = """\
causes:
  - id: site.lease
    title: the lease on {path|the scratch folder} ran out
    retry: requeue
    fixes: {text: Renew it, command: "scratchctl renew {path}"}
    rules:
      - text: "lease expired for"
        regex: 'expired for (?<path>.+)'
        match: "scratchd: lease expired for /scratch/run7"
        no_match: "scratchd: lease renewed for /scratch/run7"
"""


def site(text):
    Path("site").mkdir(exist_ok=True)
    Path("site/a.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "site"


@pytest.mark.parametrize("folder", ["rules", "rules/incidents"])
def test_every_rule_passes_its_examples(folder):
    done = rerail("causes", "--test", ROOT / folder)
    assert re.fullmatch(r"rules: [1-9]\d* passed, 0 failed\n", done.stdout), (
        done.stdout + done.stderr
    )


def test_every_page_is_complete():
    listing = rerail("causes").stdout
    for cause in rerail_json("causes")["causes"]:
        assert all(cause[key] for key in ("title", "what", "why", "check", "fixes", "links")), cause
        assert all(link.startswith("https://") for link in cause["links"])
        assert rerail_json("causes", cause["id"])["causes"] == [cause]
        assert re.search(rf"^{re.escape(cause['id'])} ", listing, re.MULTILINE)
        page = rerail("causes", cause["id"]).stdout.splitlines()
        assert {"What happened", "Why", "How to tell", "Fix", "Retry", "Upstream"} <= set(page)


def advised_commands():
    """Each `rerail COMMAND ...` in the rules, up to the job's own command."""
    text = "\n".join(path.read_text() for path in (ROOT / "rules").glob("*.yaml"))
    found = re.findall(r"\brerail (\w+)((?: (?!-- )(?!rerail )[^\s;|]+)*)", text)
    return {(command, *re.findall(r" (--[a-z][\w-]*)", rest)) for command, rest in found}


def test_advice_names_only_options_that_exist():
    advised = [words for words in advised_commands() if words[1:]]
    assert advised
    for command, *options in advised:
        offered = re.findall(r"--[\w-]+", rerail(command, "--help").stdout)
        assert set(options) <= set(offered), command


def test_advice_names_only_causes_that_exist():
    ids = {cause["id"] for cause in rerail_json("causes")["causes"]}
    text = "\n".join(path.read_text() for path in (ROOT / "rules").glob("*.yaml"))
    assert set(re.findall(r"rerail causes ([a-z-]+\.[a-z-]+)", text)) <= ids


def test_doctor_and_its_rules_name_the_same_events():
    code = "\n".join(path.read_text() for path in (ROOT / "src" / "doctor").glob("*.c"))
    call = r'(?:check_warn|check_fail|fail_with_error)\)?\(\s*checks,\s*[\w".-]+,\s*"([^"]+)"'
    events = re.findall(r"event: (\S+)", (ROOT / "rules" / "doctor.yaml").read_text())
    assert sorted(set(re.findall(call, code))) == sorted(events)


def test_the_guides_first_rule_works():
    guide = (ROOT / "docs" / "rules.md").read_text()
    folder = site(textwrap.dedent(re.search(r"```yaml\n(.*?) *```", guide, re.DOTALL)[1]))
    assert rerail("causes", "--test", folder).stdout == "rules: 1 passed, 0 failed\n"


def test_a_sites_cause_is_found_deep_in_a_log_and_quoted_in_its_fix():
    log = "step 1 loss 2.0\n" * 9000 + "scratchd: lease expired for /a b;$(id)\n"
    assert explain(log)["cause"] is None
    verdict = explain(log, "--rules", site(LEASE))
    assert verdict["cause"]["title"] == "the lease on /a b;$(id) ran out"
    assert verdict["fixes"] == [{"text": "Renew it", "command": "scratchctl renew '/a b;$(id)'"}]
    assert verdict["retry"] == "requeue"
    assert "scratchctl renew PATH" in rerail("causes", "--rules", "site", "site.lease").stdout


def test_a_site_adds_to_a_built_in_cause():
    folder = site("causes: [{id: host.disk-full, retry: same, fixes: [{text: Ask for quota}]}]")
    verdict = explain("OSError: [Errno 28] No space left on device\n", "--rules", folder)
    assert (verdict["retry"], verdict["fixes"][0]["text"]) == ("same", "Ask for quota")
    assert len(verdict["fixes"]) > 1


def test_a_site_can_call_a_line_harmless():
    folder = site("signs: [{role: benign, text: probing for the largest batch}]")
    log = "CUDA out of memory. Tried to allocate 2.00 GiB (probing for the largest batch)\n"
    assert explain(log)["cause"]
    assert explain(log, "--rules", folder)["cause"] is None


def test_a_pattern_that_runs_away_is_no_match():
    folder = site(LEASE.replace("(?<path>.+)", r"(\w+\s?)+!$"))
    assert explain(f"lease expired for {'a' * 900}?!?\n", "--rules", folder)["cause"] is None


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('match: "scratchd: lease expired', 'match: "scratchd: lease ended', "it does not match"),
        ("lease renewed", "lease expired", "the rule matches an example that it must not match"),
        ("        match:", "        note:", "it has no 'match' example"),
        ("        match:", "        candidates: {id: no.such}\n        match:", "its candidate"),
    ],
)
def test_a_failing_example_is_reported(old, new, fault):
    done = rerail("causes", "--test", site(LEASE.replace(old, new)))
    assert done.returncode == 2
    assert done.stdout.startswith(f"site/a.yaml:7: {fault}")
    assert done.stdout.endswith("rules: 0 passed, 1 failed\n")


def doubling_aliases():
    rows = [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 40)]
    return "{a0: &a0 [x], " + ", ".join(rows) + "}"


BAD_FILES = {
    "syntax": (LEASE.replace("    retry", "\tretry"), 4, "tab"),
    "key": (LEASE.replace("regex:", "regx:"), 8, "did you mean 'regex'"),
    "twice": (LEASE.replace("no_match", "match"), 10, "'match' is given twice"),
    "choice": (LEASE.replace("requeue", "requeu"), 4, "did you mean 'requeue'"),
    "pattern": (LEASE.replace("(?<path>.+)", "(.+"), 8, "missing closing parenthesis"),
    "short": (LEASE.replace('"lease expired for"', "abc"), 7, "4 bytes or more"),
    "unquoted": (LEASE.replace('"lease expired for"', "[lease: expired]"), 7, "quote it"),
    "no-text": (LEASE.replace("- text:", "- note:"), 7, "'text' is missing"),
    "no-id": (LEASE.replace("id: site.lease", "why: none"), 2, "'id' is missing"),
    "bad-id": (LEASE.replace("site.lease", "Site Lease"), 2, "lower-case"),
    "mistyped-id": ("causes:\n  - id: host.omm\n", 2, "did you mean 'host.oom'"),
    "number": (LEASE + "        priority: high\n", 11, "whole number"),
    "homeless": ("signs:\n  - text: some error\n", 2, "belongs under a cause"),
    "not-a-map": ("- a\n", 1, "expected keys and values"),
    "documents": (LEASE + "---\nsigns: []\n", 11, "second document"),
    "alias": ("signs: *gone\n", 1, "alias"),
    "aliases": (doubling_aliases(), 1, "500,000 values"),
    "nesting": ("signs: " + "[" * 99, 1, "16 deep"),
    "latin-1": (LEASE.encode().replace(b"Renew", b"R\xe9new"), 5, "UTF-8"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_rule_file_gets_its_line_and_reason(name):
    text, line, reason = BAD_FILES[name]
    done = rerail("explain", "--rules", site(text), "-")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"site/a.yaml:{line}: " in done.stderr
    assert reason in done.stderr


@pytest.mark.parametrize("folder", ["gone", "."])
def test_a_folder_with_no_rules_is_refused(folder):
    done = rerail("causes", "--rules", folder)
    assert done.returncode == 2
    assert f"'{folder}'" in done.stderr


def test_a_rule_file_saved_on_windows():
    folder = site(LEASE.replace("\n", "\r\n").encode("utf-8-sig"))
    done = rerail("causes", "--format", "json", "--rules", folder, "site.lease")
    assert json.loads(done.stdout)["causes"][0]["retry"] == "requeue"


@pytest.mark.parametrize("line", ["lease expired for", "LEASE EXPIRED FOR", "Lease Expired For"])
def test_text_matches_in_any_case_only_where_asked(line):
    rule = LEASE.replace("regex: 'expired", "regex: '(?i)expired")
    log = "loading a shard\n" * 9000 + f"scratchd: {line} /scratch/run7\n"
    exact = explain(log, "--rules", site(rule))["cause"]
    assert bool(exact) == line.islower()
    rule = rule.replace("        regex:", "        any_case: true\n        regex:")
    assert explain(log, "--rules", site(rule))["cause"]["id"] == "site.lease"


TWO_RULES = """\
causes:
  - id: site.first
    title: first
    retry: same
    rules: [{{text: "scratchd: broke", role: vague, {0}, match: "scratchd: broke"}}]
  - id: site.second
    title: second
    retry: same
    rules: [{{text: "scratchd: broke down", role: vague, match: "scratchd: broke down"}}]
"""


@pytest.mark.parametrize(
    ("keys", "on_one_line", "on_two_lines"),
    [
        ("specificity: 1", "site.first", "site.first"),
        ("priority: 1", "site.first", "site.first"),
        ("specificity: -1", "site.second", "site.first"),
        ("specificity: -1, last_resort: true", "site.second", "site.second"),
        ("priority: -1", "site.second", "site.second"),
        ("priority: -1, last_resort: false", "site.second", "site.first"),
    ],
)
def test_priority_is_short_for_the_separate_keys(keys, on_one_line, on_two_lines):
    folder = site(TWO_RULES.format(keys))
    assert explain("scratchd: broke down\n", "--rules", folder)["cause"]["id"] == on_one_line
    both = explain("scratchd: broke\nscratchd: broke down\n", "--rules", folder)
    assert both["cause"]["id"] == on_two_lines


@pytest.mark.parametrize(
    ("text", "cause"),
    [("the following arguments are required", "site.own"), ("required", "job.bad-arguments")],
)
def test_a_more_specific_built_in_rule_takes_only_from_a_looser_rule_of_a_site(text, cause):
    rule = f"causes: [{{id: site.own, title: own, retry: same, rules: [{{text: {text}}}]}}]"
    log = "fit.py: error: the following arguments are required: --data\n"
    assert explain(log, "--rules", site(rule))["cause"]["id"] == cause
