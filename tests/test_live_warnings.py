"""Warnings while the job is alive: said once, recorded, sent to --notify, and obeyed by --stop-on."""

import json
from pathlib import Path

import pytest
from differential import assert_same
from guard import PYTHON, events, latest, read_when_written, run, run_python, started
from live_jobs import said
from support import RERAIL, explain, rerail, script, wait_until, whole_lines

NOTIFY = ["--notify", "cat >>told"]
# It prints losses that become NaN, and then does what follows.
GOES_NAN = """
import os, sys, time
for step in range(200):
    print(f"step {step} loss {2 / (step + 1) if step < 100 else float('nan'):.4f}", flush=True)
"""


def told(count):
    """rerail does not wait long for the --notify command, so that may still be writing."""
    wait_until(lambda: len(whole_lines("told")) >= count)
    notices = map(json.loads, whole_lines("told"))
    return [(notice["event"], [each["id"] for each in notice["warnings"]]) for notice in notices]


def ids(verdict):
    return [warning["id"] for warning in verdict["warnings"]]


def test_a_warning_is_said_once_sent_and_explained_while_the_job_runs_and_after():
    with started(*NOTIFY, "--", PYTHON, script(GOES_NAN + "input()"), stdin=-1) as job:
        read_when_written("told")
        verdict = latest()
        assert (verdict["outcome"], ids(verdict)) == ("running", ["model.nan"])
        errors = job.communicate("\n")[1]
    assert (job.returncode, said(errors)) == (0, ["model.nan"])
    assert "since step 100" in errors and "rerail:   Fix: " in errors
    assert told(2) == [("warning", ["model.nan"]), ("end", ["model.nan"])]
    verdict = latest()
    assert (verdict["outcome"], ids(verdict)) == ("succeeded", ["model.nan"])
    assert events("end")[0]["status"] == 0


def test_a_job_that_ends_at_once_is_warned_of_too():
    done = run_python(GOES_NAN, "--no-record")
    assert (done.returncode, said(done.stderr)) == (0, ["model.nan"])


@pytest.mark.parametrize("notifies", ["outer", "all"])
def test_nodes_say_and_send_a_warning_once_between_them(notifies):
    job = "import os, time\nopen(os.environ['NODE'], 'w')\n"
    job += "while not all(map(os.path.exists, 'abc')): time.sleep(0.05)\n" + GOES_NAN
    script(job + "while not os.path.exists('told'): time.sleep(0.05)")
    inner = f"{RERAIL} run --notify 'cat >>told'" if notifies == "all" else f"{RERAIL} run"
    nodes = f"for n in a b c; do NODE=$n {inner} -- {PYTHON} job.py >/dev/null & done; wait"
    done = run(*NOTIFY, "--", "sh", "-c", nodes)
    assert (done.returncode, said(done.stderr)) == (0, ["model.nan"])
    assert [event for event, _ in told(2)].count("warning") == 1
    assert ids(latest()) == ["model.nan"]


def test_the_outer_run_does_not_repeat_a_node_but_each_trial_of_a_sweep_speaks():
    trial = f"{RERAIL} run -- {PYTHON} {script(GOES_NAN)}"
    assert said(run("--", "sh", "-c", trial).stderr) == ["model.nan"]
    assert said(run("--", "sh", "-c", f"{trial} >/dev/null; {trial}").stderr) == ["model.nan"] * 2


@pytest.mark.parametrize("rest", ["time.sleep(999)", "", "handles"])
def test_stop_on_ends_the_job_as_a_failure(rest):
    handler = "import signal, sys; signal.signal(15, lambda *_: sys.exit(0))\n"
    job = handler + GOES_NAN + "time.sleep(999)" if rest == "handles" else GOES_NAN + rest
    done = run_python(job, "--stop-on", "host.oom", "--stop-on", "model.nan", *NOTIFY)
    verdict = latest()
    assert (done.returncode, verdict["cause"]["id"], ids(verdict)) == (124, "model.nan", [])
    assert "since step 100" in verdict["cause"]["title"]
    assert "error[model.nan]" in done.stderr and events("end")[0]["status"] == 124
    assert sorted(event for event, _ in told(3)) == ["end", "failure", "warning"]
    if rest:
        assert explain(done.stdout + done.stderr)["cause"]["id"] == "model.nan"


