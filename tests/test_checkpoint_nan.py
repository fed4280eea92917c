"""Checkpoints whose weights are NaN, and those that only look so."""

import os
from pathlib import Path

import pytest
import safetensors.torch
import torch
import torch.distributed.checkpoint as dcp
from guard import run
from saving import RESUME, WHOLE, check, job, starts

NAN = float("nan")
pytestmark = pytest.mark.filterwarnings("ignore")


def flat(state, prefix=""):
    found = {}
    for key, value in state.items():
        if isinstance(value, dict):
            found.update(flat(value, f"{prefix}{key}."))
        elif torch.is_tensor(value):
            found[f"{prefix}{key}"] = value.clone()
    return found


def save_legacy(state, path, **options):
    torch.save(state, path, _use_new_zipfile_serialization=False, **options)


WRITERS = {
    "zip.pt": torch.save,
    "protocol5.pt": lambda state, path: torch.save(state, path, pickle_protocol=5),
    "legacy.pt": save_legacy,
    "legacy4.pt": lambda state, path: save_legacy(state, path, pickle_protocol=4),
    "a.safetensors": lambda state, path: safetensors.torch.save_file(flat(state), path),
    "distributed": lambda state, path: dcp.save(flat(state), checkpoint_id=path),
}


@pytest.fixture(params=WRITERS)
def saved(request):
    def save_and_check(state):
        WRITERS[request.param](state, request.param)
        return check(request.param)

    return save_and_check


def trained(first_input, dtype=torch.float32):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(64, 64), torch.nn.ReLU(), torch.nn.Linear(64, 2))
    optimizer = torch.optim.Adam(model.parameters())
    batch = torch.randn(4, 64)
    batch[0, 0] = first_input
    model(batch).square().mean().backward()
    optimizer.step()
    return {"step": 1, "opt": optimizer.state_dict(), "m": model.to(dtype).state_dict()}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.float64])
def test_one_bad_batch_is_found(saved, dtype):
    assert saved(trained(0, dtype)) == WHOLE
    kind, reason = saved(trained(NAN, dtype))
    assert kind == "nan"
    assert reason.endswith((".weight'", ".bias'"))


@pytest.mark.parametrize("place", [0, 2048, -1])
def test_one_value_at_the_start_the_middle_or_the_end(saved, place):
    state = trained(0)
    state["m"]["0.weight"].view(-1)[place] = NAN
    kind, reason = saved(state)
    assert kind == "nan"
    assert reason.endswith("0.weight'")


def test_what_may_be_nan_or_infinite_in_a_healthy_job(saved):
    state = trained(0)
    state["m"]["attention.bias"] = torch.full((64, 64), -torch.inf).triu(1)
    state["m"]["observer.min_val"] = torch.full((8,), torch.inf)
    state["m"]["queue"] = torch.full((64,), NAN)
    state["m"]["criterion.weight"] = torch.tensor([1, NAN])
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        packed = torch.randint(256, (8192,), dtype=torch.uint8).view(dtype)
        assert packed.isnan().any()
        state["m"][f"packed{dtype}.weight"] = packed
    state["m"]["counts.weight"] = torch.full((64,), -1, dtype=torch.int32)
    state["opt"] = trained(NAN)["opt"]
    state["grads"] = {"0.weight": torch.full((9,), NAN), "0.bias": torch.full((9,), NAN)}
    state["scaler"] = {"found_inf": torch.full((2,), NAN)}
    state["callbacks"] = {"best_model_score": torch.tensor(NAN), "last": torch.tensor(NAN)}
    assert saved(state) == WHOLE


def test_names_that_say_nothing_count_only_together(saved):
    good, bad = torch.ones(9), torch.full((9,), NAN)
    assert saved({"w": good, "v": good * 2, "table": bad, "best": torch.tensor(NAN)}) == WHOLE
    assert saved({"w": bad, "v": bad * 2, "mask": good})[0] == "nan"


def test_small_adapters_among_many_frozen_layers(saved):
    state = {}
    for layer in range(80):
        state.update({f"{layer}.{part}.weight": torch.ones(4) for part in "abcdefg"})
        state[f"{layer}.lora.weight"] = torch.full((4,), NAN)
    assert saved(state)[0] == "nan"


def test_a_whole_module_and_tied_weights():
    model = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.Linear(4, 4))
    model[1].weight = model[0].weight
    for write in (torch.save, save_legacy):
        model[1].bias.data.fill_(0)
        write(model, "model.pt")
        assert check("model.pt") == WHOLE
        model[1].bias.data.fill_(NAN)
        write(model, "model.pt")
        assert check("model.pt") == ("nan", "its weights hold NaN, such as 'bias'")


def test_in_a_folder_only_the_weights_count_and_a_tear_comes_first():
    Path("step").mkdir()
    safetensors.torch.save_file(trained(0)["m"], "step/model.safetensors")
    torch.save(trained(NAN)["m"], "step/optimizer.pt")
    torch.save(torch.full((9,), NAN), "step/predictions.pt")
    assert check("step") == WHOLE
    safetensors.torch.save_file(trained(NAN)["m"], "step/model.safetensors")
    assert check("step")[0] == "nan"
    os.truncate("step/optimizer.pt", 99)
    assert check("step")[0] == "torn"


def test_the_sample_is_bounded():
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    torch.save({f"{i}.weight": torch.zeros(2**18) for i in range(64)}, "large.pt")
    before = bytes_read()
    assert check("large.pt") == WHOLE
    assert 0 < bytes_read() - before < os.path.getsize("large.pt") / 20


def test_a_restart_passes_over_it():
    torch.save(trained(0), "good")
    torch.save(trained(NAN), "bad")
    command = job("""
        if attempt == 1:
            os.mkdir("out"); shutil.copy("good", "out/50.pt"); shutil.copy("bad", "out/100.pt"); die()
    """)
    done = run("--restarts", 1, *RESUME, "--", *command)
    assert starts()[1][0] == "out/50.pt"
    assert "skipping the checkpoint out/100.pt: its weights hold NaN" in done.stderr
