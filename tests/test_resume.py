"""Which checkpoint a restart gets, and whether the job took it."""

import os
import time
import zipfile
from pathlib import Path

import pytest
from guard import run
from saving import RESUME, job, said, starts
from support import RERAIL

ONCE = ["--restarts", 1, *RESUME, "--"]
SAVES_AND_DIES = "if attempt == 1: save('out/1.pt'); train(); die()\n"


def write_archive(path, age=0):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("weights", "x" * 1000)
    os.utime(path, (time.time() - age,) * 2)


def test_a_restart_takes_this_runs_newest_whole_checkpoint():
    write_archive("my runs/99.pt", age=-1e8)
    command = job("""
        train(attempt)
        if attempt == 2:
            save("my runs/9.pt"); save("my runs/$(x) 10.pt"); save("my runs/11.pt", whole=False)
        print(*sys.argv[1:], flush=True)
        resume() if attempt == 3 else die()
    """)
    options = ["--restarts", 2, "--checkpoints", "my runs/*.pt", "--resume", "--from {}"]
    done = run(*options, "--", *command, "--from=old.pt", "--lr", 3)
    assert done.stdout.splitlines()[1:] == [
        "--from=old.pt --lr 3",
        "--lr 3 --from my runs/$(x) 10.pt",
    ]
    assert "skipping the incomplete checkpoint my runs/11.pt" in done.stderr
    assert "resuming from my runs/$(x) 10.pt: the job has opened it" in said(done)
    assert len(list(Path("my runs").iterdir())) == 4


def test_notes_and_logs_do_not_make_a_checkpoint_the_newest():
    write_archive("out/other/model.pt")
    command = job("""
        if attempt == 1:
            save("out/own/model.pt"); time.sleep(0.02)
            open("out/other/results.json", "w").write("{}"); open("out/train.log", "w").write("step 1")
            die()
    """)
    run(*ONCE, *command)
    assert starts()[1][0] == "out/own"


@pytest.mark.parametrize(
    ("old", "move"),
    [
        ("out/last.pt", "os.rename('out/last.pt', 'out/before.pt')"),
        ("out/last.pt", "shutil.copy2('out/last.pt', 'out/before.pt')"),
        ("out/last/model.pt", "os.rename('out/last', 'out/before')"),
        ("elsewhere.pt", "os.renames('elsewhere.pt', 'out/before.pt')"),
    ],
)
def test_an_old_file_under_a_new_name_is_not_this_runs(old, move):
    write_archive(old, age=3600)
    done = run(*ONCE, *job(f"if attempt == 1: {move}; save('out/new.pt', whole=False); die()"))
    assert starts()[1] == (None, None)
    assert "this run has written no complete checkpoint" in done.stderr


def test_this_runs_own_file_is_its_own_under_any_name():
    rotates = "save('out/last.pt'); os.rename('out/last.pt', 'out/before.pt')"
    run(*ONCE, *job(f"if attempt == 1: {rotates}; save('out/last.pt', whole=False); die()"))
    assert starts()[1][0] == "out/before.pt"


def test_a_file_server_whose_clock_is_behind_loses_nothing():
    command = job("""
        if attempt == 1:
            save("out/1.pt")
            os.utime("out/1.pt", (time.time() - 1.5,) * 2)
            die()
    """)
    run(*ONCE, *command)
    assert starts()[1][0] == "out/1.pt"


@pytest.mark.parametrize(
    "opens",
    [
        "open(given, 'rb').read(1)",
        "import mmap; kept = mmap.mmap(os.open(given, os.O_RDONLY), 0, prot=mmap.PROT_READ)",
        "os.system(f'cat {given} > /dev/null')",
    ],
)
@pytest.mark.parametrize("hook", [[], ["--no-hook"]])
def test_the_checkpoint_is_seen_to_be_opened_by_any_means(opens, hook):
    done = run(*hook, *ONCE, *job(f"if attempt == 1: save('out/1.pt'); die()\n{opens}"))
    assert "resuming from out/1.pt: the job has opened it" in said(done)


def test_in_a_folder_only_a_file_of_state_counts():
    saves = (
        "if attempt == 1: save('out/1/a/model.pt'); open('out/1/n.json', 'w').write('{}'); die()\n"
    )
    done = run(*ONCE, *job(saves + "os.listdir(given); open(given + '/n.json').read()"))
    assert "the job ran without opening out/1" in done.stderr
    done = run(*ONCE, *job(saves + "open(given + '/a/model.pt', 'rb').read()"))
    assert "resuming from out/1: the job has opened it" in said(done)


@pytest.mark.parametrize(
    "instead", ["pass", "os.stat(given)", "save(given); open(given, 'rb').read()"]
)
def test_a_job_that_does_not_open_it_is_not_said_to_resume(instead):
    done = run(*ONCE, *job(SAVES_AND_DIES + instead))
    assert done.returncode == 0
    assert "the job ran without opening out/1.pt, so it did not resume from there" in done.stderr
    assert not [line for line in said(done) if line.startswith("resum")]


def test_a_job_that_trains_without_it_is_told_at_once_and_not_restarted_again():
    command = job(f"""
        {SAVES_AND_DIES}
        train(20)
        while "is training without" not in open("errors").read():
            time.sleep(0.02)
        die()
    """)
    with Path("errors").open("w") as errors:
        run("--restarts", 3, *RESUME, "--", *command, capture_output=False, stderr=errors)
    text = Path("errors").read_text()
    assert len(starts()) == 2
    assert text.count("without opening out/1.pt") == 1
    assert "not restarting, because the job did not open the checkpoint" in text


def test_a_job_that_fails_before_it_gets_that_far_is_tried_again():
    command = job(SAVES_AND_DIES + "sys.exit(3) if attempt == 2 else resume()")
    done = run("--restarts", 2, "--retry", "unknown=same", *RESUME, "--", *command)
    assert "the job ended before it had opened out/1.pt" in said(done)
    assert (done.returncode, len(starts())) == (0, 3), done.stderr


def remote(*command):
    """Runs the command behind a program that rerail knows to start work on other machines."""
    Path("srun").write_text('#!/bin/sh\n"$@"\n')
    Path("srun").chmod(0o755)
    return ["./srun", *command]


def test_on_other_machines_only_an_inner_run_can_tell():
    done = run(*ONCE, *remote(*job(SAVES_AND_DIES)))
    assert "could not check whether the job resumed from out/1.pt" in done.stderr
    done = run(*ONCE, *remote(RERAIL, "run", "--", *job(SAVES_AND_DIES)))
    assert "the job ran without opening out/1.pt" in done.stderr
    done = run(*ONCE, *remote(RERAIL, "run", "--", *job(SAVES_AND_DIES + "resume()")))
    assert said(done).count("resuming from out/1.pt: the job has opened it") == 1
