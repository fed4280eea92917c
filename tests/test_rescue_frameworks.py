"""What --rescue saves of Trainer and of Lightning in one process, and how the hook resumes it."""

import shutil
import signal
from pathlib import Path

import pytest
from rescuing import JOB, attempts_of, logged, rescues
from support import script


@pytest.fixture(scope="module", params=["trainer", "lightning"])
def attempts(request, tmp_path_factory):
    with attempts_of(request.param, tmp_path_factory.mktemp("attempts")) as running:
        yield running


def rescue_after(attempts, fault, **options):
    failed = attempts.run(fault, **options)
    assert failed.status != 0 or "term" in fault
    assert "path" in (failed.report("rescue") or {}), (failed.reports, failed.errors)
    return failed.report("rescue")


def assert_goes_on_exactly(attempts, saved, **options):
    reference = attempts.reference(**options)
    resumed = attempts.run(resume=saved["path"], **options)
    assert resumed.status == 0, resumed.errors
    told = resumed.report("resumed")
    assert (told.get("step"), told.get("path")) == (saved["step"], saved["path"]), told
    assert resumed.begin in ([reference[saved["step"]]], [])
    assert resumed.end == reference["end"]
    return resumed


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "fault",
    [
        "forward:3:raise",
        "forward:8:raise",
        "forward:11:term",
        "callback:10:raise",
        "epoch:16:raise",
        "evaluation:20:raise",
        "after:20:raise",
        slow("callback:8:raise"),
        slow("callback:20:raise"),
        slow("epoch:20:raise"),
    ],
)
def test_the_last_step_is_saved_and_the_final_weights_are_the_same(attempts, fault):
    place, step, _ = fault.split(":")
    saved = rescue_after(attempts, fault)
    assert saved["step"] in ((11, 12) if "term" in fault else (int(step),))
    assert rescues() == [Path(saved["path"]).name]
    assert_goes_on_exactly(attempts, saved)
    if place == "evaluation":
        assert [line["step"] for line in logged("evaluation")] == [20]


def test_an_evaluation_that_raised_is_run_again_and_raises_again(attempts):
    options = {"more": {"eval_strategy": "epoch"}} if attempts.framework == "trainer" else {}
    saved = rescue_after(attempts, "evaluation:8:raise", **options)
    again = attempts.run("evaluation:8:raise", saved["path"], **options)
    assert again.status == 1 and again.errors.endswith("ValueError: planted in attempt 1\n")
    assert again.report("rescue")["reason"] == "no step was completed in this attempt"
    assert_goes_on_exactly(attempts, saved, **options)


@pytest.mark.parametrize("options", [slow({"workers": 1}), slow({"generator": True})])
def test_other_loaders_are_wound_forward(attempts, options):
    saved = rescue_after(attempts, "forward:11:raise", **options)
    assert_goes_on_exactly(attempts, saved, **options)


@pytest.mark.parametrize("every", [4, slow(5), slow("epoch")])
def test_after_a_kill_the_periodic_checkpoint_is_resumed_exactly(attempts, every):
    options = {"save_every": every}
    if attempts.framework == "trainer" and every == "epoch":
        options = {"more": {"save_strategy": "epoch"}}
    killed = attempts.run("forward:11:kill", **options)
    assert killed.report("checkpoint-folder")["pattern"].startswith(str(Path("out").resolve()))
    assert (killed.report("rescue"), Path("rerail-rescue").exists()) == (None, False)
    assert_goes_on_exactly(attempts, killed.report("checkpoint"), **options)
    assert not list(Path("out").glob("*-v1*"))


def test_the_users_checkpoints_stay_and_only_the_newest_rescue_is_kept(attempts):
    def files():
        return {str(path): path.stat().st_mtime_ns for path in Path("out").rglob("*.*")}

    options = {"save_every": 4, "hub": True}
    first = rescue_after(attempts, "forward:9:raise", **options)
    assert files() == logged("saved")[-1]["files"]
    assert all("rescue" not in line["folder"] for line in logged("pushed"))
    second = rescue_after(attempts, "forward:10:raise", resume=first["path"], **options)
    assert files() == logged("found")[0]["files"]
    assert rescues() == [Path(second["path"]).name]


def test_the_traceback_and_the_status_are_as_without_it(attempts):
    for fault in ("forward:2:raise", "forward:2:term"):
        plain = attempts.run(fault, environment={"RERAIL_RESCUE": ""})
        assert not Path("rerail-rescue").exists()
        rescued = attempts.run(fault)
        assert (rescued.status, rescued.errors) == (plain.status, plain.errors)
        assert "_rerail" not in rescued.errors and rescued.report("rescue")["path"]
        shutil.rmtree("rerail-rescue")
    assert rescued.status == -signal.SIGTERM or attempts.framework == "lightning"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("update:3:raise", "in the middle of an update"),
        ("forward:3:nan", "the weights hold NaN"),
        slow("forward:3:swap", "the weights were changed after the last step"),
    ],
)
def test_unsound_state_is_refused(attempts, fault, reason):
    failed = attempts.run(fault)
    assert (failed.status, rescues()) == (1, [])
    assert reason in failed.report("rescue")["reason"]


