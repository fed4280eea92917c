"""Lightning's RichProgressBar prints nothing to a pipe as it goes, so the hook tells its loss."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from differential import bare_and_guarded
from guard import PYTHON, events, run
from support import PATIENCE, RERAIL, rerail, rerail_json, script, wait_until

TRAINS = """
    import importlib, logging, math, sys, warnings
    import torch

    warnings.simplefilter("ignore")
    package, *options = sys.argv[1:]
    L = importlib.import_module(package)
    logging.disable()

    class Model(L.LightningModule):
        def __init__(self):
            super().__init__()
            self.net = torch.nn.Linear(2, 1)

        def training_step(self, batch, index):
            loss = self.net(batch).square().mean()
            spoiled = "nan" in options and self.global_step >= 15
            self.log("train/loss", loss * (math.nan if spoiled else 1), prog_bar=True)
            return loss

        def validation_step(self, batch, index):
            self.log("val/loss", math.nan, prog_bar=True, batch_size=1)

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.01)

    class Bar(L.callbacks.RichProgressBar):
        asked = 0

        def get_metrics(self, *arguments):
            self.asked += 1
            return super().get_metrics(*arguments)

        def configure_columns(self, trainer):
            columns = super().configure_columns(trainer)
            return columns[:3] if "no-clocks" in options else columns

    torch.manual_seed(0)
    model, bar = Model(), Bar()
    trainer = L.Trainer(
        accelerator="cpu",
        devices=2 if "ddp" in options else 1,
        max_epochs=4,
        callbacks=[bar],
        logger=False,
        enable_checkpointing=False,
        enable_model_summary=False,
    )
    loader = torch.utils.data.DataLoader(torch.randn(12 * trainer.num_devices, 2))
    compiled = "compile" in options
    trainer.fit(torch.compile(model, backend="eager") if compiled else model, loader, [[0]])
    print(bar.asked, model.net.weight.tolist())
    if compiled:
        counters = torch._dynamo.utils.counters
        print(counters["frames"], counters["stats"], sum(counters["graph_break"].values()))
    """

# What the probe looks at, with no PyTorch to start. train() shows it each loss in turn.
IMITATES = """
    import sys, types
    from types import SimpleNamespace as Has
    from _rerail import lifecycle, link

    class RichProgressBar:
        def _update_metrics(self):
            pass

        def _stop_progress(self):
            pass

    name = "lightning.pytorch.callbacks.progress.rich_progress"
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].RichProgressBar = RichProgressBar
    lifecycle.load("bar")
    import select

    probe = sys.modules["_rerail.probes.bar"]
    bar, steps = RichProgressBar(), Has(completed=0)
    manual = Has(optim_step_progress=Has(total=steps))
    bar._trainer = Has(fit_loop=Has(epoch_loop=Has(manual_optimization=manual)))
    bar._enabled, bar._console = True, Has(is_interactive=False)

    def train(losses, seconds=1):
        for loss in losses:
            steps.completed += 1
            probe.monotonic = lambda: steps.completed * seconds
            bar._metric_component = Has(_metrics={"v_num": 0, "loss": loss})
            # The hook drops what a busy supervisor has no room for.
            select.select([], [link._socket()], [])
            bar._update_metrics()

    def falling(count):
        return [0.25 + 2 * 0.001 ** (n / count) for n in range(count)]

    nan = float("nan")
    """


def imitation(body):
    return [PYTHON, script(IMITATES + body)]


def curve_in_report():
    """Its caption, and where its points are, from 0 to 100."""
    page = rerail("explain", "--format", "html").stdout
    caption, line = re.search(r'id=loss.*?<b>(.*?)</b>.*?class=line d="(.*?)"', page).groups()
    return caption, [float(place) for place in re.findall(r"[ML]([\d.]+)", line)]


def only_warning(cause):
    (found,) = rerail_json("explain")["warnings"]
    assert found["id"] == cause
    return found


@pytest.mark.parametrize(
    "arguments",
    [
        ["lightning.pytorch"],
        pytest.param(["pytorch_lightning"], marks=pytest.mark.slow),
        pytest.param(["lightning.pytorch", "ddp"], marks=pytest.mark.slow),
    ],
    ids=" ".join,
)
def test_a_nan_that_lightning_does_not_print_is_warned_of(arguments):
    done = run("--", PYTHON, script(TRAINS), *arguments, "nan")
    assert done.returncode == 0
    assert done.stderr.count("warning[model.nan]") == 1 and "since step 16" in done.stderr
    found = only_warning("model.nan")
    assert (found["facts"]["first_step"], found["facts"]["last_finite"]) == (16, "step 15")
    assert not found.get("file")
    assert sum("global_step 7," in each["text"] for each in events("loss")) == 1
    caption, places = curve_in_report()
    assert "not finite from step 16" in caption and len(places) == 15

    Path("job.log").write_text(done.stdout)
    (alone,) = rerail_json("explain", "job.log")["warnings"]
    assert alone["facts"] == {"seen_at": "step 12 of epoch 3"}


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["pytorch_lightning"], ["lightning.pytorch", "compile"]])
def test_a_healthy_job_is_the_same_as_bare(arguments):
    alone, guarded = bare_and_guarded(
        PYTHON, Path(script(TRAINS)).resolve(), *arguments, "no-clocks"
    )
    assert alone.status == 0 and guarded == alone
    assert "global_step 48" in events("loss")[-1]["text"]
    assert not events("probe-dropped")


@pytest.mark.parametrize(("bad", "cause"), [("nan", "model.nan"), ("729.0", "model.diverged")])
def test_stop_on_ends_the_job(bad, cause):
    job = imitation(f"train(falling(60) + [{bad}] * 30); select.select([], [], [])")
    done = run("--stop-on", cause, "--", *job)
    assert done.returncode and f"as --stop-on {cause} asks" in done.stderr
    verdict = rerail_json("explain")
    assert (verdict["cause"]["id"], verdict["cause"]["facts"]["first_step"]) == (cause, 61)


def test_a_run_inside_another_warns_once_and_says_since_when():
    last_bar = "Epoch 0/0  ━━━━━━ 90/90 0:00:01 • 0:00:00 9.00it/s loss: nan"
    job = imitation(f"train(falling(60) + [nan] * 30); print({last_bar!r})")
    done = run("--", RERAIL, "run", "--", *job)
    assert done.stderr.count("warning[model.nan]") == 1 and "since step 61" in done.stderr
    assert only_warning("model.nan")["facts"]["first_step"] == 61


def test_status_has_the_loss():
    def status():
        return json.loads(rerail("status", "--format", "json").stdout or "{}")

    job = imitation("train([*falling(20), 0.125]); sys.stdin.read()")
    with subprocess.Popen([RERAIL, "run", "--", *job], stdin=subprocess.PIPE) as running:
        wait_until(lambda: status().get("loss") == 0.125)
        running.communicate(timeout=PATIENCE)


@pytest.mark.parametrize("change", ["bar._enabled = False", "bar._console.is_interactive = True"])
def test_a_bar_that_is_off_or_prints_as_it_goes_is_left_alone(change):
    done = run("--", *imitation(f"{change}; train([1.0] + [nan] * 30)"))
    assert (done.returncode, done.stderr, events("loss")) == (0, "", [])


def test_only_floats_are_read():
    body = "train([type('Odd', (float,), {'__format__': lambda *_: print('ran')})(1), 'nan', None])"
    done = run("--", *imitation(body))
    assert (done.stdout, done.stderr, events("loss"), events("probe-dropped")) == ("", "", [], [])


def test_fast_steps_are_sampled_but_the_first_nan_and_the_last_step_are_exact():
    run("--", *imitation("train(falling(3000) + [nan] * 5, 0); bar._stop_progress()"))
    assert sum(1 + each.get("left_out", 0) for each in events("loss")) == 128 + 3
    assert "step 3005," in events("loss")[-1]["text"]
    facts = only_warning("model.nan")["facts"]
    assert (facts["first_step"], facts["last_finite"]) == (3001, "step 3000")


@pytest.mark.parametrize("seconds", [0.001, 1])
def test_nans_that_come_and_go_neither_warn_nor_fill_the_record(seconds):
    done = run("--", *imitation(f"train([nan, 1.0] * 5000, {seconds}); bar._stop_progress()"))
    assert (done.stderr, rerail_json("explain")["warnings"]) == ("", [])
    assert len(events("loss")) < 1500


def test_a_long_run_keeps_few_losses_and_still_its_curve_and_the_onset():
    run("--", *imitation("train(falling(16_000) + [60.0] * 4000)"))
    assert len(events("loss")) < 1000
    assert abs(only_warning("model.diverged")["facts"]["first_step"] - 16_001) < 130
    _, places = curve_in_report()
    assert 0.3 < sum(place > 50 for place in places) / len(places) < 0.7


def test_the_checkpoint_is_the_last_that_was_printed_before_the_nan():
    save = "print('Saving checkpoint to out/step_%d.ckpt' % steps.completed, flush=True); "
    wait = "__import__('os').fsync(1); "
    with open("job.log", "w") as log:
        body = f"train(falling(20)); {save}{wait}train([0.3] + [nan] * 30); {save}"
        subprocess.run([RERAIL, "run", "--", *imitation(body)], stdout=log, timeout=PATIENCE)
    assert only_warning("model.nan")["facts"]["checkpoint_path"] == "out/step_20.ckpt"
