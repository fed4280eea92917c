"""Warnings about a job on a card, and what --stop-on model.nan asks of the card."""

import json

import pytest
import simulated
from guard import IMPORT_FAULTS, TRAIN, latest, run, run_python


def test_a_leak_is_warned_of_before_the_card_is_full(card, note):
    job = [*TRAIN, "--steps", 9999, "--needs", 0.45, "--keeps", 0.001, "--pause", 0.04]
    done = run("--stop-on", "gpu-memory.leak", "--", *job)
    cause = latest()["cause"]
    note(cause["title"])
    assert (done.returncode, cause["id"]) == (124, "gpu-memory.leak")
    assert cause["facts"]["step"] + cause["facts"]["left_steps"] == pytest.approx(520, rel=0.25)


def test_the_weights_are_checked_and_nothing_waits_for_the_card(card):
    job = f"""
        {IMPORT_FAULTS}
        import json
        weight = torch.nn.Parameter(torch.ones(3000, 1000).cuda())
        weight.grad = torch.zeros(3000, 1000).cuda()
        optimizer = torch.optim.SGD([weight], lr=0.1, foreach=False)
        def count(step):
            step()
            before = simulated.counts()
            for _ in range(100):
                step()
            return {{name: now - before[name] for name, now in simulated.counts().items()}}
        if simulated.is_on():
            print(json.dumps([count(optimizer.step), count(lambda: weight.sum().item())]))
        else:
            optimizer.step()
            weight.grad.fill_(torch.nan)
            torch.cuda.set_sync_debug_mode("error")
            while True:
                optimizer.step()
    """
    done = run_python(job, "--stop-on", "model.nan")
    assert done.stderr.count("checks the weights on the GPU") == 1
    if simulated.is_on():
        checked, read = json.loads(done.stdout)
        # The step itself copies nothing, and reading a value is what would wait.
        assert checked["copies"] >= 100 and read["synchronisations"] >= 100
        assert (done.returncode, checked["synchronisations"]) == (0, 0)
    else:
        assert done.returncode == 124
        assert "the weights hold NaN after optimizer step 2" in latest()["cause"]["title"]
