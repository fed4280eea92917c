"""Restarts by cause, resuming and shrinking, after real errors on the simulated card."""

import json
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
import simulated
import yaml
from guard import (
    EXAMPLES,
    IMPORT_FAULTS,
    PYTHON,
    is_alive,
    latest,
    neighbor,
    read_when_written,
    run,
    started,
    words,
)
from support import PATIENCE, RERAIL, ever_longer

# Where only the policy is tested, the message will do, and saves a start of PyTorch.
LOST = "fail('CUDA error: unknown error')"
FULL = "fail('CUDA out of memory. Tried to allocate 2.00 GiB')"
BUG = "raise RuntimeError('a bug')"

pytestmark = pytest.mark.usefixtures("simulated_card")


def failing(*faults, before="print('step 1 loss 0.5')"):
    """A job that runs each statement in turn, one an attempt, and then succeeds."""
    Path("job.py").write_text(
        "import json, os, sys\n"
        "def fail(message): raise RuntimeError(message)\n"
        "attempt = int(os.environ['RERAIL_ATTEMPT'])\n"
        "print(json.dumps(sys.argv[1:]), file=open('starts', 'a'), flush=True)\n"
        f"{before}\n"
        + "".join(
            f"if attempt == {attempt}:\n    {IMPORT_FAULTS if 'faults.' in fault else ''}\n    {fault}\n"
            for attempt, fault in enumerate(faults, 1)
        )
    )
    return [PYTHON, "job.py"]


def starts():
    return [json.loads(line) for line in Path("starts").read_text().splitlines()]


def test_a_transient_failure_is_restarted_and_summarised():
    done = run("--restarts", 3, "--", *failing("faults.unknown_error()", LOST))
    assert (done.returncode, len(starts())) == (0, 3)
    assert (
        "rerail: cuda.context-lost: starting attempt 2 of 4, because a restart may help\n"
        in done.stderr
    )
    assert "starting attempt 3 of 4 in 1s" in done.stderr
    assert [line.split()[2] for line in done.stderr.splitlines()[-3:]] == [
        "cuda.context-lost",
        "cuda.context-lost",
        "succeeded",
    ]
    assert (latest()["outcome"], latest()["run"]["attempt"]) == ("succeeded", 3)


def test_the_budget_is_kept():
    done = run("--restarts", 1, "--", *failing(LOST, LOST, LOST))
    assert (done.returncode, len(starts()), "the restarts are used up" in done.stderr) == (
        1,
        2,
        True,
    )


def test_the_same_failure_with_no_progress_stops():
    done = run("--restarts", 9, "--", *failing(*[LOST] * 9, before=""))
    assert (len(starts()), "no progress since the last" in done.stderr) == (2, True)


def test_retry_overrules_the_advice():
    assert (
        run("--restarts", 1, "--retry", "python.exception=same", "--", *failing(BUG)).returncode
        == 0
    )
    assert run("--restarts", 1, "--retry", "cuda.*=no", "--", *failing(LOST)).returncode == 1


def test_a_cancel_is_never_restarted():
    with started(
        "--restarts",
        3,
        "--retry",
        "job.cancelled=same",
        "--",
        *failing(before="import time; time.sleep(600)"),
    ) as process:
        read_when_written("starts")
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM
    assert len(starts()) == 1


