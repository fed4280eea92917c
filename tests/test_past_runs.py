"""Looking back: the list of runs, a run that recovered, and triage of the records."""

import json
from pathlib import Path

import pytest
from guard import PYTHON, latest, run, run_python, words
from support import rerail, rerail_json, script

ECC = "echo 'RuntimeError: CUDA error: uncorrectable ECC error encountered' >&2; exit 1"
# Steps are told as the hook tells them, which spares the start of PyTorch.
RECOVERS = """
    import os
    from _rerail import link
    attempt = int(os.environ["RERAIL_ATTEMPT"])
    link.send("steps", count=10 * attempt)
    if attempt == 1:
        raise RuntimeError("CUDA error: unknown error")
    if attempt == 2:
        raise OSError(5, "Input/output error")
"""


def names(*filters):
    return [each["name"] for each in rerail_json("runs", *filters)["runs"]]


def test_runs_can_be_chosen_by_name_folder_and_outcome():
    for folder in ("a/deep", "ab"):
        Path(folder).mkdir(parents=True)
    run("--name", "lr-1", "--", "true", cwd="a")
    run("--name", "lr-2", "--", "false", cwd="a/deep")
    run("--name", "other", "--", "false", cwd="ab")
    assert names("--name", "lr-*") == names("--folder", "a/") == ["lr-2", "lr-1"]
    assert names("--outcome", "failed") == ["other", "lr-2"]
    assert names("--outcome", "failed", "--folder", "a") == names("--name", "lr-2") == ["lr-2"]
    assert rerail("runs", "--name", "lr").stdout == "None of the 3 recorded runs matches.\n"
    assert rerail("runs", "--outcome", "fail").returncode == 2


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_run_that_recovered_says_why_each_attempt_died(form):
    assert run_python(RECOVERS, "--restarts", 2).returncode == 0
    earlier = latest()["run"]["earlier_attempts"]
    assert [(each["cause_id"], each["steps"]) for each in earlier] == [
        ("cuda.context-lost", 10),
        ("host.io", 20),
    ]
    said = words(rerail("explain", "--format", form).stdout)
    assert (
        "Attempt 1 failed after" in said and "and 20 steps" in said and earlier[1]["title"] in said
    )

    (listed,) = rerail_json("runs")["runs"]
    assert (listed["steps"], listed["attempt"], listed["rerail_exit_status"]) == (60, 3, 0)
    assert listed["seconds"] >= sum(each["seconds"] for each in earlier) - 0.2
    assert rerail("runs").stdout.splitlines()[1].split()[3:5] == ["60", "3"]


def test_the_status_that_rerail_gave_stands_beside_the_jobs():
    assert run_python("raise KeyError('a')", "--exit-by-cause").returncode == 93
    assert (latest()["run"]["exit_status"], latest()["run"]["rerail_exit_status"]) == (1, 93)
    assert "exit status 93" in words(rerail("explain").stdout)


def test_triage_takes_the_recorded_runs_and_shows_their_names(monkeypatch):
    monkeypatch.setenv("SLURMD_NODENAME", "node7")
    for name in ("first", "second"):
        run("--name", name, "--", "sh", "-c", ECC)
    assert "second, first" in rerail("triage").stdout
    assert all(
        "second" in rerail("triage", "--format", form).stdout for form in ("markdown", "html")
    )
    assert [host["suspect"] for host in rerail_json("triage")["by_host"]] == [False]

    monkeypatch.setenv("SLURMD_NODENAME", "node8")
    run("--", "true")
    assert [host["suspect"] for host in rerail_json("triage")["by_host"]] == [True]


def test_no_host_is_blamed_for_a_deadlock(monkeypatch):
    source = "import threading; lock = threading.Lock(); lock.acquire(); lock.acquire()"
    run("--", "true")
    monkeypatch.setenv("SLURMD_NODENAME", "node7")
    for _ in range(2):
        run("--hang-timeout", "1s", "--", PYTHON, script(source))
    (host,) = rerail_json("triage")["by_host"]
    assert (host["causes"], host["count"], host["suspect"]) == (["job.hang"], 2, False)


@pytest.mark.parametrize("loss", ["nan", "90.0"])
def test_a_run_whose_loss_went_wrong_is_not_the_last_success(loss):
    job = """
        import sys
        for step in range(100):
            print("step", step, "loss", 2 - step / 100 if step < 50 else float(sys.argv[1]))
    """
    assert run("--", PYTHON, script(job), "1.5").stderr == ""
    ruined = run("--", PYTHON, "job.py", loss)
    assert (ruined.returncode, "warning[model." in ruined.stderr) == (0, True)
    run("--", PYTHON, "job.py", "typo")
    (change,) = latest()["changes"]
    assert change["before"].endswith("job.py 1.5")


def test_a_long_attempt_that_is_lost_points_to_rescue():
    run_python("from _rerail import link; link.send('steps', count=900); raise KeyError('a')")
    assert "--rescue" not in rerail("explain").stdout
    record = Path(latest()["run"]["path"], "run.jsonl")
    recorded = [json.loads(line) for line in record.read_text().split("\n") if line]
    for event in recorded:
        event["time"] -= 7200 * (event["event"] in ("start", "attempt"))
    record.write_text("".join(json.dumps(event) + "\n" for event in recorded))
    assert "This attempt ran for 2h, and what it did since" in words(rerail("explain").stdout)
