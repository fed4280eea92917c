"""What the hook sees in the frames of an error: the step, the sample, the layer and the tensors."""

import json
import os
import shutil
from pathlib import Path

import pytest
from differential import bare_and_guarded
from guard import PYTHON, TORCHRUN, events, latest, other_pythons, run, run_python, words
from support import PATIENCE, ROOT, rerail, rerail_json, script

JOB = ROOT / "tests/jobs/crashes.py"


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """The folder of one run in which a child failed for each case. PyTorch starts only once."""
    folder = tmp_path_factory.mktemp("crashes")
    variables = {**os.environ, "RERAIL_DIR": str(folder / "runs")}
    done = run("--", PYTHON, JOB, "all", cwd=folder, env=variables, timeout=3 * PATIENCE)
    assert done.returncode == 0
    return folder


@pytest.fixture
def verdict_of(crashed):
    """Makes that run the record of one child alone, and gives the verdict on it."""

    def verdict(case):
        (source,) = (crashed / "runs").glob("2*")
        folder = Path(os.environ["RERAIL_DIR"], source.name)
        folder.mkdir(parents=True, exist_ok=True)
        pid = int((crashed / f"{case}.pid").read_text())
        recorded = map(json.loads, (source / "run.jsonl").read_text().split("\n")[:-1])
        kept = [
            each
            for each in recorded
            if each.get("pid", pid) == pid and each["event"] not in ("result", "sample")
        ]
        next(each for each in kept if each["event"] == "exit").update(status=1, steps=0)
        (folder / "run.jsonl").write_text("".join(json.dumps(each) + "\n" for each in kept))
        shutil.copy(crashed / f"{case}.log", folder / "run-1.log")
        return rerail_json("explain", folder)

    return verdict


def tensors(verdict):
    return {each["name"]: (each["shape"], each["dtype"]) for each in verdict["cause"]["tensors"]}


def test_none_of_the_jobs_code_runs_and_none_of_its_text_is_kept(crashed, verdict_of):
    (record,) = crashed.glob("runs/2*/run.jsonl")
    assert not (crashed / "user-code-ran").exists()
    assert "patient" not in record.read_text() and "probe-dropped" not in record.read_text()
    seen = tensors(verdict_of("among_loud_objects"))
    assert seen == {'loud["a"]': ([1], "float32"), "tensor": ([3], "float32")}


@pytest.mark.parametrize("case", ["wrong_layer", "rewrapped", "in_a_plain_process"])
def test_the_layer_with_its_inputs_and_weights(verdict_of, case):
    verdict = verdict_of(case)
    assert verdict["cause"]["facts"]["module"] == "layers.2.mlp.0"
    assert tensors(verdict) == {
        "input": ([4, 8], "float32"),
        "layers.2.mlp.0.weight": ([8, 9], "float32"),
        "layers.2.mlp.0.bias": ([8], "float32"),
        "hidden": ([4, 8], "float32"),
    }
    assert verdict["fixes"][0]["text"].startswith(
        "Build the module layers.2.mlp.0 with in_features=8"
    )


@pytest.mark.parametrize(
    ("case", "fix"),
    [
        ("half_layer", "Convert the module layers.1.mlp.0 with .to(torch.float32)"),
        ("double_input", "Convert it before this line: hidden = hidden.to(torch.float32)"),
    ],
)
def test_the_fix_names_the_tensor_of_the_other_type(verdict_of, case, fix):
    assert verdict_of(case)["fixes"][0]["text"].startswith(fix)


def test_a_compiled_model_gives_only_what_is_real(verdict_of):
    verdict = verdict_of("compiled")
    assert verdict["cause"]["facts"].get("module") in ("Net", "OptimizedModule", None)
    assert {each["device"] for each in verdict["cause"]["tensors"]} <= {"cpu"}


@pytest.mark.parametrize(
    ("case", "index", "outer"),
    [
        ("sample_in_place", 27, None),
        ("sample_in_a_worker", 27, 7),
        ("sample_in_a_concat", 27, 12),
        ("sample_in_two_subsets", 27, 5),
        ("sample_with_no_loader", 27, None),
        ("sample_after_one_was_skipped", 27, 67),
    ],
)
def test_the_sample_and_its_file(verdict_of, case, index, outer):
    verdict = verdict_of(case)
    facts = verdict["cause"]["facts"]
    assert (facts["dataset"], facts["sample_index"], facts.get("outer_index")) == (
        "Rows",
        index,
        outer,
    )
    assert facts["sample_path"] == "row-27.json"
    assert verdict["fixes"][0]["command"] == "file row-27.json"


def test_an_index_that_the_dataset_changed_is_not_taken_for_the_samples(verdict_of):
    facts = verdict_of("sample_with_a_changed_index")["cause"]["facts"]
    # From Python 3.12 no frame keeps the index that the loader asked for.
    assert facts.get("sample_index") == 7 or facts["batch_indices"] == [4, 5, 6, 7]


def test_a_text_that_has_a_dot_is_no_file(verdict_of):
    facts = verdict_of("sample_with_no_file")["cause"]["facts"]
    assert facts["sample_index"] == 0 and "sample_path" not in facts


def test_a_stream_has_a_file_and_no_index(verdict_of):
    facts = verdict_of("sample_of_a_stream")["cause"]["facts"]
    assert facts["sample_path"] == "row-3.json" and "sample_index" not in facts


def test_the_sample_of_a_hugging_face_dataset(verdict_of):
    assert verdict_of("sample_of_hugging_face")["cause"]["facts"]["sample_index"] == 27


