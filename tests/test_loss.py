"""The loss that a job prints: its forms, NaN, divergence, and what must stay quiet."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest
from samples import MISSING, traceback
from support import BUILD, explain, rerail, rerail_json, script

NAN = math.nan
FINISHED = "`Trainer.fit` stopped: `max_epochs=3` reached.\n"
FOLLOW = BUILD / "tests" / "follow_loss"


def bar(step, total, postfix=""):
    return f"{100 * step // total:3}%|██▌   | {step}/{total} [00:05<00:15,  3.10it/s{postfix}]"


def trainer(step, loss, quote=""):
    shown, norm = (0.0, NAN) if math.isnan(loss) else (loss, 1.5)
    figures = {"loss": shown, "grad_norm": norm, "learning_rate": 1e-5, "epoch": step / 400}
    text = ", ".join(f"'{name}': {quote}{value:.4g}{quote}" for name, value in figures.items())
    return f"\r{bar(step - 1, 99000)}\r      \r{{{text}}}\n\r{bar(step, 99000)}"


def megatron(step, loss, scale=1.0, norm=None):
    shown = "" if math.isnan(loss) else f" lm loss: {loss:.6E} |"
    norm = (NAN if math.isnan(loss) else 0.7) if norm is None else norm
    return (
        f" [2026-03-04 10:00:00] iteration {step:8}/    99000 | consumed samples: {step * 8:9} |"
        f" global batch size:   8 |{shown} loss scale: {scale} | grad norm: {norm:.3f} |"
        f" number of skipped iterations:   {int(scale > 1 and not shown)} | number of nan iterations:   0 |\n"
    )


def plain(step, loss):
    return f"step {step} loss {loss:.4f}\n"


FORMS = {
    "plain": plain,
    "sentence": lambda step, loss: f"Average loss at step {step}: {loss}\n",
    "tensor": lambda step, loss: f"iter={step}, loss=tensor({loss:.4f}, device='cuda:0')\n",
    "jax": lambda step, loss: f"step {step:,}: {{'loss': Array({loss:.4f}, dtype=float32)}}\n",
    "json": lambda step, loss: (
        json.dumps({"eval/loss": 7, "train/loss": loss, "step": step}) + "\n"
    ),
    "tqdm": lambda step, loss: "\r" + bar(step, 99000, f", loss={loss:.3g}"),
    "tqdm's description": lambda step, loss: f"\rloss {loss:.4f}: {bar(step, 99000)}",
    "tqdm with no total": lambda step, loss: f"\r{step}it [00:05,  3.10it/s, loss={loss:.3g}]",
    "after settings": lambda step, loss: f"{{'num_steps': 7}} step {step} Loss: = {loss}\n",
    "lightning": lambda step, loss: (
        "\rEpoch 0: "
        + bar(step, 99000, f", v_num=3, val_loss=9.1, train_loss_step={loss:.3f}").replace(
            "nan", "nan.0"
        )
    ),
    "keras 2": lambda step, loss: (
        f"\b\b\r{step}/99000 [=>....] - ETA: 3s - loss: {loss:.4f} - mae: 1"
    ),
    "glued to a message": lambda step, loss: f"step {step} loss: {loss:.4f}{'Good' * (loss > 0)}\n",
    "keras 3": lambda step, loss: (
        f"\r\x1b[1m{step:4}/99000\x1b[0m ━━━━ \x1b[1m3s\x1b[0m 2ms/step - loss: {loss:.4f}"
    ),
    "trainer 4": trainer,
    "trainer 5": lambda step, loss: trainer(step, loss, "'"),
    "megatron": megatron,
    "torchtitan": lambda step, loss: (
        f"[rank0]:[titan] 2026-02-01 09:00:00,000 - root - INFO - \x1b[31mstep: {step:2}  "
        f"\x1b[32mloss: {loss:8.5f}  \x1b[38;2;180;60;0mgrad_norm: {loss:7.4f}  memory: 1GiB(1%)\n"
    ),
    "nemo": lambda step, loss: (
        f"Training epoch 0, iteration {step - 1}/98999 | global_batch_size: 8 | "
        f"global_step: {step} | reduced_train_loss: {loss:.4g}\n"
    ),
    "fairseq": lambda step, loss: (
        f"2026-03-04 10:00:00 | INFO | train_inner | epoch 001: {step:6} / 99000 loss={loss:.3f}, "
        f"nll_loss=1.5, num_updates={step}, gnorm=0.8, loss_scale=128, wall=9\n"
    ),
    "timm": lambda step, loss: (
        f"Train: 0 [{step:4}/99000 (  4%)]  Loss: {loss:#.3g} (2.00)  LR: 1\n"
    ),
    "maxtext": lambda step, loss: (
        f"completed step: {step}, seconds: 1.1, total_weights: 4096, loss: {loss:.3f}\n"
    ),
    "mmengine": lambda step, loss: (
        f"03/04 10:00:00 - mmengine - INFO - Epoch(train) [1][{step:4}/99000]  lr: 1e-02  "
        f"loss_cls: 0.2  loss: {loss:.4f}\n"
    ),
}


def falling(count, start=2.5, floor=0.25, seed=0, noise=0.1):
    chance = random.Random(seed)
    return [
        (floor + (start - floor) * math.exp(-8 * n / count)) * chance.lognormvariate(0, noise)
        for n in range(count)
    ]


def level(count, loss):
    return falling(count, loss, loss)


def printed(losses, form=plain, every=10, first=1):
    return "".join(form((first + n) * every, loss) for n, loss in enumerate(losses))


def follow(log, block=97):
    """What a supervisor would learn, as it feeds the log in blocks."""
    Path("live.log").write_bytes(log.encode())
    return json.loads(subprocess.check_output([FOLLOW, str(block), "live.log"]))


def explained(log):
    return explain(log.encode())


def warning(log, cause):
    (only,) = explained(log)["warnings"]
    assert only["id"] == cause
    return only


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_step_at_which_it_went_wrong(form):
    healthy = falling(60)
    assert explained(printed(healthy, form))["warnings"] == []
    facts = warning(printed(healthy + [NAN] * 9, form), "model.nan")["facts"]
    assert facts["first_step"] == 610
    assert facts["last_loss"] == pytest.approx(healthy[-1], rel=0.01)
    facts = warning(printed(healthy + [729] * 9, form), "model.diverged")["facts"]
    assert (facts["first_step"], facts["to_loss"]) == (610, 729)
    assert 0.2 < facts["from_loss"] < 0.3


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_curve_and_is_warned_of_while_it_runs(name):
    form = FORMS[name]
    seen = follow(printed([*falling(59), 0.5], form))
    assert (seen["said"], seen["loss"], seen["steps"]) == ([], 0.5, 600)
    assert seen["curve"]["unit"] == "step"
    assert [point[0] for point in seen["curve"]["points"]] == list(range(10, 601, 10))
    # Megatron leaves out a loss that is NaN.
    nan_event = "gradients-nan" if form is megatron else "loss-nan"
    for bad, event in ((NAN, nan_event), (729, "loss-diverged")):
        (said,) = follow(printed(falling(60) + [bad] * 130, form))["said"]
        assert said["what"] == event
        assert said["facts"]["first_step"] == 610 < said["said_at_step"]
        # Keras shows a mean, which one bad step leaves NaN until the epoch ends.
        assert said["said_at_step"] <= (1630 if "keras" in name and bad is NAN else 660)


def epochs(losses, size, form):
    return "".join(form(n // size + 1, n % size + 1, loss) for n, loss in enumerate(losses))


def keras(epoch, step, loss):
    heading = f"\nEpoch {epoch}/9\n" if step == 1 else ""
    return f"{heading}\r{step}/20 ━━━ 0s 2ms/step - loss: {loss:.4f}"


def ranks(losses, order, prefix=""):
    """Four ranks print each step. `order` sorts their lines."""
    lines = [(n + 1, rank, loss) for n, loss in enumerate(losses) for rank in range(4)]
    lines.sort(key=lambda line: order(*line[:2]))
    return "".join(
        prefix.format(rank) + plain(step, loss * (1 + rank / 9)) for step, rank, loss in lines
    )


def sums(losses):
    return [sum(losses[n - n % 50 : n + 1]) for n in range(len(losses))]


def restarting(count):
    return [0.05 + 0.5 * (1 + math.cos(math.pi * n / count)) / 2 for n in range(count)]


def rich(*rows, epoch=5, step=12, prefix=""):
    """Lightning's RichProgressBar, whose metrics wrap onto further rows."""
    head = f"Epoch {epoch}/5  {'━' * 17} {step}/12 0:00:03 • 0:00:00 3.91it/s "
    leads = [head] + [" " * len(head)] * len(rows)
    return "".join(f"{prefix}{lead}{row:17}\n" for lead, row in zip(leads, rows))


