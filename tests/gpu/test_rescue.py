"""--rescue reads the state from a card that has no memory left."""

from pathlib import Path

import simulated
from guard import GPU_JOBS, PYTHON, events, latest, run


def test_a_rescue_from_a_full_card_holds_the_last_step(card, note):
    import torch

    done = run("--rescue", "--", PYTHON, GPU_JOBS / "fills_the_card.py")
    assert done.returncode == 1 and latest()["cause"]["id"].startswith("gpu-memory.")
    (saved,) = [each for each in events("report") if each["kind"] == "rescue"]
    assert saved.get("step") == 3, saved
    note(f"rescued in {saved['seconds']} s")
    rescue, expected = (
        torch.load(path, map_location="cpu", weights_only=True)
        for path in (Path(saved["path"]), "expected.pt")
    )
    if simulated.is_on():
        # A kernel copies the buffers at each step, and here kernels do nothing.
        for name in ("1.running_mean", "1.running_var", "1.num_batches_tracked"):
            del rescue["model"][name], expected["model"][name]
    torch.testing.assert_close(rescue["model"], expected["model"], rtol=0, atol=0)
    states = [each["optimizer"]["state"] for each in (rescue, expected)]
    torch.testing.assert_close(*states, rtol=0, atol=0)