@pytest.mark.parametrize(
    ("case", "note"),
    [
        ("odd_shape", 'In sample 27 of Rows, sample["x"] is a tensor of shape [7]. In most of the batch it is a tensor of shape [8].'),
        ("odd_none", 'In sample 27 of Rows, sample["label"] is None. In most of the batch it is a number.'),
        ("all_differ", "The samples of the batch differ in sample. It is: a tensor of shape [1]; a tensor of shape [2]; a tensor of shape [3]; a tensor of shape [4]."),
    ],
)  # fmt: skip
def test_the_odd_sample_of_a_batch(verdict_of, case, note):
    verdict = verdict_of(case)
    assert verdict["cause"]["id"] == "data.collate" and note in verdict["notes"]
    assert ("sample_index" in verdict["cause"]["facts"]) == (case != "all_differ")


@pytest.mark.parametrize(
    ("case", "indices"),
    [
        ("batch_in_place", [27, 26, 25, 24]),
        ("batch_of_workers", [24, 25, 26, 27]),
        ("batch_of_accelerate", [24, 25, 26, 27]),
        ("batch_behind_a_prefetcher", None),
        ("batch_of_two_loaders", None),
        ("batch_of_a_second_round", None),
        ("after_the_loop", None),
    ],
)
def test_the_batch_is_named_only_where_it_is_known(verdict_of, case, indices):
    verdict = verdict_of(case)
    assert verdict["cause"]["tensors"]
    assert verdict["cause"]["facts"].get("batch_indices") == indices


def test_a_line_that_goes_on_over_several(verdict_of):
    seen = tensors(verdict_of("batch_in_place"))
    assert seen['batch["x"]'] == ([4, 8], "float32") and seen['batch["label"]'] == ([4], "int64")


def test_a_report_on_another_error_is_not_used(verdict_of):
    verdict = verdict_of("wrong_layer")
    log = Path(verdict["cause"]["file"])
    log.write_text(log.read_text().replace("RuntimeError", "ValueError"))
    assert "module" not in rerail_json("explain", log.parent)["cause"]["facts"]


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_each_report_shows_it(verdict_of, form):
    folder = verdict_of("half_layer")["run"]["path"]
    said = words(rerail("explain", "--format", form, folder).stdout)
    for part in (
        "In the module layers.1.mlp.0 (Linear)",
        "[8, 8]",
        "float16",
        "before the first step",
    ):
        assert part in said


@pytest.mark.parametrize("case", ["under_rich", "under_hydra", "under_spawn"])
def test_however_the_error_is_printed_it_stays_as_it_was(case):
    alone, guarded = bare_and_guarded(PYTHON, JOB, case)
    assert guarded.status == alone.status == 1 and guarded.errors.startswith(alone.errors)
    assert (
        rerail_json("explain", rerail_json("runs")["runs"][0]["path"])["cause"]["facts"]["module"]
        == "layers.2.mlp.0"
    )


@pytest.mark.parametrize(
    ("command", "rank", "step", "module", "indices"),
    [
        ([*TORCHRUN, 2, JOB, "under_torchrun"], 1, 3, None, [25, 27, 29, 31]),
        ([PYTHON, JOB, "under_trainer"], None, 3, "loss", [26, 27]),
        ([PYTHON, JOB, "under_lightning"], None, 6, "model.loss", [24, 25, 26, 27]),
    ],
    ids=["torchrun", "trainer", "lightning"],
)
def test_the_step_and_the_batch_under_a_framework(command, rank, step, module, indices):
    assert f"after step {step}" in words(run("--", *command).stderr)
    cause = latest()["cause"]
    assert (cause["rank"], cause["facts"]["step"]) == (rank, step)
    assert (cause["facts"].get("module"), cause["facts"]["batch_indices"]) == (module, indices)


def test_a_job_that_is_killed_has_its_step_too():
    source = """
        import os, time, torch
        optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.1)
        for step in range(7):
            time.sleep(0.01)
            optimizer.step()
        os.kill(os.getpid(), 9)
    """
    run_python(source)
    assert latest()["cause"]["facts"]["step"] == 7


def test_a_job_with_no_pytorch_has_no_step_and_no_report():
    run_python("raise KeyError('a')")
    assert "step" not in latest()["cause"]["facts"] and not events("report")


@pytest.mark.parametrize("version", other_pythons())
def test_the_names_on_a_line_in_every_pythons_bytecode(version):
    source = """
        import collections, sys, types
        from _rerail.probes.crash import stack
        sys.modules["torch"] = types.SimpleNamespace(nn=types.SimpleNamespace(Module=complex))
        scale = 2
        def step(own, batch, a, b):
            unused = 1
            return divmod(
                own.inner.mask + batch["x"] + batch[0] * scale,
                a - b,
            ), unused
        try:
            step(types.SimpleNamespace(inner=types.SimpleNamespace(mask=3)), {"x": 4, 0: 5}, 6, 6)
        except ZeroDivisionError as error:
            named = stack.named_on_line(stack.of(error)[-1])
            print({name: value for name, value in named.items() if type(value) is int})
    """
    done = run("--", other_pythons()[version], script(source))
    assert (
        done.stdout
        == """{'own.inner.mask': 3, 'batch["x"]': 4, 'batch[0]': 5, 'scale': 2, 'a': 6, 'b': 6}\n"""
    )


def test_a_silently_swallowed_lack_of_memory_is_mentioned_under_what_it_led_to(simulated_card):
    source = """
        import contextlib, torch
        model = torch.nn.Linear(8, 8).cuda()
        with contextlib.suppress(torch.OutOfMemoryError):
            model(torch.ones(1, 8, device="cuda").expand(1 << 31, 8)).sum().backward()
        model.weight.grad.div_(2)
    """
    run_python(source)
    assert any("the GPU ran out of memory" in note for note in latest()["notes"])
