"""The supervisor's part in --rescue, with jobs that stand in for the hook's."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from guard import PYTHON, latest, read_when_written, run, run_hung, started
from saving import RESUME, job, rescues, said, starts
from support import PATIENCE, RERAIL

PRINTS = "print(json.dumps({k: v for k, v in os.environ.items() if 'RERAIL_RESCUE' in k}))"
AGAIN = ["--rescue", "--restarts", 2]


def test_the_folder_is_announced_and_not_made():
    done = run("--rescue", "--grace", "90s", "--", *job(PRINTS))
    folder = str(Path.cwd() / "rerail-rescue" / latest()["run"]["id"])
    assert json.loads(done.stdout) == {"RERAIL_RESCUE": folder, "RERAIL_RESCUE_SECONDS": "90"}
    assert [line.endswith(f"is saved in {folder}") for line in said(done)] == [True]
    assert not Path("rerail-rescue").exists()


@pytest.mark.parametrize("given", ["kept", "kept/", "~/kept"])
def test_another_folder_and_no_record(given, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    done = run(f"--rescue={given}", "--no-record", "--", *job(PRINTS))
    assert Path(json.loads(done.stdout)["RERAIL_RESCUE"]).parent == Path.cwd() / "kept"


def test_only_an_inner_run_inherits_the_folder(monkeypatch):
    done = run("--rescue", "--", RERAIL, "run", "--rescue", "--", *job(PRINTS))
    assert json.loads(done.stdout)["RERAIL_RESCUE"].endswith(latest()["run"]["id"])
    assert len(said(done)) == 1
    monkeypatch.setenv("RERAIL_RESCUE", "/of/another/run")
    monkeypatch.setenv("RERAIL_RESCUE_FROM", "/of/another/run/step-1")
    assert json.loads(run("--", *job(PRINTS)).stdout) == {}


@pytest.mark.parametrize("inner", [[], [RERAIL, "run", "--"]], ids=["alone", "inner"])
@pytest.mark.parametrize(
    ("saves", "expected"),
    [
        ("periodic(5); rescue(7)", "step-7.ckpt"),
        ("rescue(7); periodic(10)", "logs/10.ckpt"),
        ("periodic(5); rescue(7, whole=False)", "logs/5.ckpt"),
        ("periodic(5); save('logs/10.ckpt'); save('logs/15.ckpt', whole=False)", "logs/10.ckpt"),
        (
            "save('x.ckpt'); link.report('checkpoint', step=3, path=os.path.abspath('x.ckpt'))",
            "x.ckpt",
        ),
        ("save(os.environ['RERAIL_RESCUE'] + '/.step-7.ckpt')", None),
        ("rescue(7, '.pt')", None),
    ],
)
def test_a_restart_gets_the_newest_sound_one(saves, expected, inner):
    done = run(*AGAIN, "--", *inner, *job(f"if attempt == 1: {saves}; die()\nresume()"))
    assert starts() == [(None, None), (None, expected)]
    assert any(line.startswith("resumed from") for line in said(done)) == bool(expected)


def test_an_older_runs_checkpoint_in_the_frameworks_folder_is_left_alone():
    run("--", *job("save('logs/99.ckpt')"))
    tells = "link.report('checkpoint-folder', pattern=os.path.abspath('logs/*.ckpt'))"
    run(*AGAIN, "--", *job(f"if attempt == 1: {tells}; die()"))
    assert starts()[2] == (None, None)


def test_beside_resume_the_hook_gets_the_rescue_and_the_arguments_the_fallback():
    command = job("""
        if attempt == 1: save("out/5.pt"); rescue(7); die()
        if attempt == 2:
            link.report("resumed", framework="lightning", reason="it is of another model")
            open(given, "rb").read(); train(); die()
    """)
    done = run(*AGAIN, *RESUME, "--", *command)
    assert starts()[1:] == [("out/5.pt", "step-7.ckpt"), ("out/5.pt", None)]
    assert "step-7.ckpt: it is of another model" in done.stderr
    assert "resuming from out/5.pt: the job has opened it" in said(done)


def test_a_rescue_that_nothing_loaded_is_not_said_to_be_resumed():
    done = run(*AGAIN, "--", *job("if attempt == 1: rescue(7); die()"))
    assert "the job did not resume from" in done.stderr
    assert "resumed from" not in done.stderr
    assert rescues() == ["step-7.ckpt"]


def test_a_rescue_of_the_same_step_is_no_progress():
    command = job("resume(); train(7 * (attempt == 1)); rescue(7); die()")
    run("--rescue", "--restarts", 5, "--", *command)
    assert len(starts()) == 2


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        ("finish()", []),
        ("finish(); rescue(9)", ["step-7.ckpt", "step-9.ckpt"]),
        # The script has caught the error that ended its training, or its second one.
        ("pass", ["step-7.ckpt"]),
        ("finish(); link.report('training', finished=False)", ["step-7.ckpt"]),
    ],
)
def test_a_spent_rescue_is_removed_and_nothing_else(second, kept):
    command = job(f"""
        if attempt == 1:
            rescue(7); save("out/5.pt"); save(os.environ["RERAIL_RESCUE"] + "/mine.pt"); die()
        resume(); train(); {second}
    """)
    assert (run(*AGAIN, "--", *command).returncode, len(starts())) == (0, 2)
    assert rescues() == ["mine.pt", *kept]
    assert Path("out/5.pt").exists()


def test_a_rescue_is_kept_where_a_script_hides_that_the_training_died():
    job("rescue(7) if attempt == 1 else (resume(), finish()); train(); die()")
    script = f'{PYTHON} job.py; test "$RERAIL_ATTEMPT" = 2 || kill -9 $$'
    done = run(*AGAIN, "--", "sh", "-c", script)
    assert (done.returncode, len(starts()), rescues()) == (0, 2, ["step-7.ckpt"])
    assert "step-7.ckpt is kept" in done.stderr


def test_a_link_in_a_spent_rescue_is_not_followed():
    command = job("""
        if attempt == 1:
            folder = os.environ["RERAIL_RESCUE"] + "/step-7"
            save("mine/model.pt"); save(folder + "/model.pt"); save(folder + "/../.step-9.a1/model.pt")
            os.symlink(os.path.abspath("mine"), folder + "/link"); die()
        resume(); finish()
    """)
    run(*AGAIN, "--", *command)
    assert (list(Path("rerail-rescue").iterdir()), Path("mine/model.pt").exists()) == ([], True)


SAVES_AT_A_SIGNAL = """
def stop(number, frame):
    print(number, file=open("signals", "a"), flush=True)
    time.sleep(0.5); rescue(7); signal.signal(number, signal.SIG_DFL); os.kill(os.getpid(), number)
