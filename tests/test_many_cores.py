"""A folder of logs, and triage, give the same output on several cores as on one."""

import os
import random
import subprocess
from pathlib import Path

import logs
import pytest
from support import ROOT, rerail, rerail_json

CORES = sorted(os.sched_getaffinity(0))
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")

SITE_RULES = """
causes:
  - id: site.quota
    title: the project's quota is used up
    what: The job was refused.
    why: The quota is used up.
    retry: "no"
    fixes: [{text: Ask for more}]
    rules:
      - text: request refused by the gatekeeper
        when: gatekeeper
        severe: true
signs:
  - {role: context, text: gatekeeper is enforcing, tag: gatekeeper}
"""
REFUSED = "request refused by the gatekeeper\n"


def assert_same_on_one_core(*arguments):
    many = rerail(*arguments)
    one = rerail(*arguments, preexec_fn=lambda: os.sched_setaffinity(0, CORES[:1]))
    assert (many.returncode, many.stderr, many.stdout) == (one.returncode, one.stderr, one.stdout)
    return many


def folder(texts):
    Path("job").mkdir()
    for number, text in enumerate(texts):
        Path(f"job/rank{number}.log").write_bytes(text.encode() if isinstance(text, str) else text)
    return "job"


def test_the_logs_of_many_ranks():
    logs.write_rank_logs(Path("job"), 2 * logs.MB, ranks=logs.CULPRIT + 20)
    assert_same_on_one_core("explain", "--why", "--format", "json", "job")
    cause = rerail_json("explain", "job")["cause"]
    assert (cause["id"], cause["rank"]) == ("gpu-memory.exhausted", logs.CULPRIT)


@pytest.mark.parametrize("seed", range(8))
def test_any_logs_taken_as_one_job(seed):
    samples = sorted((ROOT / "tests/verdicts").rglob("*.log"))
    chosen = random.Random(seed).sample(samples, min(len(samples), 3 + 10 * seed))
    folder(path.read_bytes() for path in chosen)
    assert assert_same_on_one_core("explain", "--why", "--format", "json", "job").returncode == 1


@pytest.mark.parametrize("sign, cause", [(5, "site.quota"), (8, None)])
def test_what_one_log_shows_counts_in_the_later_ones_only(sign, cause):
    Path("rules").mkdir()
    Path("rules/site.yaml").write_text(SITE_RULES)
    texts = ["ready\n"] * 10
    texts[sign], texts[6] = "gatekeeper is enforcing\n", REFUSED
    assert_same_on_one_core("explain", "--rules", "rules", folder(texts))
    assert (rerail_json("explain", "--rules", "rules", "job")["cause"] or {}).get("id") == cause


def test_more_distinct_errors_than_are_kept():
    folder("".join(f"Shard{log}x{n}Error: bad\n" for n in range(300)) for log in range(12))
    assert "Limit reached" in assert_same_on_one_core("explain", "--why", "job").stdout


def test_a_file_that_is_no_log_and_one_that_can_be_read_only_once():
    folder(["ready\n", b"\x7fELF\2\1", "ready\n", b"\x80\x02}q", "NameError: name 'x'\n"])
    assert "Passed over 2 files" in assert_same_on_one_core("explain", "job").stdout
    os.mkfifo("rank3.log")
    names = [f"rank{rank}.log" for rank in range(6)]
    for name in set(names) - {"rank3.log"}:
        Path(name).write_text("[rank1]: NCCL INFO Init COMPLETE\n" * (name == "rank2.log"))
    with subprocess.Popen(["sh", "-c", "echo 'KeyError: 7' > rank3.log"]):
        assert rerail_json("explain", *names)["cause"]["rank"] == 3


def test_triage():
    logs.write_jobs(Path("jobs"), 60)
    Path("jobs/slurm-7.err").write_text("KeyError: 'label'\n")
    for name in ("slurm-20.out", "slurm-41.out"):
        Path("jobs", name).write_bytes(b"\x7fELF\2\1")
    for form in ("text", "json", "html"):
        done = assert_same_on_one_core("triage", "--format", form, "jobs")
        assert (done.returncode, done.stderr.count("not a log")) == (1, 2)
    assert len(rerail_json("triage", "jobs")["jobs"]) == 58
