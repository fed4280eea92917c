"""What --rescue saves of a plain PyTorch loop, and how it treats signals, children and time."""

import re
import signal
import textwrap
from pathlib import Path

import pytest
from differential import bare_and_guarded
from guard import PYTHON, TORCHRUN, run
from rescuing import JOB, attempts_of, logged, reports, rescues, variables
from support import script

LOOP = """
import multiprocessing, os, signal, sys, threading, time, torch
model = torch.nn.Linear(2, 2)
optimizer = torch.optim.Adam(model.parameters())
def train(steps=1):
    for _ in range(steps):
        model(torch.ones(2)).sum().backward()
        optimizer.step()
train(2)
"""


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    with attempts_of("plain", tmp_path_factory.mktemp("attempts")) as running:
        yield running


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with attempts_of("plain", tmp_path_factory.mktemp("hasty"), grace=4) as running:
        yield running


def after_two_steps(attempts, source):
    return attempts.run(words=[script(LOOP + textwrap.dedent(source))])


def load(path):
    import torch

    return torch.load(path, weights_only=True)


@pytest.mark.parametrize(("act", "status"), [("raise", 1), ("term", -signal.SIGTERM)])
def test_the_lines_load_the_last_step_under_the_scripts_names(attempts, act, status):
    failed = attempts.run(f"forward:5:{act}")
    saved = failed.report("rescue")
    assert (failed.status, rescues()) == (status, ["step-5.pt"])
    assert saved["lines"][1:] == [
        f'{name}.load_state_dict(rescue["{name}"])' for name in ("net", "adam", "schedule")
    ]
    assert load(saved["path"])["rerail"]["counters"] == {"step": 5}
    assert attempts.run(load=saved["lines"], steps=20).begin == [attempts.reference()[5]]


def test_every_part_is_found_and_loads_with_weights_only(attempts):
    source = """
        import copy, numpy, torch
        class Run:
            def __init__(self):
                self.nets = {"g": torch.nn.DataParallel(torch.nn.Linear(2, 2)), "d": torch.nn.Linear(2, 1)}
                self.average = copy.deepcopy(self.nets["d"])
                self.scale = torch.ones(1, requires_grad=True)
                self.first = torch.optim.SGD([*self.nets["g"].parameters(), self.scale], numpy.float64(0.1))
                self.second = torch.optim.Adam(self.nets["d"].parameters())
                self.steps = torch.optim.lr_scheduler.MultiStepLR(self.first, [1, 5])
                self.scaler = torch.amp.GradScaler("cpu")
        run = Run()
        {}
        for epoch in range(3):
            (run.nets["d"](run.nets["g"](torch.ones(2))) * run.scale).backward()
            run.first.step(), run.second.step(), run.steps.step()
            with torch.no_grad():
                run.scale.clamp_(-5, 5)
        print(run.steps.last_epoch, run.scale.item(), flush=True)
        raise ValueError
    """
    source = textwrap.dedent(source)
    saved = attempts.run(words=[script(source.replace("{}", ""))]).report("rescue")
    parts = 'nets["g"] nets["d"] average first second steps scaler scale'
    assert set(load(saved["path"])) == {"rerail", *(f"run.{each}" for each in parts.split())}
    printed = Path("output").read_text()
    loads = "\n".join([*saved["lines"], "print(run.steps.last_epoch, run.scale.item()); exit()"])
    assert attempts.run(words=[script(source.replace("{}", loads))]).status == 0
    assert Path("output").read_text() == printed


def test_buffers_are_saved_as_they_were_at_the_step(attempts):
    source = """
        import torch
        class Counter(torch.nn.Linear):
            def __init__(self):
                super().__init__(1, 1)
                for name, size in {"replaced": 1, "resized": 1, "large": 100000, "late": 100000}.items():
                    self.register_buffer(name, torch.zeros(size))
            def forward(self, step):
                self.replaced = self.replaced + 1
                self.resized.resize_(step + 1).fill_(step + 1)
                self.large += 1
                if step == LATE:
                    self.late += 1
                return self.weight.sum()
        model = Counter()
        optimizer = torch.optim.SGD(model.parameters())
        for step in range(4):
            model(step).backward()
            assert step < 3
            optimizer.step()
    """
    saved = attempts.run(words=[script(source.replace("LATE", "-1"))]).report("rescue")
    state = load(saved["path"])["model"]
    values = [state[name][:4].tolist() for name in ("replaced", "resized", "large", "late")]
    assert values == [[3], [3] * 3, [3] * 4, [0] * 4]
    refused = attempts.run(words=[script(source.replace("LATE", "3"))]).report("rescue")
    assert refused["reason"] == "the large buffer late has changed since the last step"


def test_an_error_that_is_outlived_and_an_exit_save_nothing(attempts):
    done = after_two_steps(
        attempts,
        """
        try:
            raise ValueError
        except ValueError:
            train()
        sys.exit(3)
        """,
    )
    assert (done.status, done.report("rescue"), Path("rerail-rescue").exists()) == (3, None, False)


def test_an_exit_while_an_error_is_handled_saves_and_keeps_its_status(attempts):
    done = after_two_steps(attempts, "try: 1 / 0\nexcept Exception: sys.exit(5)")
    assert (done.status, done.report("rescue")["step"]) == (5, 2)