signal.signal(signal.SIGTERM, stop); signal.signal(signal.SIGINT, stop)
train(); time.sleep(0.1)
open("ready", "w").write("yes")
while True: time.sleep(1)
"""


@pytest.mark.parametrize("whole_group", [False, True])
def test_a_rank_behind_a_shell_gets_one_term_and_its_grace(whole_group):
    job(SAVES_AT_A_SIGNAL)
    with started("--rescue", "--", "sh", "-c", f"{PYTHON} job.py; echo done") as process:
        read_when_written("ready")
        os.kill(-process.pid if whole_group else process.pid, signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM
        assert rescues() == ["step-7.ckpt"]
    assert Path("signals").read_text().split() == ["15"]


def test_a_hung_job_gets_its_grace():
    command = job(SAVES_AT_A_SIGNAL)
    done = run_hung(3, "--rescue", "--", *command, got_there=lambda _: Path("ready").exists())
    assert (done.returncode, rescues()) == (124, ["step-7.ckpt"])


def test_with_no_verdict_one_line_says_what_was_saved_or_why_not():
    with started("--rescue", "--", *job(SAVES_AT_A_SIGNAL)) as process:
        read_when_written("ready")
        process.send_signal(signal.SIGINT)
        assert "rerail: step 7 was rescued in " in process.communicate(timeout=PATIENCE)[1]
    done = run("--rescue", "--", *job("link.report('rescue', reason='the disk is full')"))
    assert "nothing was rescued: the disk is full" in said(done)
    done = run("--rescue", "--", *job("rescue(7); raise KeyError"))
    assert "rerail: step 7 was rescued" not in done.stderr


def test_a_later_training_may_resume_what_an_earlier_one_refused():
    command = job("""
        if attempt == 1: rescue(7); die()
        if attempt == 2:
            link.report("resumed", framework="lightning", reason="it is of another model")
            while "did not resume" not in open("errors").read():
                time.sleep(0.02)
            resume(); train(); die()
    """)
    with Path("errors").open("w") as errors:
        subprocess.run(
            [RERAIL, "run", *map(str, AGAIN), "--", *command], stderr=errors, timeout=PATIENCE
        )
    assert "a later training in the job resumed from" in Path("errors").read_text()
    assert starts()[1:] == [(None, "step-7.ckpt")] * 2