def test_stop_on_leaves_other_warnings_alone():
    done = run_python(GOES_NAN, "--stop-on", "model.diverged")
    assert (done.returncode, said(done.stderr)) == (0, ["model.nan"])


def test_a_warning_on_one_node_ends_them_all():
    sick = f"{RERAIL} run -- {PYTHON} {script(GOES_NAN + 'time.sleep(999)')} >/dev/null"
    done = run("--stop-on", "model.nan", "--", "sh", "-c", f"{sick} & {RERAIL} run -- sleep 999")
    assert (done.returncode, said(done.stderr)) == (124, ["model.nan"])
    assert "since step 100" in latest()["cause"]["title"]


@pytest.mark.parametrize("cause", ["model.shape", "nan", ""])
def test_stop_on_refuses_what_is_no_warning(cause):
    done = run("--stop-on", cause, "--", "touch", "ran")
    assert done.returncode == 125 and not Path("ran").exists()
    assert set(done.stderr.partition("they are ")[2].replace(",", "").split()) == {
        *("model.nan", "model.diverged", "job.straggler", "data.starved"),
        *("host.oom", "host.disk-full", "gpu-memory.leak"),
    }


def test_the_end_of_a_record_has_rerails_own_signal():
    run("--", "sh", "-c", "kill -USR1 $$")
    assert events("end")[0]["signal"] == 10


RESUMES = """
import os, sys, time
start = int(open(sys.argv[2]).read()) if sys.argv[1:] else 0
bad = {bad}[int(os.environ["RERAIL_ATTEMPT"]) - 1]
for step in range(start, 300):
    print(f"step {{step}} loss {{2 / (step + 1) if step < bad else float('nan'):.4f}}", flush=True)
    if step % 50 == 49 and step < bad:
        open(f"save-{{step + 1}}", "w").write(str(step + 1))
        time.sleep(0.02)
time.sleep(999 if bad < 300 else 0)
"""
RESTARTS = ["--stop-on", "model.nan", "--restarts", 5, "--resume", "--resume {}"]


@pytest.mark.parametrize(
    ("bad", "status", "attempts"),
    [([120, 999], 0, 2), ([120, 120], 124, 2), ([120, 110, 999], 0, 3)],
)
def test_a_restart_goes_back_and_gives_up_where_the_nan_comes_again(bad, status, attempts):
    done = run_python(RESUMES.format(bad=bad), *RESTARTS, "--checkpoints", "save-*")
    assert (done.returncode, len(events("attempt"))) == (status, attempts)
    assert "Fix: Go back to save-100" in done.stderr
    assert events("attempt")[1]["command"][-1] == "save-100"
    assert ("the NaN came again at the same step" in done.stderr) == bool(status)


def test_a_checkpoint_that_cannot_be_checked_is_not_used_if_it_came_after_the_nan():
    job = "import signal\ndef save(*_):\n    open('save-299', 'w').write('299'); os._exit(1)\n"
    job += "signal.signal(15, save)" + RESUMES.format(bad=[120, 999])
    assert run_python(job, *RESTARTS, "--checkpoints", "save-*").returncode == 0
    assert Path("save-299").exists() and events("attempt")[1]["command"][-1] == "save-100"


def test_the_hook_sees_nan_weights_and_a_restart_starts_from_sound_ones():
    job = """
        import os, sys, time, torch
        model = torch.nn.Linear(4, 1)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
        start = int(sys.argv[2][5:-3]) if sys.argv[1:] else 0
        for step in range(start + 1, 41):
            optimizer.zero_grad()
            (model(torch.ones(4)).sum() * (float("nan") if step == 27 else 1)).backward()
            optimizer.step()
            if step % 10 == 0:
                torch.save(model.state_dict(), f"save-{step}.pt")
        time.sleep(999)
    """
    done = run_python(job, *RESTARTS, "--checkpoints", "save-*.pt", "--rescue")
    assert (done.returncode, len(events("attempt"))) == (124, 2)
    assert "the weights hold NaN after optimizer step 27" in done.stderr
    assert "The last good checkpoint is save-20.pt" in done.stderr
    assert "the NaN came again at the same step" in done.stderr
    assert not list(Path().glob("rerail-rescue/*/step-*"))


