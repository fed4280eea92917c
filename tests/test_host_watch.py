"""What only a supervisor can know of the host: who killed the job, and whether its memory climbed."""

from pathlib import Path

import live_jobs
import pytest
from guard import PYTHON, bare, latest, run, run_python, until_recorded, words
from support import RERAIL, script


def run_in_700_mib(job):
    try:
        with live_jobs.small_cgroup(700) as in_cgroup:
            return bare(*in_cgroup, RERAIL, "run", "--", PYTHON, job)
    except live_jobs.NeedsRoot as error:
        pytest.skip(str(error))


@pytest.mark.alone
@pytest.mark.parametrize("kernel_log", ["/dev/kmsg", "unreadable"])
def test_a_real_cgroup_kill_is_certain(monkeypatch, kernel_log):
    monkeypatch.setenv("RERAIL_KERNEL_LOG", kernel_log)
    assert run_in_700_mib(script("x = b'x' * (2 << 30)")).returncode == -9
    cause = latest()["cause"]
    assert (cause["id"], cause["confidence"], cause["facts"]["limit_bytes"]) == (
        "host.oom",
        "certain",
        700 << 20,
    )
    assert cause["facts"]["climbed"] is False


@pytest.mark.alone
def test_host_memory_that_climbs_is_called_a_leak():
    job = script("""
        import time, torch
        optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.1)
        kept = []
        while True:
            kept.append(b"x" * (2 << 20))
            optimizer.step()
            time.sleep(0.05)
    """)
    assert "which is a leak" in words(run_in_700_mib(job).stderr)
    assert latest()["cause"]["facts"]["climbed"] is True


def test_the_kernels_own_kill_is_read_from_its_log(monkeypatch):
    Path("kmsg").touch()
    monkeypatch.setenv("RERAIL_KERNEL_LOG", "kmsg")
    killed = 'echo "Out of memory: Killed process $$ (sh) total-vm:9kB" >>kmsg; kill -9 $$'
    run("--", "sh", "-c", until_recorded('"event":"sample"') + f"; {killed}")
    cause = latest()["cause"]
    assert (cause["id"], cause["confidence"]) == ("host.oom", "certain")
    assert "machine ran out" in cause["title"]


def test_a_kill_with_no_oom_is_someone_elses():
    run("--", "sh", "-c", "kill -9 $$")
    verdict = latest()
    assert (verdict["cause"]["id"], verdict["retry"], verdict["run"]["signal"]) == (
        "job.cancelled",
        "same",
        9,
    )
    assert verdict["cause"]["confidence"] != "certain"


def test_lightnings_own_kill_is_not_blamed_on_memory():
    done = run_python("""
        import os, time, lightning, torch
        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.layer = torch.nn.Linear(1, 1)
            def training_step(self, batch):
                if self.global_rank == 1:
                    os._exit(3)
                time.sleep(600)
            def configure_optimizers(self):
                return torch.optim.SGD(self.parameters(), lr=0.1)
        trainer = lightning.Trainer(accelerator="cpu", devices=2, strategy="ddp", logger=False)
        trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(8, 1)))
    """)
    assert done.returncode == -9
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"]) == ("unknown", 1)


def test_a_rank_that_dies_silently_under_a_shell_is_named():
    all_seen = until_recorded('"event":"process"', 4)
    script(f"""
        import os
        os.system({all_seen!r})
        if os.environ["RANK"] == "1":
            os.kill(os.getpid(), 11)
    """)
    # A status can be read only until the parent has collected it.
    ends_seen = until_recorded('"event":"process-end"', 3)
    source = f"""
        import os, subprocess, sys
        ranks = [subprocess.Popen([sys.executable, "job.py"], env={{**os.environ, "RANK": r}}) for r in "012"]
        os.system({ends_seen!r})
        sys.exit(any([rank.wait() for rank in ranks]))
    """
    launcher = script(source, "launch.py")
    run("--", PYTHON, launcher)
    cause = latest()["cause"]
    assert (cause["id"], cause["rank"]) == ("host.native-crash", 1)
