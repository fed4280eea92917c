"""The memory probe and its sums, beyond what tests/gpu/test_memory_sum.py runs on a real card."""

import random
from pathlib import Path

import pytest
from differential import bare_and_guarded
from gpu.memory_cases import (
    IN_TURN,
    MIB,
    SIZED,
    advises_smaller_batch,
    parts,
    replay,
    run_cases,
    verdict_on,
)
from guard import bare, latest, run

GIB = 1 << 30
CASES = [
    *("tied_and_frozen", "unused", "unused_in_backward", "own_optimizer", "scaled", "evaluated"),
    *("leaks", "adds_up", "distributed 0", "distributed 1", "finds_then_fails", "convolved 64"),
    "convolved 8",
]
_endings = {}


@pytest.fixture
def endings(simulated_card):
    if not _endings:
        _endings.update(run_cases(CASES))
    return _endings


@pytest.mark.parametrize(
    ("case", "held", "fixed", "hopeless"),
    [
        ("tied_and_frozen", ("forward", 144, 0, 0), 144 + 3 * 48, False),
        ("unused", ("forward", 384, 0, 128), 384 + 3 * 64, False),
        ("unused_in_backward", ("backward", 336, 0, 0), 336 + 3 * 16, False),
        ("own_optimizer", ("forward", 320, 0, 0), 0, False),
        ("scaled", ("forward", 320, 0, 0), 3 * 320, False),
        ("evaluated", ("evaluation", 320, 0, 0), 0, False),
        ("distributed 0", ("forward", 1280 / 4, 0, 0), 1280, True),
        ("distributed 1", ("forward", 192, 0, 0), 5 * 192, True),
        ("finds_then_fails", ("forward", 320, 0, 0), 4 * 320, True),
    ],
)
def test_the_sum(endings, case, held, fixed, hopeless):
    verdict, _ = verdict_on(endings[case])
    facts = verdict["cause"]["facts"]
    assert parts(verdict) == held
    assert facts.get("fixed_bytes", 0) == fixed * MIB
    assert ("no_batch_fits" in facts, verdict["retry"] == "no") == (hopeless, hopeless)
    assert advises_smaller_batch(verdict) != hopeless


def test_a_sharded_model_is_told_to_use_more_gpus(endings):
    verdict, _ = verdict_on(endings["distributed 0"])
    assert "over 4 times as many GPUs; each then needs 400.00 MiB" in verdict["fixes"][0]["text"]


def test_the_batch_of_a_network_whose_first_layers_are_largest(endings):
    assert verdict_on(endings["convolved 64"])[0]["cause"]["facts"]["batch_fits"] == 8
    assert endings["convolved 8"].status == 0


@pytest.mark.parametrize(
    ("case", "name", "words"),
    [
        ("leaks", "history['outputs']", "in 56 tensors: 1 for each step so far"),
        ("adds_up", "total", "is a sum of 58 tensors with their autograd graphs"),
        ("evaluated", "predictions", "holds 624.00 MiB on the GPU, in 39 tensors."),
    ],
)
def test_what_grew_is_named(endings, case, name, words):
    verdict, text = verdict_on(endings[case])
    assert f"`{name}` in sized.py" in text and words in text
    assert f"`{name}`" in verdict["fixes"][0]["text"]
    assert "batch_fits" not in verdict["cause"]["facts"]


def test_a_job_that_runs_out_again_and_again_is_not_looked_at_each_time(endings):
    assert len(endings["finds_then_fails"].reports) == 1


def test_jobs_that_run_out_print_the_same_as_bare(simulated_card):
    """No tensor outlives its variable, no code of the job's runs, and the compiler sees nothing."""
    alone, guarded = bare_and_guarded(*IN_TURN, "finds_batch", "compiled", "backward 64")
    for outcome in (alone, guarded):
        for name, text in outcome.files.items():
            if name.endswith(".status"):
                outcome.files[name] = text.split()[1]
            # The allocator's message counts the memory of the processes that share the card.
            outcome.files[name] = outcome.files[name].partition(b"Tried to allocate")[0]
    assert guarded == alone
    assert b"96 True None" in alone.files["work/finds_batch.log"]
    assert b"unique_graphs" in alone.files["work/compiled.log"]
    assert alone.files["work/backward 64.status"] == b"1"


def test_under_lightning_which_moves_the_model_away(simulated_card):
    assert run("--", *SIZED, "under_lightning", 8, 64).returncode == 1
    verdict = latest()
    assert parts(verdict) == ("forward", 128, 0, 0)
    assert "DataLoader's batch_size to 16" in verdict["fixes"][0]["text"]


@pytest.mark.slow
def test_under_trainer_the_logits_are_allowed_for(simulated_card):
    assert run("--", *SIZED, "under_trainer", 32).returncode == 1
    verdict = latest()
    assert verdict["cause"]["facts"]["weights_bytes"] == pytest.approx(4 * 12_587_264, abs=1024)
    flags = "--per_device_train_batch_size 4 --gradient_accumulation_steps 16"
    assert verdict["fixes"][0]["command"] == flags
    assert [bare(*SIZED, "under_trainer", size).returncode for size in (4, 16)] == [0, 1]