def test_old_processes_are_gone_and_the_port_is_free_before_a_restart(monkeypatch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MASTER_PORT", str(probe.getsockname()[1]))
    holds_port = (
        "import signal, socket, time\n"
        "server = socket.create_server(('127.0.0.1', int(os.environ['MASTER_PORT'])))\n"
        "print('step 1 loss 0.5')\n"
        "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        "if attempt == 1 and os.fork() == 0:\n"
        "    os.setsid(); print(os.getpid(), file=open('left', 'w'), flush=True); time.sleep(600)"
    )
    assert (
        run("--restarts", 1, "--grace", "300ms", "--", *failing(LOST, before=holds_port)).returncode
        == 0
    )
    assert not is_alive(int(Path("left").read_text()))


def test_a_hang_is_restarted():
    job = failing("import time; time.sleep(600)")
    for timeout in ever_longer(1):
        Path("starts").write_text("")
        done = run("--restarts", 1, "--hang-timeout", f"{timeout}s", "--", *job)
        if len(starts()) == 2:
            break
    assert (done.returncode, "job.hang: starting attempt 2" in done.stderr) == (0, True)


@pytest.mark.parametrize("variable", ["PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_ALLOC_CONF"])
def test_fragmentation_turns_on_expandable_segments_beside_the_users_settings(
    monkeypatch, variable
):
    monkeypatch.setenv(variable, "garbage_collection_threshold:0.8")
    done = run(
        "--restarts",
        1,
        "--",
        *failing("faults.fragmented()", before="print(os.environ.get('PYTORCH_CUDA_ALLOC_CONF'))"),
    )
    wanted = "garbage_collection_threshold:0.8,expandable_segments:True"
    assert done.stdout.splitlines()[-1] == wanted
    assert f"setting PYTORCH_CUDA_ALLOC_CONF={wanted}" in done.stderr


@pytest.mark.parametrize("pids", ["local", "host", "hidden"])
def test_it_waits_for_memory_and_leaves_the_neighbor_alone(pids):
    simulated.describe(f"pids {pids}\n{simulated.CARD}")
    with neighbor(0.5) as other, started("--wait-for-memory", "20G", "--", *failing()) as process:
        waiting = process.stderr.readline()
        assert "waiting for 20.00 GiB on GPU 0" in waiting
        assert (f"process {other.pid} (" in waiting) == (pids == "local")
        assert ("holds 12.29 GiB" in waiting) == (pids != "hidden")
        assert other.poll() is None and not Path("starts").exists()
        other.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_only_the_card_that_was_full_is_waited_for(monkeypatch):
    simulated.describe(simulated.CARD * 3)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with neighbor(0.9):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2")
        with neighbor(0.5) as other:
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,0")
            with started("--restarts", 1, "--", *failing(*["faults.crowded()"] * 2)) as process:
                waiting = next(line for line in process.stderr if "rerail: waiting for" in line)
                assert "on GPU 0" in waiting and f"process {other.pid} (" in waiting
                other.stdin.close()
                assert process.wait(PATIENCE) == 0


def test_a_card_that_is_lost_is_not_restarted_on():
    done = run("--restarts", 3, "--", *failing("faults.lost_card()"))
    verdict = latest()
    assert (verdict["cause"]["id"], verdict["retry"]) == ("hardware.gpu-lost", "elsewhere")
    assert "CUDA error: unknown error" in verdict["cause"]["text"]
    assert (len(starts()), "it needs another node" in done.stderr) == (1, True)


@pytest.mark.parametrize("trouble", ["hang nvmlInit", "fail nvmlInit 999"])
def test_a_slow_or_failing_driver_does_not_start_the_job_on_a_full_card(trouble):
    simulated.describe(f"{trouble}\ngpu\nmemory 80G 1G")
    with started("--wait-for-memory", "60G", "--", "touch", "began") as process:
        time.sleep(4)
        simulated.describe("gpu\nmemory 80G 1G")
        assert "waiting for 60.00 GiB" in process.stderr.readline()
        simulated.describe("gpu\nmemory 80G 1G\ncrash nvmlDeviceGetMemoryInfo")
        time.sleep(1)
        assert not Path("began").exists()
        simulated.describe("gpu\nmemory 80G 79G")
        assert process.wait(PATIENCE) == 0


def test_waiting_for_more_than_the_card_has_or_with_no_gpu():
    assert run("--wait-for-memory", "60G", "--", "true").returncode == 125
    # nvidia-smi shows 24 GiB, but the driver keeps some of that.
    done = run("--wait-for-memory", "24G", "--", "true")
    assert (done.returncode, "it has 23.61 GiB in all" in done.stderr) == (125, True)
    simulated.describe("")
    done = run("--wait-for-memory", "60G", "--", "true")
    assert (done.returncode, "starts without waiting" in done.stderr) == (0, True)


def test_a_card_that_shows_no_process_is_not_waited_for_for_ever(monkeypatch):
    monkeypatch.setenv("RERAIL_GPU_WAIT", "300ms")
    simulated.describe("gpu\nmemory 80G 1G")
    done = run("--wait-for-memory", "60G", "--", "touch", "began")
    assert (done.returncode, Path("began").exists()) == (125, False)
    assert "GPU 0 has shown no process for" in done.stderr

    simulated.describe(f"pids hidden\n{simulated.CARD}")
    with neighbor(0.5):
        done = run("--restarts", 1, "--", *failing("faults.crowded()"))
    assert (done.returncode, "GPU 0 has shown no process for" in done.stderr) == (0, True)


def test_smaller_needs_shrink_and_stops_where_the_batch_cannot_be_kept():
    assert "see --shrink" in run("--restarts", 3, "--", *failing(FULL)).stderr
    Path("starts").unlink()
    done = run(
        "--restarts", 5, "--shrink", "--", *failing(*[FULL] * 5), "--per_device_train_batch_size=6"
    )
    assert starts() == [
        ["--per_device_train_batch_size=6"],
        ["--per_device_train_batch_size=3", "--gradient_accumulation_steps", "2"],
    ]
    assert "is 3, which is odd, so halving it would change the effective batch" in done.stderr


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("import torch; torch.ones(1, 2) @ torch.ones(3, 4)", 93),
        ("faults.out_of_memory()", 93),
        (LOST, 1),
        ("faults.ecc_error()", 1),
    ],
)
def test_exit_by_cause_and_the_termination_log(monkeypatch, error, status):
    Path("termination").touch()
    monkeypatch.setenv("RERAIL_TERMINATION_LOG", "termination")
    assert run("--exit-by-cause", "--", *failing(error)).returncode == status
    assert Path("termination").read_text().startswith(f"error[{latest()['cause']['id']}]")