SCALED = "Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to {}\n"
RISING = [0.1 * 1.08**n for n in range(100)]
QUIET = {
    "a spike": printed([*falling(60), 90, 40, 9, 2, 1, *level(20, 0.3)]),
    "a spike at the end": printed([*falling(60), 900]),
    "noise": printed(falling(400, noise=1.2)),
    "warm restarts": printed(falling(60, floor=0.05) + restarting(60) + restarting(120)[:50]),
    "a new task": printed(falling(100) + falling(100)[:30]),
    "a second fold": printed(falling(60)) + printed(level(30, 2.5)),
    "a stage that is announced": printed(falling(60))
    + "Starting stage 2\n"
    + printed(level(40, 90), first=61),
    "a trial that is numbered": "".join(
        f"trial {n // 60} {plain(n, loss)}" for n, loss in enumerate(falling(60) + level(40, 90))
    ),
    "a trial that failed before one that did not": printed(falling(20) + [NAN] * 2)
    + printed(falling(40)),
    "a trial whose lines give its settings": "".join(
        f"{{'epochs': 30}}, Epoch {n % 30 + 1}/30, Train Loss: {loss}\n"
        for n, loss in enumerate(falling(30) + level(9, 39))
    ),
    "a sum of the epoch so far": epochs(
        sums(falling(140)), 50, lambda epoch, step, loss: f"Epoch {epoch} {plain(step, loss)}"
    ),
    "a first loss that was divided by 20": printed([0.007, *falling(20, 0.25, 0.13)]),
    "a loss below zero": printed([loss - 3 for loss in falling(60)] + level(20, 0.5)),
    "a gan": printed(RISING, lambda step, loss: f"step {step} loss_G: {loss} loss_D: 0.5\n"),
    "rewards": printed(RISING, lambda step, loss: f"{plain(step, loss)}mean reward 4.5\n"),
    "overfitting": printed(
        RISING, lambda step, loss: f"{plain(step, 1 / loss)}Validation: {plain(step, loss)}"
    ),
    "a nan in validation": printed(
        falling(30), lambda step, loss: f"{plain(step, loss)}step {step} val loss: nan\n"
    ),
    "a nan in one term": printed(falling(30), lambda n, loss: f"aux_loss: nan, {plain(n, loss)}"),
    "a nan in the running average": printed(
        falling(30), lambda step, loss: f"step {step} Loss {loss} (nan)\n"
    ),
    "a mean that is nan until its epoch ends": "".join(
        keras(n // 90 + 1, n % 90 + 1, NAN if 100 < n < 180 else loss).replace("/20", "/90")
        for n, loss in enumerate(falling(270))
    ),
    "a nan now and then": printed([*falling(9), NAN] * 5),
    "settings": "best_loss: inf\nloss=inf\nloss_scale: 0\nstop_on_nan_loss: 1\n",
    "a bar with no loss yet": "Epoch 0: "
    + bar(0, 90, ", loss=nan")
    + "\rEpoch 0: "
    + bar(1, 90, ", loss=nan"),
    "a scaler finding its scale": "".join(megatron(n + 1, NAN, 2.0 ** (32 - n)) for n in range(18)),
    "skipped steps": "".join(SCALED.format(2.0 ** (15 - n)) for n in range(18)),
    "trainer's skipped steps": "{'loss': 2.1, 'grad_norm': nan, 'epoch': 0.01}\n" * 6,
    "a norm that is nan while the loss falls": printed(
        falling(60), lambda step, loss: f"step {step} loss {loss} grad_norm nan\n"
    ),
    "an epoch's average norm": "".join(
        json.dumps({"train_loss": 2.0, "train_grad_norm": math.inf, "epoch": n}) + "\n"
        for n in range(90)
    ),
    "a wrapped bar": FINISHED + rich("v_num: 0.000", "train/loss: 0.520"),
    "a nan in validation on a wrapped bar": rich("train/loss: 0.520", "val/loss: nan", "acc: nan"),
    "a name in validation that wraps": rich("v_num: 0.000 val", "loss: nan"),
    "a wrapped bar before its first step": rich("v_num: 0.000", "loss: nan", step=0),
    "a bar of a trial that failed before one that did not": rich("loss: nan") + rich("loss: 0.5"),
    "a setting below a bar": rich("v_num: 0.000") + "loss: nan\n",
    "one slow rank": ranks(falling(90), lambda step, rank: step + 60 * (rank == 3), "[rank{}]: "),
}


@pytest.mark.parametrize("log", QUIET.values(), ids=QUIET)
def test_what_is_normal_gets_no_warning(log):
    assert explained(log)["warnings"] == []
    assert follow(log)["said"] == []


@pytest.mark.parametrize("prefix", ["", "[rank{}]: ", "rank {} "])
@pytest.mark.parametrize(
    "order",
    [
        lambda step, rank: step,
        lambda step, rank: step + rank * 1.5,
        lambda step, rank: ((step - 1) // 45, rank),
    ],
    ids=["together", "interleaved", "in blocks"],
)
@pytest.mark.parametrize(("bad", "cause"), [(NAN, "model.nan"), (729, "model.diverged")])
def test_ranks_that_print_the_same_steps(order, prefix, bad, cause):
    assert explained(ranks(falling(90), order, prefix))["warnings"] == []
    found = warning(ranks(falling(60) + [bad] * 30, order, prefix), cause)
    assert found["facts"]["first_step"] == 61


def test_a_loss_that_falls_back_to_where_it_began():
    log = printed(falling(200, 10.8, 2.5) + level(60, 7.4))
    facts = warning(log, "model.diverged")["facts"]
    assert facts["first_step"] == 2010 and 7 < facts["to_loss"] < 8
    assert follow(log)["said"][0]["facts"]["first_step"] == 2010


def test_two_readings_of_an_explosion_are_enough_at_the_end():
    assert warning(printed([*falling(15), 1692, 1039]), "model.diverged")


def test_steps_that_are_counted_by_epoch():
    log = epochs(falling(44) + [NAN] * 36, 20, keras)
    assert warning(log, "model.nan")["facts"]["since"] == "step 5 of epoch 3"
    seen = follow(log)
    assert (seen["steps"], seen["curve"]["nan_from"]) == (None, 45)
    assert seen["said"][0]["facts"]["since"] == "step 5 of epoch 3"


ENDS_IN_NAN = {
    "one line": rich("loss: nan"),
    "wrapped": rich("v_num: 0.000", "train/loss: nan", "val/loss: 0.400"),
    "wrapped after the name": rich("train_loss_step:", "inf"),
    "with a prefix": rich("v_num: 0.000", "train/loss: nan", prefix="0: "),
    "with clocks that wrap": (
        "Epoch 5/5 ━━━ 12/12 0:00:03 • 3.91it/s train_loss_step:\n"
        "                    0:00:00            nan\n"
    ),
    "after a trial that was healthy": rich("loss: 0.5") + rich("loss: nan"),
    "after a long log": "loading a file\n" * 90_000 + rich("train_loss_step:", "nan"),
}


@pytest.mark.parametrize("log", ENDS_IN_NAN.values(), ids=ENDS_IN_NAN)
@pytest.mark.parametrize("after", ["", "saved the results\n"])
def test_a_bar_that_is_printed_only_at_its_end_does_not_say_when_a_nan_began(log, after):
    found = warning(FINISHED + log + after, "model.nan")
    assert found["facts"] == {"seen_at": "step 12 of epoch 5"}
    assert "since" not in found["title"]


def test_a_wrapped_bar_that_is_printed_more_often_does_say_when():
    def drawn(epoch, step, loss):
        return rich("v_num: 0.000", f"loss: {loss:.3f}", epoch=epoch, step=step)

    each_epoch = "".join(drawn(n, 12, loss) for n, loss in enumerate([0.9, 0.7, NAN, NAN]))
    assert warning(each_epoch, "model.nan")["facts"]["since"] == "step 12 of epoch 2"
    on_terminal = epochs(falling(16) + [NAN] * 30, 12, lambda *at: "\r\x1b[2K" + drawn(*at))
    assert follow(on_terminal)["said"][0]["facts"]["since"] == "step 5 of epoch 2"


def test_trainers_lines_that_waited_in_a_buffer_are_placed_by_their_epoch():
    lines = [trainer(40 * n + 40, loss) for n, loss in enumerate(falling(9) + [NAN] * 9)]
    dictionaries = "".join(line[line.index("{") : line.index("\n") + 1] for line in lines)
    log = f"\r{bar(720, 99000)}\r   \r{dictionaries}\r{bar(720, 99000)}\n"
    summary = "{'train_runtime': 9.0, 'train_loss': 0.4, 'epoch': 1.8}\n"
    found = warning(log + summary, "model.nan")
    assert found["facts"]["since"] == "epoch 1" and found["facts"]["printed_as_zero"]


@pytest.mark.parametrize(
    ("log", "title"),
    [
        ("".join(SCALED.format(2.0 ** (15 - n)) for n in range(40)), "scale fell to 5.96e-08"),
        (
            printed(falling(20), lambda step, loss: megatron(step, loss, 4096.0))
            + printed(level(20, 0.3), lambda step, loss: megatron(step, loss, 1.0, NAN), first=21),
            "gradient norm has been NaN or infinite since step 210",
        ),
    ],
    ids=["no minimum", "at its minimum"],
)
def test_a_scaler_that_has_died(log, title):
    assert title in warning(log, "model.nan")["title"]
    assert len(follow(log)["said"]) == 1


def saving(step, loss, path="out/checkpoint-{}"):
    saved = f"Saving model checkpoint to {path.format(step)}\n" if step % 200 == 0 else ""
    return plain(step, loss) + saved


@pytest.mark.parametrize("bad", [NAN, 729])
def test_the_first_fix_names_the_last_checkpoint_before_it(bad):
    verdict = explained(printed(falling(50) + [bad] * 50, saving))
    assert verdict["warnings"][0]["facts"]["checkpoint_path"] == "out/checkpoint-400"
    assert "out/checkpoint-400" in verdict["fixes"][0]["text"]


def test_a_climb_that_ends_in_nan_is_one_warning_with_the_checkpoint_before_the_climb():
    log = printed(falling(50) + [9 * 2**n for n in range(20)] + [NAN] * 9, saving)
    facts = warning(log, "model.nan")["facts"]
    assert (facts["first_step"], facts["climbing_since"]) == (710, "step 510")
    assert facts["checkpoint"] == "out/checkpoint-400"


def test_a_checkpoint_that_was_written_over_is_not_advised():
    log = printed(falling(50) + [NAN] * 50, lambda step, loss: saving(step, loss, "out/last.pt"))
    verdict = explained(log)
    assert "checkpoint" not in verdict["warnings"][0]["facts"]
    assert verdict["fixes"][0]["text"].startswith("Do not resume from out/last.pt")


def test_beside_a_later_crash():
    log = printed(falling(50) + [NAN] * 9) + "saving the results\n" * 400
    assert warning(log + traceback(MISSING), "model.nan")["facts"]["first_step"] == 510
    sampling = "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0"
    verdict = explained(log + traceback(sampling))
    assert (verdict["cause"]["id"], verdict["warnings"]) == ("model.nan", [])
    assert verdict["cause"]["facts"]["first_step"] == 510
    assert "near step 510" in verdict["fixes"][0]["text"]
    assert "since step 510" in " ".join(rerail("explain", "job.log").stdout.split())


def test_a_rule_on_one_line_does_not_say_it_again():
    explained(printed(falling(20) + [NAN] * 9, megatron))
    why = rerail_json("explain", "--why", "job.log")["why"]
    assert [finding["id"] for finding in why] == ["model.nan"]


@pytest.mark.parametrize("form", ["plain", "trainer 4", "megatron", "lightning"])
def test_a_long_log_is_skimmed_but_the_first_nan_is_exact(form):
    log = printed(falling(60_000) + [NAN] * 3000, FORMS[form], every=1)
    facts = warning(log, "model.nan")["facts"]
    assert facts["first_step"] == 60_001 and facts["last_finite"].startswith("step 60000")
    seen = [follow(log, block) for block in (61, 4096, 1 << 20)]
    assert seen[0]["curve"] == seen[1]["curve"] == seen[2]["curve"]
    assert 100 < len(seen[0]["curve"]["points"]) <= 256


@pytest.mark.parametrize("seed", range(4))
def test_what_is_read_does_not_depend_on_how_the_output_was_divided(seed):
    chance = random.Random(seed)
    others = ["\n", "\r\n", "reading\n", "Epoch 2/9\n", "UserWarning: slow\n", "x" * 90 + "\r"]
    rare = ["y" * 40_000 + " loss 9\n", "z" * 5000 + "\n", "Saving checkpoint to a/b\n"]
    form = chance.choice([plain, trainer, FORMS["keras 3"]])
    log = "".join(
        form(step, NAN if step > 19_000 or chance.random() < 0.001 else loss)
        + chance.choice(rare if chance.random() < 0.004 else others)
        for step, loss in enumerate(falling(20_000))
    )
    first, *rest = (follow(log, block) for block in (7, 1000, 65_536, len(log) * 3))
    assert all({**seen, "said": None} == {**first, "said": None} for seen in rest)


def test_a_record_that_lost_its_middle_takes_the_onset_from_the_event():
    verdict = recorded(printed(falling(50)))
    (first,) = Path(verdict["run"]["path"]).glob("*.log")
    first.with_suffix(".900000.9000.log").write_text(printed([NAN] * 50, first=9000))
    assert rerail_json("explain")["warnings"][0]["facts"]["first_step"] == 90_000
    (found,) = with_sighting(verdict, since="step 700", first_step=700)["warnings"]
    assert found["facts"]["first_step"] == 700


def test_a_long_log_gives_a_divergence_to_within_a_stride():
    log = printed(falling(150_000) + level(30_000, 60), every=1)
    assert 150_000 < warning(log, "model.diverged")["facts"]["first_step"] < 153_000


PRINTS = """
    import sys
    sys.stdout.write(open("printed.txt").read())
    sys.exit(int(sys.argv[1]))
    """


def recorded(log, status=0):
    Path("printed.txt").write_text(log)
    assert rerail("run", "--", sys.executable, script(PRINTS), status).returncode == status
    return rerail_json("explain")


@pytest.mark.parametrize(("bad", "cause"), [(NAN, "model.nan"), (729, "model.diverged")])
@pytest.mark.parametrize("count", [2, 50])
def test_a_recorded_job_that_exits_0_is_warned_of_once(bad, cause, count):
    verdict = recorded(printed(falling(50) + [bad] * count))
    assert verdict["outcome"] == "succeeded" and verdict["fixes"]
    assert [(each["id"], each["facts"]["first_step"]) for each in verdict["warnings"]] == [
        (cause, 510)
    ]


@pytest.mark.parametrize("form", [plain, lambda step, loss: f"step {step}\n"])
def test_a_recorded_failure_has_the_step_that_was_printed(form):
    verdict = recorded(printed(falling(50), form), status=3)
    assert verdict["cause"]["facts"]["step"] == 500


def with_sighting(verdict, **facts):
    """Explains the same run again, with the event that a supervisor leaves when it warns."""
    events = Path(verdict["run"]["path"], "run.jsonl")
    event = {"event": "sighting", "attempt": 1, "what": "loss-nan", "facts": facts}
    lines = events.read_text().splitlines(keepends=True)
    events.write_text("".join([*lines[:-1], json.dumps(event) + "\n", lines[-1]]))
    return rerail_json("explain", "--why")


def test_a_warning_in_both_the_events_and_the_output_appears_once():
    verdict = with_sighting(recorded(printed(falling(50) + [NAN] * 50)), since="step 510")
    assert [each["line"] for each in verdict["warnings"]] == [51]
    assert [finding["id"] for finding in verdict["why"]] == ["model.nan"]


def test_an_event_counts_alone_but_not_after_a_recovery():
    assert with_sighting(recorded("started\n"), since="step 510")["warnings"]
    assert not with_sighting(recorded(printed(falling(50))), since="step 10")["warnings"]