def message(allocated, others=0):
    other = f"Process 7 has {others:.2f} GiB memory in use. " if others else ""
    return (
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total "
        f"capacity of 80.00 GiB of which {79 - allocated - others:.2f} GiB is free. {other}"
        f"Including non-PyTorch memory, this process has {allocated + 1:.2f} GiB memory in use. "
        f"Of the allocated memory {allocated:.2f} GiB is allocated by PyTorch, and 0 bytes is "
        "reserved by PyTorch but unallocated."
    )


def report(allocated, weights, others=0, **more):
    """Of the first forward pass of a model in 32 bits, with Adam. The sizes are in GiB."""
    sizes = {
        **{"requested_bytes": 2, "total_bytes": 80, "free_bytes": 79 - allocated - others},
        **{"allocated_bytes": allocated, "reserved_bytes": allocated, "peak_bytes": allocated},
        **{"weights_bytes": weights, "gradients_bytes": 0, "optimizer_bytes": 0},
        **{"gradients_to_come": weights, "optimizer_to_come": 2 * weights},
        **{"parameters": weights / 4, "trained_parameters": weights / 4},
    }
    counts = {name: int(size * GIB) for name, size in sizes.items()}
    return {"steps": 0, "gpu": 0, "phase": "forward", **counts, **more}


def test_beside_a_neighbor_other_bytes_is_the_neighbors():
    verdict, text = replay(message(38, others=40), [report(38, 10, others=40)])
    facts = verdict["cause"]["facts"]
    assert (verdict["cause"]["id"], facts["other_bytes"]) == ("gpu-memory.neighbor", 40 * GIB)
    assert facts["weights_bytes"] == 10 * GIB and "w 10.00 GiB weights" in text
    assert "no_batch_fits" not in facts


def test_a_job_that_cannot_fit_on_the_empty_card_does_not_wait_for_its_neighbor():
    verdict, _ = replay(message(38, others=40), [report(38, 30, others=40)])
    assert (verdict["cause"]["id"], verdict["retry"]) == ("gpu-memory.exhausted", "no")


@pytest.mark.parametrize("log", [message(78), "RuntimeError: CUDA error: out of memory"])
def test_an_error_that_was_caught_earlier_is_not_taken_for_this_one(log):
    verdict, _ = replay(log, [report(77.5, 30)])
    assert verdict["retry"] == "smaller" and "weights_bytes" not in verdict["cause"]["facts"]


def test_an_unknown_optimizer_gives_a_lower_bound_only_where_that_decides():
    unknown = {"optimizer_to_come": 0, "optimizer_unknown": True}
    assert "training needs" not in replay(message(78), [report(78, 30, **unknown)])[1]
    verdict, text = replay(message(78), [report(78, 45, **unknown)])
    assert "training needs at least 90.00 GiB" in text and verdict["retry"] == "no"


def test_a_job_that_has_stepped_is_not_told_that_it_cannot_fit():
    """As with a compiled optimizer, which takes no copy."""
    state = {"optimizer_bytes": 36 * GIB, "optimizer_to_come": 0, "scratch_bytes": 18 * GIB}
    resumed, stepped = (report(78, 18, **state, steps=steps) for steps in (0, 1))
    assert replay(message(78), [resumed])[0]["retry"] == "no"
    assert replay(message(78), [stepped])[0]["retry"] == "smaller"


def test_where_no_batch_fits_neither_a_site_nor_the_error_advises_a_smaller_one(monkeypatch):
    Path("site.yaml").write_text(
        "incidents:\n"
        "  - text: CUDA out of memory. Tried\n"
        "    cause: gpu-memory.exhausted\n"
        "    fixes: [{text: Reduce the batch size}]\n"
        "    match: 'RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB.'\n"
    )
    monkeypatch.setenv("RERAIL_RULES", "site.yaml")
    log = f"{message(78)} Please decrease `per_gpu_batch_size`."
    assert len([fix for fix in replay(log, [])[0]["fixes"] if "batch" in fix["text"]]) == 2
    verdict, _ = replay(log, [report(78, 30)])
    assert verdict["fixes"] and not advises_smaller_batch(verdict)


def test_a_report_of_any_form_gives_a_verdict():
    chance = random.Random(14)
    holder = {"name": "kept", "tensors": 9, "bytes": 30 * GIB, "graphs": 9, "terms": 9}
    shapes = {"batch_shape": [8, 900], "largest_shape": [8, 90], "batches_before": 9}
    whole = report(78, 10, batch_size=8, progress=0.5, holders=[holder], vocabulary=99, **shapes)
    odd = [None, -1, 0, 1, 2**44 - 1, 2**63 - 1, 1e300, "\x1b[2J", [], [2**62, -5], [{}], True]
    for _ in range(25):
        broken = {name: chance.choice(odd) for name in chance.sample(sorted(whole), 4)}
        verdict, text = replay(message(78), [{**whole, **broken}])
        assert verdict["cause"]["id"] == "gpu-memory.exhausted" and "\x1b" not in text
