"""The ends that are not restarted, whatever their status, and their neighbors that are."""

from pathlib import Path

import pytest
from differential import assert_same
from guard import PYTHON, TORCHRUN, latest, run
from support import script

START = "import os, signal, subprocess, sys, time, traceback\nprint('step 1 loss 0.5')\n"
NO_HUB = (
    "raise ConnectionError(\"HTTPSConnectionPool(host='example.invalid', port=443): "
    'Max retries exceeded with url: /api")'
)
TRAINS = "for step in range(30): print(f'step {step} loss 0.5', flush=True)\n"
HANDLES = f"try: {NO_HUB}\nexcept OSError: traceback.print_exc()\n"


def refusal(*command, flags=()):
    """Why the first attempt was the last, or None if there was a second."""
    said = run("--restarts", 1, *flags, "--", *command).stderr
    return None if "starting attempt 2" in said else said.partition("not restarting, because ")[2]


def python(source):
    return [PYTHON, script(START + source)]


@pytest.mark.parametrize(
    "source",
    [
        "sys.exit('the score is too low')",
        "sys.exit(-1)",
        "exit(3)",
        "raise SystemExit(3)",
        f"try: {NO_HUB}\nexcept OSError: pass\nsys.exit(3)",
        f"sys.stdout.flush(); sys.stdout = sys.stderr\n{HANDLES}{TRAINS}sys.exit(3)",
    ],
)
def test_a_scripts_own_exit_is_not_restarted(source):
    assert "exited by itself" in refusal(*python(source))
    assert refusal(*python(source), flags=["--retry", f"{latest()['cause']['id']}=same"]) is None


def test_an_own_exit_is_shown_with_its_line_from_behind_a_shell():
    python("sys.exit(3)")
    assert "exited by itself" in refusal("sh", "-c", f"{PYTHON} job.py; exit $?")
    verdict = latest()
    assert (verdict["retry"], verdict["cause"]["frame"]["line"]) == ("no", 3)


@pytest.mark.parametrize(
    "source",
    [
        "os._exit(3)",
        f"try: {NO_HUB}\nexcept OSError: sys.exit(3)",
        f"sys.stdout.flush(); sys.stdout = sys.stderr\n{TRAINS}{HANDLES}sys.exit(3)",
        "try: sys.exit(3)\nexcept SystemExit: os.kill(os.getpid(), 9)",
        "sys.exit(subprocess.call(['sh', '-c', 'exit 3']))",
        "sys.exit(subprocess.call([sys.executable, '-c', 'import os; os._exit(3)']))",
        "signal.signal(10, lambda *_: sys.exit(3)); os.kill(os.getpid(), 10); time.sleep(9)",
    ],
)
def test_an_exit_with_something_behind_it_is_restarted(source):
    assert refusal(*python(source)) is None


@pytest.mark.parametrize("first", ["true", "PYTHON -c pass", "PYTHON -c 'exit(2)'"])
def test_a_shells_own_status_is_restarted(first):
    assert refusal("sh", "-c", f"{first.replace('PYTHON', PYTHON)}; exit 1") is None


def test_a_rank_that_exits_by_itself_long_after_an_error_is_not_restarted():
    script(
        f"{START}import torch\n{HANDLES}"
        "optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=1)\n"
        "for _ in range(5): optimizer.step()\n"
        "sys.exit('the score is too low')"
    )
    assert "exited by itself" in refusal(*TORCHRUN, 1, "job.py")


@pytest.mark.parametrize(
    "command",
    [
        ["timeout", "0.3", "sleep", "600"],
        ["timeout", "-s", "KILL", "0.3s", "sleep", "600"],
        ["sh", "-c", "timeout 0.3 sleep 600; exit $?"],
    ],
)
def test_an_inner_timeout_is_not_restarted(command):
    assert "own timeout ran out" in refusal(*command)
    assert refusal(*command, flags=["--retry", "unknown=same"]) is None


def test_a_timeout_that_kills_is_seen_inside_a_script():
    # The job brings the end about itself, so that Python has surely started by then.
    python("time.sleep(0.2); os.kill(os.getpid(), 9)")
    line = f"timeout --foreground -s CONT 0.1 {PYTHON} job.py; exit 137"
    assert "own timeout ran out" in refusal("sh", "-c", line)


def test_a_kill_before_the_time_is_up_is_restarted():
    assert refusal("timeout", "1h", *python("os.kill(os.getpid(), 9)")) is None


@pytest.mark.parametrize(
    ("printed", "finished"),
    [
        (f"{TRAINS}print('Training completed')\nprint('test accuracy: 0.9')", True),
        (f"{TRAINS}print('Training completed')\n{TRAINS}", False),
        (f"{TRAINS}print('Finished training epoch 1')", False),
        (f"{TRAINS}print('Download completed successfully')", False),
    ],
)
def test_a_job_that_had_finished_training_is_not_restarted(printed, finished):
    reason = refusal(*python(f"{printed}\n{NO_HUB}"))
    assert "had finished training" in reason if finished else reason is None


def test_a_job_that_had_finished_is_restarted_where_it_can_resume():
    saves = (
        "import zipfile\nwith zipfile.ZipFile('last.pt', 'w') as file: file.writestr('a', 'b')\n"
    )
    job = python(f"{TRAINS}{saves}print('Training completed')\n{NO_HUB}")
    assert refusal(*job, flags=["--checkpoints", "*.pt", "--resume", "--from {}"]) is None


def test_a_silent_lightning_job_is_seen_to_have_finished():
    script(f"""
        import logging, lightning, torch
        logging.disable(logging.INFO)
        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.layer = torch.nn.Linear(1, 1)
            def training_step(self, batch):
                return self.layer(batch).sum()
            def configure_optimizers(self):
                return torch.optim.SGD(self.parameters(), lr=0.1)
        trainer = lightning.Trainer(accelerator="cpu", max_steps=2, barebones=True)
        trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(4, 1)))
        {NO_HUB}
    """)
    assert "had finished training" in refusal(PYTHON, "job.py")


def test_the_same_hang_at_the_same_step_is_restarted_once():
    job = ["sh", "-c", "echo step 1 loss 0.5; echo step 2 loss 0.4; exec sleep 600"]
    done = run("--restarts", 5, "--hang-timeout", "1s", "--", *job)
    assert (done.returncode, latest()["run"]["attempt"]) == (124, 2)
    assert "the same place and the same step" in done.stderr


def test_watching_for_the_end_changes_nothing():
    job = script("""
        import inspect, pickle, subprocess, sys, traceback
        import json
        print(inspect.signature(sys.exit), pickle.loads(pickle.dumps(sys.exit)) is sys.exit)
        for leave in (sys.exit, exit):
            try:
                leave(3)
            except SystemExit:
                traceback.print_exc()
        print(subprocess.call([sys.executable, "-c", "quit('no')"]))
    """)
    assert_same(PYTHON, Path(job).resolve(), flags=["--restarts", "1", "--shrink"])
