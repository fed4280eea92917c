"""The verdict says which tensor is on the CPU."""

import pytest
from guard import GPU_JOBS, PYTHON, latest, run


@pytest.mark.parametrize(
    ("left", "fix"),
    [
        ("mask", "Register self.mask with register_buffer(). It is a plain attribute"),
        ("layer", "Keep layers in nn.ModuleList"),
        # Lightning moves the weights to the CPU too, while the error passes.
        ("lightning", 'Move the input of the module net.first with .to("cuda:0")'),
    ],
)
def test_the_fix_names_it(card, left, fix):
    run("--", PYTHON, GPU_JOBS / "wrong_device.py", left)
    verdict = latest()
    assert verdict["cause"]["id"] == "model.device"
    assert verdict["fixes"][0]["text"].startswith(fix)
    assert {each["device"] for each in verdict["cause"]["tensors"]} == {"cpu", "cuda:0"}