def test_the_kubernetes_manifest_matches_what_rerail_does():
    spec = yaml.safe_load((EXAMPLES / "kubernetes-job.yaml").read_text())["spec"]
    rule, pod = spec["podFailurePolicy"]["rules"][0], spec["template"]["spec"]
    command = pod["containers"][0]["command"]
    done = run(*command[2 : command.index("--") + 1], *failing(BUG))
    assert (rule["action"], pod["restartPolicy"]) == ("FailJob", "Never")
    assert done.returncode in rule["onExitCodes"]["values"]


def test_an_inner_run_joins_the_outer_and_only_the_outer_restarts():
    done = run(
        "--restarts",
        1,
        "--",
        "env",
        "SLURMD_NODENAME=node7",
        RERAIL,
        "run",
        "--restarts",
        5,
        "--",
        *failing(LOST, LOST),
    )
    assert (len(starts()), done.stderr.count("error["), len(list(Path(".rerail").iterdir()))) == (
        2,
        2,
        1,
    )
    assert latest()["cause"]["host"] == "node7"


def test_with_no_shared_folder_the_outer_warns_and_reads_the_output():
    done = run(
        "--",
        "env",
        "RERAIL_RUN=/not/shared",
        RERAIL,
        "run",
        "--hang-timeout",
        "500ms",
        "--",
        "sleep",
        600,
    )
    assert (done.returncode, latest()["cause"]["id"]) == (124, "job.hang")
    assert "based only on the job's output" in words(done.stderr)


def test_a_job_that_outlives_the_run_it_came_from_is_its_own(monkeypatch):
    monkeypatch.setenv("RERAIL_RUN", run("--", "printenv", "RERAIL_RUN").stdout.strip())
    assert run("--restarts", 1, "--", *failing(LOST)).returncode == 0


def test_an_earlier_trial_of_a_sweep_is_not_blamed_and_changes_no_status():
    first = f"{RERAIL} run --hang-timeout 500ms -- sleep 600; {RERAIL} run -- {PYTHON} -c 'import absent'"
    done = run("--", "sh", "-c", f"{first}; {RERAIL} run -- {' '.join(failing(LOST))}; exit 3")
    assert (done.returncode, latest()["cause"]["id"]) == (3, "cuda.context-lost")


def test_what_outlives_an_unrecorded_run_is_its_own(monkeypatch):
    for line in run("--no-record", "--", "env").stdout.splitlines():
        if line.startswith("RERAIL_RUN"):
            monkeypatch.setenv(*line.split("=", 1))
    assert run("--restarts", 1, "--", *failing(LOST)).returncode == 0


def test_a_probe_that_failed_before_training_began_is_not_the_cause():
    steps = "import torch; torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=1).step()"
    job = " ".join(failing(LOST, before=steps))
    done = run("--restarts", 1, "--", "sh", "-c", f"{PYTHON} -c 'import flash_attn'; {job}")
    assert (done.returncode, "cuda.context-lost: starting attempt 2" in done.stderr) == (0, True)


def test_a_tidy_exit_on_term_is_a_cancel():
    done = run("--restarts", 1, "--", "sh", "-c", "exit 143")
    assert (done.returncode, latest()["cause"]["id"], latest()["run"]["attempt"]) == (
        143,
        "job.cancelled",
        1,
    )


def test_a_sidecar_that_the_shell_started_survives_a_restart():
    sidecar = "(until [ -e starts ]; do sleep 0.1; done; sh -c 'echo $$ >sidecar; until [ -e go ]; do sleep 0.1; done; echo yes >survived' &) >/dev/null 2>&1 &"
    job = " ".join(failing(LOST, before="os.system('until [ -s sidecar ]; do sleep 0.1; done')"))
    subprocess.run(
        ["sh", "-c", f"{sidecar} exec {RERAIL} run --restarts 1 -- {job}"],
        capture_output=True,
        check=True,
        timeout=PATIENCE,
    )
    alive = is_alive(int(read_when_written("sidecar")))
    Path("go").touch()
    assert alive
