"""What only a supervisor can know of the cards, in cases that only a simulated one can be put in."""

import getpass
import subprocess

import pytest
import simulated
from guard import (
    FAULT,
    IMPORT_FAULTS,
    TRAIN,
    UNTIL_NVML_IS_READ,
    bare,
    events,
    latest,
    neighbor,
    run,
    run_python,
    until_recorded,
    words,
)
from support import PATIENCE, RERAIL, script

pytestmark = pytest.mark.usefixtures("simulated_card")


@pytest.mark.parametrize("pids", ["local", "hidden"])
def test_a_card_that_was_lost_before_the_job_is_not_blamed(pids):
    simulated.describe(f"pids {pids}\n{simulated.CARD * 2}fail nvmlDeviceGetMemoryInfo 15")
    run("--", *FAULT, "illegal_access")
    assert latest()["cause"]["id"] == "cuda.illegal-access"


def test_a_card_that_is_lost_does_not_hide_a_bug():
    run_python(f"""
        {IMPORT_FAULTS}
        simulated.plant("unknown", loses_card=True)
        torch.ones(1, device="cuda")
        {{}}["absent"]
    """)
    assert latest()["cause"]["id"] == "python.exception"


@pytest.mark.parametrize("pids", ["local", "host", "hidden"])
def test_the_neighbor_is_named_where_nvml_can_name_it(pids):
    simulated.describe(f"pids {pids}\n{simulated.CARD}")
    with neighbor(0.5, "--token", "hidden-value") as other:
        done = run("--", *FAULT, "crowded")
    cause = latest()["cause"]
    facts = cause["facts"]
    assert (cause["id"], 49 <= facts["other_percent"] <= 53) == ("gpu-memory.neighbor", True)
    assert (facts.get("other_pid") == other.pid) == ("other_command" in facts) == (pids == "local")
    if pids == "local":
        assert (facts["other_user"], facts["other_in_job"]) == (getpass.getuser(), False)
    assert "hidden-value" not in done.stderr


def test_in_a_container_a_hosts_pid_does_not_blame_a_stranger():
    contained = ["unshare", "--pid", "--fork", "--mount-proc"]
    if subprocess.run([*contained, "true"], capture_output=True).returncode:
        pytest.skip("no pid namespace can be made here")
    # Outside the container, process 2 holds half of the card. Inside it, process 2 is a sleep.
    simulated.describe("gpu\nmemory 24G 12G\nprocess 2 12G")
    job = " ".join(map(str, FAULT))
    command = f"sleep 600 & {RERAIL} run -- {job} crowded"
    subprocess.run([*contained, "sh", "-c", command], timeout=PATIENCE)
    facts = latest()["cause"]["facts"]
    assert (facts["other_pid"], "other_command" in facts) == (2, False)


def test_a_neighbor_on_another_card_does_not_explain_an_error_with_no_figures(monkeypatch):
    simulated.describe(simulated.CARD * 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    with neighbor("all"):
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
        run_python(f"""
            {IMPORT_FAULTS}
            square = torch.ones(2, 2).cuda()
            rest = torch.empty(torch.cuda.mem_get_info()[0] - (36 << 20), dtype=torch.uint8, device="cuda")
            square @ square
        """)
    cause = latest()["cause"]
    assert (cause["id"], "CUBLAS_STATUS_ALLOC_FAILED" in cause["text"]) == (
        "gpu-memory.exhausted",
        True,
    )


def test_a_neighbor_that_is_a_rank_of_the_job_is_no_reason_to_wait():
    rank = script(
        f"{IMPORT_FAULTS}; held = faults.take(0.5); print(flush=True); input()", "rank.py"
    )
    holds_10_gb = until_recorded('"used":[0-9]{11}')
    job = f"""
        {IMPORT_FAULTS}
        import os, subprocess
        pipes = {{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}}
        rank = subprocess.Popen([sys.executable, "{rank}"], env={{**os.environ, "RANK": "3"}}, **pipes)
        rank.stdout.readline()
        os.system({holds_10_gb!r})
        faults.crowded()
    """
    done = run_python(job, "--restarts", 1)
    assert "The other process is rank 3 of this job" in words(done.stderr)
    assert "not restarting, because the GPU's memory is held by one of the job's own" in done.stderr


def test_in_a_container_a_leak_is_found_from_the_whole_card():
    simulated.describe(f"pids hidden\n{simulated.CARD}")
    run("--", *TRAIN, "--steps", 99, "--keeps", 0.012, "--pause", 0.1)
    assert latest()["cause"]["id"] == "gpu-memory.leak"


def test_in_a_container_a_neighbor_that_grows_is_not_the_jobs_leak():
    simulated.describe(f"pids hidden\n{simulated.CARD}")
    with neighbor(0.01) as other:
        # Each step's line makes the neighbor take more.
        job = [*TRAIN, "--steps", 99, "--pause", 0.1, "--at", 70, "--spike", 0.5]
        run("--", *job, capture_output=False, stdout=other.stdin)
        assert latest()["cause"]["id"] == "gpu-memory.neighbor"


def test_pytorchs_hint_is_not_quoted_where_it_gave_none(monkeypatch):
    for setting, hinted in (("False", True), ("True", False)):
        monkeypatch.setenv("PYTORCH_CUDA_ALLOC_CONF", f"expandable_segments:{setting}")
        done = run("--", *FAULT, "out_of_memory")
        assert (
            ("try setting" in done.stderr)
            == ("PyTorch's message suggests" in done.stderr)
            == hinted
        )


def test_no_gpu_watch_never_loads_nvml():
    run("--", "sh", "-c", UNTIL_NVML_IS_READ)
    samples = len(events("sample"))
    run("--no-gpu-watch", "--", "sh", "-c", until_recorded('"event":"sample"', samples + 1))
    assert [sample["gpus"] for sample in events("sample")][:samples] == [[]] * samples


@pytest.mark.parametrize("state", ["hang nvml", "fail nvml 999", "crash nvml", "gpu", ""])
def test_a_sick_nvml_costs_neither_the_job_nor_its_verdict(state):
    simulated.describe(state)
    two_samples = until_recorded('"event":"sample"', 2)
    assert run("--", "sh", "-c", two_samples).stderr == ""
    full = "CUDA out of memory. Tried to allocate 2.00 GiB"
    assert (
        run_python(
            f"import os; os.system({two_samples!r}); raise RuntimeError({full!r})"
        ).returncode
        == 1
    )
    assert latest()["cause"]["id"] == "gpu-memory.exhausted"


def test_guarding_adds_not_one_call_of_cuda():
    assert bare(*TRAIN).returncode == 0
    once = simulated.counts()
    assert run("--", *TRAIN).returncode == 0
    assert simulated.counts() == {name: 2 * count for name, count in once.items()}
