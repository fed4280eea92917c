"""Measures the time from a rank's death to the next step, under rerail and under torchrun alone."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RERAIL = str(Path(__file__).resolve().parent.parent / "build" / "rerail")
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
# Without the second, most of torchrun's own restarts fail under Gloo (PyTorch issue 135712).
VARIABLES = {"OMP_NUM_THREADS": "1", "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1"}

JOB = """
import datetime, os, time
import torch, torch.distributed as dist
restarted = os.path.exists("died")
dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=10))
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 8))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for step in range(10):
    if dist.get_rank() == 1 and step == 5 and not restarted:
        print(time.time(), file=open("died", "w"), flush=True)
        os.kill(os.getpid(), 9)
    model(torch.ones(8)).sum().backward()
    optimizer.step()
    if dist.get_rank() == 0 and step == 0 and restarted:
        print(time.time(), file=open("stepped", "w"), flush=True)
dist.destroy_process_group()
"""

COMMANDS = {
    "torchrun --max-restarts": [*TORCHRUN, "--max-restarts=1", "job.py"],
    "rerail run --restarts": [RERAIL, "run", "--restarts=1", "--", *TORCHRUN, "job.py"],
}


def recovery_seconds(command: list[str]) -> float | None:
    """None where the restart did not work."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.py").write_text(JOB)
        environment = {**os.environ, **VARIABLES, "RERAIL_DIR": name}
        if subprocess.run(command, cwd=name, env=environment, capture_output=True).returncode:
            return None
        return float((folder / "stepped").read_text()) - float((folder / "died").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8)
    rounds = parser.parse_args().rounds
    times: dict[str, list[float]] = {name: [] for name in COMMANDS}
    for _ in range(rounds):
        for name, command in COMMANDS.items():
            seconds = recovery_seconds(command)
            if seconds is not None:
                times[name].append(seconds)
    medians = [statistics.median(each) if each else float("nan") for each in times.values()]
    for (name, each), median in zip(times.items(), medians):
        print(f"{name}: {len(each)} of {rounds} restarts worked, median {median:.2f} s")
    print(f"ratio: {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main()
