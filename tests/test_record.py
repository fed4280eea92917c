"""The record: what it holds, what it leaves out, its bounds, and that it always opens."""

import json
import os
import random
import shutil
import signal
import stat
import subprocess
from pathlib import Path

from guard import (
    PYTHON,
    bare,
    events,
    latest,
    read_when_written,
    run,
    run_python,
    started,
    until_recorded,
)
from support import PATIENCE, RERAIL, rerail, rerail_json, wait_until

CRASH = "print('step 1 loss 0.5')\nimport no_such_module\n"
RUNS_MAX = 500


def stored():
    return sorted(Path(".rerail").glob("2*"))


def fill_store(count):
    """Adds copies of a real short run, as from long ago. Returns them, oldest first."""
    run("--dir", "model", "--", "true")
    (model,) = Path("model").iterdir()
    return [shutil.copytree(model, Path(f".rerail/20200101-000000-{n:06}")) for n in range(count)]


def folder_bytes(path):
    return sum(file.stat().st_size for file in Path(path).iterdir())


def test_a_run_reads_back_with_the_verdict_that_it_printed():
    done = run_python(CRASH, "--name", "first")
    verdict = latest()
    assert verdict["cause"]["id"] == "setup.missing-module"
    assert rerail("explain").stdout in done.stderr
    assert (
        Path(verdict["cause"]["file"]).read_text().splitlines()[verdict["cause"]["line"] - 1]
        == verdict["cause"]["text"]
    )
    recorded = verdict["run"]
    assert (recorded["name"], recorded["command"]) == ("first", [PYTHON, "job.py"])
    assert (recorded["attempt"], recorded["exit_status"], recorded["signal"]) == (1, 1, None)
    for handle in ("first", recorded["id"], recorded["path"]):
        assert rerail_json("explain", handle) == verdict
    assert verdict["cause"]["host"] == os.uname().nodename
    assert rerail_json("triage", recorded["path"])["jobs"][0]["cause"] == verdict["cause"]


def test_runs_are_listed_newest_first():
    assert rerail_json("runs")["runs"] == []
    run_python(CRASH)
    run("--name", "\x1b[31mfine", "--", "true")
    listed = rerail_json("runs")["runs"]
    assert [(each["outcome"], each["cause_id"]) for each in listed] == [
        ("succeeded", None),
        ("failed", "setup.missing-module"),
    ]
    table = rerail("runs").stdout
    assert "\x1b" not in table
    assert [line.split()[1] for line in table.splitlines()] == [
        "OUTCOME",
        "succeeded",
        "setup.missing-module",
    ]


def test_with_no_path_explain_takes_this_directorys_latest():
    assert rerail("explain").returncode == 2
    run_python(CRASH)
    Path("other").mkdir()
    run("--", "true", cwd="other")
    assert latest()["outcome"] == "failed"


def test_a_job_that_succeeds_has_no_failure_whatever_it_printed():
    run_python("import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()\n")
    assert latest()["outcome"] == "succeeded"


def test_a_running_job_can_be_read_and_a_killed_one_is_not_running():
    with started("--", "sh", "-c", "echo up >up; sleep 600") as process:
        read_when_written("up")
        assert latest()["outcome"] == rerail_json("runs")["runs"][0]["outcome"] == "running"
        process.kill()
        process.wait()
        assert latest()["outcome"] == rerail_json("runs")["runs"][0]["outcome"] == "undetermined"


def test_a_term_is_recorded_before_the_kill_that_follows_it():
    with started("--", "sh", "-c", "trap '' TERM; echo up >up; sleep 600") as process:
        read_when_written("up")
        process.terminate()
        wait_until(lambda: events("stop"))
        process.kill()
    assert latest()["cause"]["id"] == "job.cancelled"


def test_exiting_with_0_on_term_is_still_a_cancel():
    with started(
        "--restarts",
        2,
        "--",
        "sh",
        "-c",
        "trap 'exit 0' TERM; echo up >up; while :; do sleep 0.05; done",
    ) as process:
        read_when_written("up")
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == 0
    assert (latest()["cause"]["id"], latest()["run"]["attempt"]) == ("job.cancelled", 1)


