"""--rescue with CUDA tensors on the simulated card, whose kernels compute nothing."""

import textwrap

import pytest
from guard import IMPORT_FAULTS, PYTHON, run
from rescuing import JOB, attempts_of, logged, reports, rescues, variables
from support import script

LOOP = f"""
{IMPORT_FAULTS}
model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.BatchNorm1d(8)).cuda()
optimizer, batch = torch.optim.SGD(model.parameters(), 0.1), torch.ones(2, 8).cuda()
def train(steps):
    for _ in range(steps):
        model(batch).sum().backward()
        optimizer.step()
train(2)
"""


@pytest.mark.slow
def test_a_step_gains_no_synchronisation_and_a_dead_context_is_said(simulated_card, tmp_path):
    counting = """
        before = simulated.counts()["synchronisations"]
        train(5)
        sys.exit(simulated.counts()["synchronisations"] - before)
    """
    dying = 'simulated.plant("illegal-access")\nmodel(batch).sum().item()'
    with attempts_of("plain", tmp_path) as attempts:
        counted = attempts.run(words=[script(LOOP + textwrap.dedent(counting))])
        assert (counted.status, counted.errors) == (0, "")
        dead = attempts.run(words=[script(LOOP + dying)])
    assert (dead.status, rescues()) == (1, [])
    assert "the GPU's memory can no longer be read" in dead.report("rescue")["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("framework", ["trainer", "lightning"])
def test_a_framework_is_saved_from_the_card_and_resumed_onto_it(simulated_card, framework):
    flags = ["--rescue", "--grace", "2m", "--restarts", 1, "--retry", "*=same"]
    environment = variables("forward:3:raise", device="cuda", steps=4)
    done = run(*flags, "--", PYTHON, JOB, framework, env=environment)
    assert done.returncode == 0, done.stderr
    assert [each.get("step") for each in reports("rescue") + reports("resumed")] == [3, 3]
    assert logged("begin")[1]["state"] == logged("step", step=3)[0]["state"]
