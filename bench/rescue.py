"""Measures the steps that --rescue saves at a failure, and its cost to a healthy step.

The job is that of the tests, on the CPU, with a checkpoint every 10 steps.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RERAIL = str(ROOT / os.environ.get("TEST_BUILD", "build") / "rerail")
JOB = str(ROOT / "tests/jobs/rescued.py")
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
SAVE_EVERY = 10
FAILURES = {
    "an error in a step": "forward:14:raise:1",
    "an error in the evaluation": "evaluation:28:raise",
    "a rank killed": "forward:37:kill:0",
    "a hang": "forward:43:hang:1",
    "a TERM": "forward:56:term",
}
STEP_SECONDS = 0.05

# The thread's own CPU time is read, so that neither the sleep nor a busy machine counts.
HEALTHY = """
import json, sys, time, torch
layers = [(torch.nn.Linear(8, 8), torch.nn.BatchNorm1d(8)) for _ in range(int(sys.argv[2]))]
net = torch.nn.Sequential(*(each for pair in layers for each in pair))
rows, clocks = [{"x": torch.randn(8)} for _ in range(400)], []
def step(x):
    time.sleep(0.05)
    clocks.append(time.thread_time())
    return net[1](net[0](x)).sum()
if sys.argv[1] == "trainer":
    import transformers
    class Model(torch.nn.Module):
        def forward(self, x):
            return {"loss": step(x)}
    model = Model()
    model.net = net
    options = transformers.TrainingArguments("out", per_device_train_batch_size=2, use_cpu=True,
        num_train_epochs=1, save_strategy="no", report_to=[], disable_tqdm=True)
    transformers.Trainer(model, options, train_dataset=rows).train()
elif sys.argv[1] == "lightning":
    import lightning
    class Model(lightning.LightningModule):
        def training_step(self, batch):
            return step(**batch)
        def configure_optimizers(self):
            return torch.optim.AdamW(self.parameters())
    model = Model()
    model.net = net
    lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False, accelerator="cpu",
        enable_progress_bar=False).fit(model, torch.utils.data.DataLoader(rows, 2))
else:
    optimizer = torch.optim.AdamW(net.parameters())
    for batch in torch.utils.data.DataLoader(rows, 2):
        step(**batch).backward()
        optimizer.step()
json.dump([after - before for before, after in zip(clocks, clocks[1:])], open("times", "w"))
"""


def run(command: list[str], result: str, **variables: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "healthy.py").write_text(HEALTHY)
        environment = {**os.environ, "RERAIL_DIR": folder, "OMP_NUM_THREADS": "1", **variables}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return Path(folder, result).read_text()


def steps_lost(flags: list[str], **options: object) -> list[int]:
    """For each failure: the last step that a rank completed, less the step that was resumed."""
    settings = {"steps": 60, "save_every": SAVE_EVERY, "more": {"eval_steps": 28}, **options}
    restarts = ["--restarts=5", "--retry=*=same", "--hang-timeout=30s"]
    command = [RERAIL, "run", *restarts, *flags, "--", *TORCHRUN, JOB, "trainer"]
    log = run(command, "log", FAULTS=" ".join(FAILURES.values()), OPTIONS=json.dumps(settings))
    lines: list[dict[str, Any]] = list(map(json.loads, log.splitlines()))

    def last(event: str, attempt: int) -> int:
        found = [each for each in lines if (each["event"], each["attempt"]) == (event, attempt)]
        return int(max(each["step"] for each in found))

    return [last("step", each + 1) - last("begin", each + 2) for each in range(len(FAILURES))]


def step_cost(framework: str, layers: int) -> float:
    """The seconds that --rescue adds to a step of a job that is guarded anyway."""
    job = ["--", sys.executable, "healthy.py", framework, str(layers)]
    commands = [[RERAIL, "run", *flags, *job] for flags in ([], ["--rescue"])]
    # Side by side, so that both meet the same load.
    with ThreadPoolExecutor() as pool:
        times = pool.map(run, commands, ["times"] * 2)
        without, with_it = (statistics.median(json.loads(each)) for each in times)
    return float(with_it - without)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["lost", "cost"])
    parser.add_argument("--layers", type=int, default=50, help="each has 4 weights and 3 buffers")
    arguments = parser.parse_args()
    if arguments.only != "cost":
        periodic = steps_lost([], resumes=True)
        print("steps lost under torchrun: with periodic checkpoints, and with --rescue too")
        for failure, *lost in zip(FAILURES, periodic, steps_lost(["--rescue"])):
            print(f"  {failure}: {lost[0]}, {lost[1]}", flush=True)
    if arguments.only != "lost":
        for framework in ("trainer", "lightning", "plain"):
            cost = step_cost(framework, arguments.layers)
            print(
                f"{framework}: {cost * 1000:.2f} ms, or {cost / STEP_SECONDS:.1%} of a 50 ms step"
            )


if __name__ == "__main__":
    main()