def test_secrets_stay_out_and_the_record_is_private(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "first-secret")
    monkeypatch.setenv("NCCL_SECRET", "second-secret")
    monkeypatch.setenv("NCCL_DEBUG", "WARN")
    run(
        "--",
        "true",
        "--hub_token",
        "third-secret",
        "--api-key=fourth-secret",
        "--max-tokens",
        "4096",
    )
    folder = Path(latest()["run"]["path"])
    text = "".join(file.read_text() for file in folder.iterdir())
    assert "-secret" not in text
    assert "4096" in text
    assert events("attempt")[0]["environment"]["NCCL_DEBUG"] == "WARN"
    assert all(
        stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [folder, *folder.iterdir()]
    )


def test_a_secret_mistaken_for_the_program_stays_out():
    assert run("--", "HF_TOKEN=my-secret", "python", "--api-keys", "my-secret").returncode == 127
    assert "my-secret" not in (Path(latest()["run"]["path"]) / "run.jsonl").read_text()


def test_samples_and_each_process_end_are_recorded():
    connected = until_recorded('"event":"process"', lines=2)
    child = f"import os; os.system({connected!r}); raise SystemExit(7)"
    run_python(f"""
        import os, subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", {child!r}])
        os.system({until_recorded('"event":"process-end"')!r})
        os.system({until_recorded('"event":"sample"', lines=2)!r})
    """)
    assert all(sample["job"] > 0 and sample["available"] > 0 for sample in events("sample"))
    assert len(events("sample")) >= 2
    assert events("process-end")[0]["status"] == 7


def test_where_runs_go(monkeypatch):
    run("--no-record", "--", "false")
    assert not Path(".rerail").exists()
    run("--dir", "chosen", "--", "true")
    monkeypatch.delenv("RERAIL_DIR")
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("state").resolve()))
    run("--", "false")
    assert [len(list(Path(store).iterdir())) for store in ("chosen", "state/rerail")] == [1, 1]
    assert rerail_json("explain", "--dir", "chosen")["outcome"] == "succeeded"


def test_an_unwritable_folder_costs_one_warning():
    Path("file").touch()
    done = run("--dir", "file/runs", "--", "echo", "fine")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "fine\n", 1)
    assert "cannot record" in done.stderr


def test_a_disk_that_fills_costs_one_warning_and_not_the_verdict():
    job = "seq 200000; echo 'CUDA out of memory. Tried to allocate 2.00 GiB' >&2; exit 3"
    done = subprocess.run(
        ["bash", "-c", f'ulimit -f 64; exec {RERAIL} run -- sh -c "{job}"'],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stdout.count("\n"), done.stderr.count("cannot record")) == (
        3,
        200000,
        1,
    )
    assert "error[gpu-memory.exhausted]" in done.stderr