def test_a_main_thread_that_is_stuck_in_native_code_is_saved(attempts):
    stuck = after_two_steps(
        attempts,
        """
        import ctypes
        libc, lock = ctypes.CDLL(None), ctypes.create_string_buffer(64)
        libc.pthread_mutex_lock(lock)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGTERM)).start()
        libc.pthread_mutex_lock(lock)
        """,
    )
    assert (stuck.status, stuck.report("rescue")["step"]) == (-signal.SIGTERM, 2)


def test_a_job_does_not_go_on_after_a_term(attempts):
    stopped = after_two_steps(
        attempts, "os.kill(os.getpid(), signal.SIGTERM); train(); print('on')"
    )
    assert (stopped.status, stopped.errors) == (-signal.SIGTERM, "")
    assert stopped.report("rescue")["step"] in (2, 3)


def test_the_job_sees_no_handler_and_an_ignored_term_stays_ignored(attempts):
    done = after_two_steps(
        attempts,
        """
        assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL and threading.active_count() == 1
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.kill(os.getpid(), signal.SIGTERM)
        train()
        """,
    )
    assert (done.status, done.errors, done.report("rescue")) == (0, "", None)


def test_a_handler_that_sends_the_term_again_still_dies_of_it(attempts):
    done = after_two_steps(
        attempts,
        """
        def handler(*_):
            print("handled", flush=True)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTERM)
        signal.signal(signal.SIGTERM, handler)
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait()
        """,
    )
    assert (done.status, Path("output").read_text()) == (-signal.SIGTERM, "handled\n")
    assert rescues() == ["step-2.pt"]


def test_children_die_of_a_term_alone_and_save_nothing(attempts):
    done = after_two_steps(
        attempts,
        """
        forks = multiprocessing.get_context("fork")
        for target in (signal.pause, lambda: 1 / 0):
            child = forks.Process(target=target)
            child.start()
            if target is signal.pause:
                child.terminate()
            child.join()
            print(child.exitcode)
        with forks.Pool(1, train) as pool:
            pool.apply(abs, (1,))
        train()
        """,
    )
    assert (done.status, Path("output").read_text(), rescues()) == (0, "-15\n1\n", [])
    assert done.report("rescue") is None


@pytest.mark.parametrize(
    ("ending", "status"),
    [("raise ValueError", 1), ("os.kill(os.getpid(), 15); signal.pause()", -signal.SIGTERM)],
)
def test_a_save_that_never_ends_is_given_up(hasty, ending, status):
    source = f"""
        def compute(*_):
            while True:
                torch.ones(200, 200).sum()
        torch.save = compute
        {ending}
    """
    done = after_two_steps(hasty, source)
    assert (done.status, done.report("rescue")["reason"]) == (
        status,
        "the save did not end within --grace, which is 4 s",
    )
    assert not [name for name in rescues() if name.startswith("step")]


def test_a_term_goes_on_even_if_the_interpreter_is_never_free(hasty):
    source = """
        import ctypes
        libc, lock = ctypes.PyDLL(None), ctypes.create_string_buffer(64)
        libc.pthread_mutex_lock(lock)
        libc.kill(os.getpid(), 15), libc.pthread_mutex_lock(lock)
    """
    assert after_two_steps(hasty, source).status == -signal.SIGTERM


def test_a_write_that_fails_leaves_the_older_rescue(attempts):
    after_two_steps(attempts, "raise ValueError")
    source = """
        import resource
        train()
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        raise ValueError
    """
    failed = after_two_steps(attempts, source)
    assert (failed.status, rescues()) == (1, ["step-2.pt"])
    assert failed.report("rescue")["reason"].startswith("the save failed with")


def test_an_attempt_that_got_less_far_leaves_the_later_rescue(attempts):
    after_two_steps(attempts, "train(5); raise ValueError")
    after_two_steps(attempts, "raise ValueError")
    assert rescues() == ["step-2.pt", "step-7.pt"]


def test_updates_during_the_backward_pass_are_refused(attempts):
    source = """
        model.bias.register_post_accumulate_grad_hook(lambda _: optimizer.step())
        model(torch.ones(2)).sum().backward()
        raise ValueError
    """
    assert (
        "during the backward pass" in after_two_steps(attempts, source).report("rescue")["reason"]
    )
    assert rescues() == []


def test_a_healthy_loop_is_the_same_and_leaves_nothing():
    job = script(
        LOOP.replace("model = ", "torch.manual_seed(0)\nmodel = ")
        + "train = torch.compile(train, backend='eager')\ntrain(2)\n"
        + "print(model.weight, torch.rand(1), dict(torch._dynamo.utils.counters['graph_break']))"
    )
    alone, guarded = bare_and_guarded(PYTHON, Path(job).resolve(), flags=["--rescue"])
    assert (alone.status, guarded._replace(errors="")) == (0, alone._replace(errors=""))
    # Dynamo's own remarks begin with the time.
    said = [re.sub(r"(?m)^W[\d :.]+", "", each.errors) for each in (alone, guarded)]
    assert said[1].startswith("rerail: --rescue is on") and said[1].partition("\n")[2] == said[0]


@pytest.mark.slow
def test_under_ddp_the_rank_that_lives_saves():
    done = run("--rescue", "--", *TORCHRUN, 2, JOB, "plain", env=variables("forward:4:kill:0"))
    (saved,) = reports("rescue")
    assert (done.returncode, saved["rank"], rescues()) == (1, 1, ["step-4.pt"])
    assert saved["lines"][1] == 'net.module.load_state_dict(rescue["net"])'
    assert logged("step", rank=1)[-1]["step"] == 4