def test_the_last_sound_checkpoint_is_found_without_being_told_where():
    done = run_python("""
        import os, time, torch
        for step in range(200):
            loss = 2 / (step + 1) if step < 100 else float("nan")
            if step % 40 == 0:
                os.makedirs(f"out/step-{step}")
                torch.save({"layer.weight": torch.full((64,), loss)}, f"out/step-{step}/model.pt")
                torch.save({"step": step}, f"out/step-{step}/scheduler.pt")
                time.sleep(0.02)
            print(f"step {step} loss {loss:.4f}", flush=True)
    """)
    sound = str(Path("out/step-80").resolve())
    assert f"Go back to {sound}," in done.stderr
    assert sound in latest()["fixes"][0]["text"]


HEALTHY = """
    import logging, torch
    # Dynamo's lines have the time in them.
    logging.disable(logging.WARNING)
    torch.manual_seed(0)
    def train(weights, steps=30, wrap=lambda step: step, scaler=None, factor=lambda step: 1):
        optimizer = torch.optim.SGD(weights, lr=1e-3)
        def one(factor):
            optimizer.zero_grad()
            loss = sum(weight.clamp(-1, 1).sum() for weight in weights[:2]) * factor
            (scaler.scale(loss) if scaler else loss).backward()
            scaler.step(optimizer) if scaler else optimizer.step()
            scaler and scaler.update()
        one = wrap(one)
        for step in range(steps):
            one(factor(step))
        print(weights[0].sum().item(), torch.rand(1).item())
    def of(*tensors):
        return [torch.nn.Parameter(tensor) for tensor in tensors]
    # Too large for a norm, infinite by design, and never set and never used.
    train(of(torch.full((300, 300), 6e4).half(), torch.tensor([-torch.inf]), torch.tensor(torch.nan)))
    train(of(torch.ones(0), torch.tensor(1.0)))
    overflows = lambda step: torch.inf if step < 25 or step % 3 == 0 else 1
    train(of(torch.ones(3)), 150, scaler=torch.amp.GradScaler("cpu"), factor=overflows)
    compiled = lambda one: torch.compile(one, backend="eager")
    # An old PyTorch cannot compile a step that has a scaler.
    if torch.__version__ >= "2.6":
        train(of(torch.ones(3)), 90, compiled, torch.amp.GradScaler("cpu"))
    train(of(torch.ones(3)), 5, compiled)
    counters = torch._dynamo.utils.counters
    print(counters["stats"], sum(counters["graph_break"].values()))
"""


def test_the_probes_leave_odd_but_healthy_training_alone():
    assert_same(PYTHON, Path(script(HEALTHY)).resolve(), flags=["--stop-on", "model.nan"])


def test_a_dead_scaler_is_warned_of_unasked():
    done = run_python("""
        import torch
        weight = torch.nn.Parameter(torch.ones(2))
        optimizer, scaler = torch.optim.SGD([weight], lr=0.1), torch.amp.GradScaler("cpu")
        for step in range(200):
            optimizer.zero_grad()
            scaler.scale(weight.sum() * (torch.nan if step >= 7 else 1)).backward()
            scaler.step(optimizer)
            scaler.update()
    """)
    assert (done.returncode, said(done.stderr), ids(latest())) == (0, ["model.nan"], ["model.nan"])
    assert "skipped every step since optimizer step 7" in done.stderr


def test_one_nan_at_the_end_of_a_sharded_weight_is_found():
    job = """
        import torch, torch.distributed as dist
        from torch.distributed._tensor import DeviceMesh, Shard, distribute_tensor
        dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
        whole = torch.ones(500, 100)
        whole[-1, -1] = torch.nan
        weight = torch.nn.Parameter(distribute_tensor(whole, DeviceMesh("cpu", [0]), [Shard(0)]))
        optimizer = torch.optim.SGD([weight], lr=0.1)
        weight.grad = torch.zeros_like(weight)
        for step in range(5):
            optimizer.step()
    """
    assert run_python(job, "--stop-on", "model.nan").returncode == 124
    assert "the weights hold NaN" in latest()["cause"]["title"]


def test_explain_says_how_long_a_running_job_has_been_quiet():
    with started("--", PYTHON, script("import threading; threading.Event().wait()")):
        told = wait_until(lambda: "no progress" in (text := rerail("explain").stdout) and text)
        assert "`rerail status --stacks`" in " ".join(told.split())
        verdict = latest()
    assert (verdict["outcome"], verdict["warnings"]) == ("running", [])
