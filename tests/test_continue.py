"""--continue, and the line that says when a run starts from zero beside saved work."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from guard import PYTHON, events, read_when_written, run, started
from saving import RESUME, job, rescues, said, starts
from support import PATIENCE, RERAIL, wait_until

FAILS = "raise KeyError('a typo')"


def reminders(done):
    return [line for line in said(done) if "unfinished run" in line]


def test_it_goes_on_from_the_rescue_and_leaves_it():
    run("--rescue", "--", *job(f"periodic(5); rescue(7); {FAILS}"))
    done = run("--continue", "--", *job("resume(); print(repr(os.environ['RERAIL_RESCUE']))"))
    assert (starts()[1], done.stdout) == ((None, "step-7.ckpt"), "''\n")
    assert said(done)[-2].endswith("step-7.ckpt at step 7")
    assert "step-7.ckpt is kept" in said(done)[-1]
    assert (reminders(done), rescues()) == ([], ["step-7.ckpt"])


def test_the_same_line_serves_every_allocation():
    command = job(f"resume()\nif run != 3: periodic(5 * run)\n{FAILS}")
    outputs = [run("--continue", "--", *command) for _ in range(4)]
    assert [handed for _, handed in starts()] == [None, "logs/5.ckpt", *["logs/10.ckpt"] * 2]
    assert "--continue found no usable checkpoint or rescue" in outputs[0].stderr


def test_a_job_with_its_own_checkpoints_even_where_the_first_run_had_no_option():
    run("--", *job("save('out/0.pt')"), "--other")
    command = job(
        f"if run == 2: save('out/1.pt'); save('out/2.pt', whole=False); {FAILS}\nresume()"
    )
    run("--", *command)
    run("--", *job("save('out/3.pt')"), "--other")
    done = run("--continue", *RESUME, "--", *job("resume()"))
    assert starts()[-1] == ("out/1.pt", None)
    assert "skipping the incomplete checkpoint out/2.pt" in done.stderr
    assert "resuming from out/1.pt: the job has opened it" in said(done)


def test_a_restart_with_nothing_new_goes_back_to_the_earlier_runs_work():
    run("--rescue", "--", *job(f"rescue(7); {FAILS}"))
    command = job("resume()\nif attempt == 2: periodic(10)\nif attempt < 3: train(attempt); die()")
    run("--continue", "--restarts", 2, "--", *command)
    assert [handed for _, handed in starts()[1:]] == ["step-7.ckpt", "step-7.ckpt", "logs/10.ckpt"]


def test_after_rerail_itself_was_killed():
    command = job(
        "periodic(5); save('logs/10.ckpt'); open('ready', 'w').write('yes'); time.sleep(999)"
    )
    with started("--rescue", "--", *command) as process:
        read_when_written("ready")
        wait_until(lambda: events("report"))
        os.killpg(process.pid, signal.SIGKILL)
    run("--continue", "--", *job("resume()"))
    assert starts()[1] == (None, "logs/10.ckpt")


LAUNCH = ["sh", "-c", f"exec {PYTHON} job.py", "launch"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ([PYTHON, "job.py", "--lr", 1], [Path(PYTHON).name, "./job.py", "--lr", 1], True),
        ([PYTHON, "job.py", "--lr", 1], [PYTHON, "job.py", "--lr", 2], False),
        ([PYTHON, "job.py"], [PYTHON, "job.py", "--lr", 2], False),
        (["env", "SEED=1", PYTHON, "job.py"], ["env", "SEED=2", PYTHON, "job.py"], False),
        (
            [*LAUNCH, "--rdzv-endpoint=a:1", "--master_port", 1],
            [*LAUNCH, "--rdzv-endpoint=b:2", "--master_port", 2],
            True,
        ),
        (
            [RERAIL, "run", "--", PYTHON, "job.py"],
            [RERAIL, "run", "--hang-timeout", "1h", "--", PYTHON, "job.py"],
            True,
        ),
    ],
)
def test_only_the_same_arguments_continue(first, second, same):
    job(f"if run == 1: rescue(7); {FAILS}")
    run("--rescue", "--", *first)
    run("--continue", "--", *second)
    assert starts()[1] == (None, "step-7.ckpt" if same else None)


def test_names_and_the_tasks_of_an_array_are_kept_apart(monkeypatch):
    command = job(f"if run <= 2: rescue(run); {FAILS}")
    for options in (["--rescue"], ["--continue"]):
        for name, task in [("a", "0"), ("a", "1")]:
            monkeypatch.setenv("SLURM_ARRAY_TASK_ID", task)
            run(*options, "--name", name, "--", *command)
    run("--continue", "--name", "b", "--", *command)
    run("--continue", "--", *command)
    assert [handed for _, handed in starts()[2:]] == ["step-1.ckpt", "step-2.ckpt", None, None]


def test_a_named_run_is_found_from_another_folder():
    command = [*job(f"if not given: save('out/1.pt'); {FAILS}")[:1], Path("job.py").resolve()]
    Path("a [1]").mkdir()
    run("--name", "x", "--", *command, cwd="a [1]")
    run("--name", "x", "--continue", *RESUME, "--", *command)
    assert starts() == [(str(Path("a [1]/out/1.pt").resolve()), None)]


def test_a_success_from_zero_ends_the_history_and_its_own_work_can_be_continued():
    command = job(f"if run == 1: rescue(7); {FAILS}\nif run == 4: periodic(5)")
    for options in (["--rescue"], [], ["--continue"], ["--continue"], ["--continue"]):
        run(*options, "--", *command)
    assert [handed for _, handed in starts()] == [None] * 4 + ["logs/5.ckpt"]


def test_a_requeued_run_keeps_its_folder_and_its_work(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    command = job("""
        print(os.environ["RERAIL_RESCUE"], flush=True); resume()
        if attempt == 1: rescue(7); die()
        if attempt == 2: periodic(10); die()
    """)
    folders = set()
    for count in range(3):
        monkeypatch.setenv("SLURM_RESTART_COUNT", str(count))
        done = run("--rescue", "--", RERAIL, "run", "--", *command)
        folders.add(done.stdout)
        assert reminders(done) == []
    assert [handed for _, handed in starts()] == [None, "step-7.ckpt", "logs/10.ckpt"]
    assert len(folders) == 1


def test_a_plain_rescue_is_named_and_not_resumed():
    command = job(f"if run == 1: rescue(7, '.pt'); {FAILS}\nassert run > 2")
    run("--rescue", "--", *command)
    assert "step-7.pt is from a plain PyTorch loop" in run("--continue", "--", *command).stderr
    (line,) = reminders(run("--", *command))
    assert "only the job itself can load it" in line
    assert starts() == [(None, None)] * 3


def test_one_line_reminds_of_unused_work_until_a_run_succeeds():
    command = job("if run == 1: rescue(7)\nif run < 4: train(attempt); die()")
    assert reminders(run("--rescue", "--", *command)) == []
    (line,) = reminders(run("--restarts", 1, "--", *command))
    assert "step-7.ckpt" in line
    assert line.endswith("Add --continue to resume from there")
    assert len(reminders(run("--", *command))) == 1
    assert run("--", *command).stderr == ""
    assert starts() == [(None, None)] * 5


@pytest.mark.parametrize(
    ("leaves", "reminded"),
    [("save('out/1.pt')", True), ("save('out/1.pt', whole=False)", False), ("pass", False)],
)
def test_only_sound_work_is_worth_a_reminder(leaves, reminded):
    command = job(f"if run == 1: {leaves}; {FAILS}")
    run("--", *command)
    assert bool(reminders(run("--restarts", 1, *RESUME, "--", *command))) == reminded


def test_a_run_that_is_still_going_is_not_called_unfinished():
    command = job("if run == 1: periodic(5); open('ready', 'w').write('yes'); sys.stdin.read()")
    with started("--rescue", "--", *command, stdin=subprocess.PIPE) as process:
        read_when_written("ready")
        assert run("--", *command).stderr == ""
        process.communicate("", timeout=PATIENCE)


def test_where_the_records_cannot_be_read_the_job_is_not_started_from_zero():
    Path("a file").touch()
    done = run("--continue", "--dir", "a file", "--", *job(""))
    assert (done.returncode, Path("starts").exists()) == (125, False)
    assert "--continue cannot read the records of earlier runs" in done.stderr


def test_the_hooks_notes_are_pruned_with_their_run():
    old = Path(".rerail/20200101-000000-000000")
    old.mkdir(parents=True)
    for name in ("run.jsonl", "checkpoint-0a-5.json", "checkpoint-0a-6.json.new"):
        (old / name).touch()
    with (old / "run-1.log").open("w") as log:
        log.truncate(3 * 2**30)
    run("--", "sh", "-c", f"while test -e {old}; do sleep 0.1; done")
    assert not old.exists()