def test_a_long_output_keeps_its_head_its_tail_and_the_cause():
    run_python(
        """
        import sys
        filler = ("x" * 99 + "\\n") * 10000
        print("the head")
        for megabyte in range(160):
            sys.stdout.write(filler)
            if megabyte == 60:
                print("Traceback (most recent call last):")
                print('  File "/home/u/train.py", line 9, in <module>')
                print("RuntimeError: CUDA error: device-side assert triggered")
        print("the tail")
        sys.exit(1)
        """,
        capture_output=False,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    verdict = latest()
    folder = Path(verdict["run"]["path"])
    assert folder_bytes(folder) <= 65 << 20
    assert (folder / "run-1.log").read_text().startswith("the head")
    assert any(log.read_text().endswith("the tail\n") for log in folder.glob("*.log"))
    assert verdict["cause"]["id"] == "cuda.device-assert"
    assert (
        "device-side"
        in Path(verdict["cause"]["file"]).read_text().splitlines()[verdict["cause"]["line"] - 1]
    )


def test_old_runs_are_pruned_and_nothing_else_is():
    with started("--name", "alive", "--", "sh", "-c", "echo up >up; sleep 600"):
        read_when_written("up")
        for name in ("old", "recent"):
            run("--name", name, "--", "true")
            with open(Path(latest()["run"]["path"]) / "run-1.log", "wb") as log:
                log.truncate(1200 << 20)
        Path(".rerail/notes").mkdir()
        Path(".rerail/notes/mine.log").write_text("keep")
        run("--name", "new", "--", "true")
        wait_until(lambda: len(stored()) == 3)
        assert [each["name"] for each in rerail_json("runs")["runs"]] == ["new", "recent", "alive"]
    assert Path(".rerail/notes/mine.log").exists()


def test_short_runs_keep_the_store_at_its_cap_even_side_by_side():
    with started("--name", "alive", "--", "sh", "-c", "echo up >up; sleep 600"):
        read_when_written("up")
        (alive,) = stored()
        alive = alive.rename(alive.with_name("20190101-000000-000000"))
        copies = fill_store(RUNS_MAX - 5)
        bare("sh", "-c", f"for i in $(seq 12); do {RERAIL} run -- true & done; wait")
        for _ in range(3):
            run("--", "true")
        wait_until(lambda: len(stored()) == RUNS_MAX + 1)
        assert stored()[:-15] == [alive, *copies[10:]]


def test_a_short_run_does_not_wait_for_a_slow_store_and_prunes_it_all_the_same():
    slow = fill_store(RUNS_MAX + 3)[0] / "run.jsonl"
    # Whoever opens a pipe waits for its other end, as on a file system that does not answer.
    slow.unlink()
    os.mkfifo(slow)
    assert run("--", "true").returncode == 0
    assert len(stored()) == RUNS_MAX + 4
    pipe = os.open(slow, os.O_RDWR)
    Path("empty").touch()
    Path("empty").rename(slow)
    os.close(pipe)
    wait_until(lambda: len(stored()) == RUNS_MAX)


def test_a_run_is_kept_unless_it_is_known_to_have_ended():
    with started("--", "sh", "-c", "echo up >up; sleep 600"):
        read_when_written("up")
        (living,) = stored()
        oldest, later_format, lead_ended, _ = fill_store(4)
        (later_format / "run.jsonl").write_text('{"event":"start","format":99}\n')
        shutil.copy(living / "run.jsonl", lead_ended / "node-a-1.jsonl")
        beginning = living.with_name(living.name[:-6] + "000000")
        beginning.mkdir()
        (beginning / "run.jsonl").touch()
        (living / "run-9.log").touch()
        os.truncate(living / "run-9.log", 3 << 30)
        run("--", "true")
        # Sizes are counted from the newest run back, so this one is looked at last.
        wait_until(lambda: not oldest.exists())
        assert stored()[:-1] == [later_format, lead_ended, beginning, living]


def test_a_record_cut_at_any_byte_opens():
    run_python(CRASH)
    path = Path(latest()["run"]["path"]) / "run.jsonl"
    whole = path.read_bytes()
    for length in [0, 1, *random.Random(2).sample(range(len(whole)), 100)]:
        path.write_bytes(whole[:length])
        assert rerail_json("explain", path.parent)["run"]["id"] == path.parent.name
    assert len(rerail_json("runs")["runs"]) == 1


def test_unknown_events_are_ignored_and_a_newer_format_is_refused():
    run_python(CRASH)
    path = Path(latest()["run"]["path"]) / "run.jsonl"
    start, *rest = path.read_text().splitlines(keepends=True)
    odd = [
        '{"event":"novel","attempt":1}\n',
        '{"event":"sighting","attempt":1,"what":"novel"}\n',
        "[1]\n",
        '{"event":"stall","attempt":1,"time":"x"}\n',
    ]
    path.write_text("".join([start, *odd, *rest]))
    assert latest()["cause"]["id"] == "setup.missing-module"
    path.write_text(json.dumps({**json.loads(start), "format": 99}) + "\n")
    done = rerail("explain")
    assert (done.returncode, "newer rerail" in done.stderr) == (2, True)