def test_the_jobs_own_handler_stays_in_charge(attempts):
    stopped = attempts.run("forward:3:term", handler="sys.exit(7)")
    assert (stopped.status, len(logged("handler")), stopped.report("rescue")["step"]) == (7, 1, 3)
    if attempts.framework == "trainer":
        went_on = attempts.run("forward:3:term", handler="None")
        assert (went_on.status, went_on.end) == (0, attempts.reference()["end"])


def test_another_model_or_other_arguments_are_not_resumed(attempts):
    saved = rescue_after(attempts, "forward:3:raise")
    others = {
        "the model or its optimizer has changed": {"width": 9},
        "other arguments": {"words": [JOB, attempts.framework, "--fold", 2]},
    }
    for reason, change in others.items():
        other = attempts.run(resume=saved["path"], steps=1, **change)
        assert reason in other.report("resumed")["reason"]
        assert other.begin[0][0] == 0


def test_of_several_trainings_only_the_one_that_was_saved_is_resumed(attempts):
    job = script(f"""
        import os, runpy
        job = runpy.run_path({str(JOB)!r})
        train = job["with_{attempts.framework}"]
        train()
        job["FAULT"][:] = os.environ["SECOND"].split(":")
        train()
    """)
    options = {"words": [job], "steps": 4, "save_every": 2}
    failed = attempts.run(environment={"SECOND": "forward:3:raise"}, **options)
    # Both trainings have the same model and write the same files.
    for saved in (failed.report("checkpoint"), failed.report("rescue")):
        for name in ("out", "rerail-rescue"):
            shutil.copytree(name, f"{name}.kept", dirs_exist_ok=True)
        skips = {"environment": {"SECOND": "forward:3:kill"}, **options}
        if saved["kind"] == "rescue":
            resumed = attempts.run(resume=saved["path"], **skips)
            assert [step for step, *_ in resumed.begin] == [0, 3]
        else:
            resumed = attempts.run("forward:1:kill", resume=saved["path"], **skips)
            assert ([step for step, *_ in resumed.begin], resumed.report("resumed")) == ([0], None)


def test_the_scripts_own_checkpoint_wins_unless_ours_continues_it(attempts):
    options = {"save_every": 4, "steps": 8}
    attempts.run("forward:5:kill", folder="other", **options)
    foreign = str(next(Path("other/out").iterdir()).resolve())
    failed = attempts.run("forward:6:raise", **options)
    path, own = failed.report("rescue")["path"], failed.report("checkpoint")["path"]

    asked = attempts.run("forward:4:kill", path, own=foreign, **options)
    assert (asked.begin[0][0], asked.report("resumed")["reason"]) == (
        4,
        f"the script asks for another checkpoint, {foreign}",
    )
    continued = attempts.run(resume=path, own=own, **options)
    assert continued.begin[0][0] == 6
    newer = continued.report("checkpoint")["path"]
    overtaken = attempts.run(resume=path, own=newer, **options)
    assert "is newer" in overtaken.report("resumed")["reason"]


@pytest.mark.slow
def test_a_checkpoint_that_no_run_has_noted_is_not_resumed(attempts):
    killed = attempts.run("forward:5:kill", save_every=4)
    moved = Path(killed.report("checkpoint")["path"]).rename(Path("moved.ckpt").resolve())
    other = attempts.run(resume=moved, steps=1)
    assert "no record of which training" in other.report("resumed")["reason"]


def test_a_finished_training_is_not_kept_alive(attempts):
    job = script(f"""
        import gc, runpy, torch
        runpy.run_path({str(JOB)!r})["with_{attempts.framework}"]()
        gc.collect()
        print(sum(type(each) is torch.nn.Parameter for each in gc.get_objects()))
    """)
    done = attempts.run(words=[job], steps=2)
    assert (done.status, Path("output").read_text().splitlines()[-1]) == (0, "0")
    assert (done.report("rescue"), Path("rerail-rescue").exists()) == (None, False)


def test_an_unknown_release_turns_it_off(attempts):
    package = {"trainer": "transformers", "lightning": "lightning.pytorch"}[attempts.framework]
    job = script(f"""
        import runpy, sys
        sys.modules[{package!r}].__version__ = "9.0.0"
        runpy.run_path({str(JOB)!r}, run_name="__main__")
    """)
    failed = attempts.run("forward:2:raise", "/nowhere", words=[job, attempts.framework])
    assert failed.errors.endswith("ValueError: planted in attempt 1\n") and rescues() == []
    for kind in ("rescue", "resumed"):
        assert "rerail does not know" in failed.report(kind)["reason"]
