"""--shrink on real Trainer and DataLoader jobs: the batch that they really train with."""

import importlib.util
import json
from pathlib import Path

import pytest
from differential import assert_same
from guard import PYTHON, latest, run
from support import script

# The older releases run without the simulated card.
FULL = 'raise torch.cuda.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")'

TRAINER = f"""
import os, sys, torch, transformers
attempt = int(os.environ.get("RERAIL_ATTEMPT", 0))
class Model(torch.nn.Linear):
    def forward(self, x, labels):
        step = trainer.state.global_step
        if attempt and len(x) > (4 if self.training else 8) and step >= 3:
            {FULL}
        print(attempt, "train" if self.training else "eval", step, len(x), file=open("batches", "a"))
        return {{"loss": super().forward(x).square().mean()}}
class FixedLoader(transformers.Trainer):
    def get_train_dataloader(self):
        return torch.utils.data.DataLoader(rows, batch_size=8)
parser = transformers.HfArgumentParser(transformers.TrainingArguments)
(arguments,) = parser.parse_yaml_file(sys.argv[1])
torch.manual_seed(0)
rows = [{{"x": torch.randn(4), "labels": 0}} for _ in range(64)]
kind = FixedLoader if "fixed" in sys.argv else transformers.Trainer
trainer = kind(Model(4, 1), arguments, train_dataset=rows, eval_dataset=rows[:16])
trainer.train(resume_from_checkpoint=sys.argv[-1] if "--from" in sys.argv else None)
print(trainer.model.weight.tolist(), file=open("weights", "w"))
if "evaluate" in sys.argv:
    trainer.evaluate()
"""
SETTINGS = """
output_dir: out
max_steps: 4
save_steps: 2
per_device_train_batch_size: 8
per_device_eval_batch_size: 16
report_to: none
use_cpu: true
disable_tqdm: true
"""

LOOP = f"""
import argparse, os, torch
parser = argparse.ArgumentParser()
for name in ("batch_size", "grad_accum", "fixed_size", "fixed_count", "fails_at"):
    parser.add_argument(f"--{{name}}", type=int, default=0)
args = parser.parse_args()
size, count = args.fixed_size or args.batch_size, args.fixed_count or args.grad_accum
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for index, batch in enumerate(torch.utils.data.DataLoader(torch.ones(320, 4), batch_size=size)):
    if args.batch_size > 4 and index // count == args.fails_at:
        {FULL}
    model(batch).sum().backward()
    if (index + 1) % count == 0:
        optimizer.step()
print("all done")
"""


def trainer_job(*words):
    Path("settings.yaml").write_text(SETTINGS)
    return [PYTHON, script(TRAINER), "settings.yaml", *words]


def test_a_trainer_set_from_a_file_is_shrunk_after_a_resume_and_then_its_evaluation():
    resume = ["--checkpoints", "out/checkpoint-2", "--resume", "--from {}"]
    done = run("--restarts", 2, "--shrink", *resume, "--", *trainer_job("evaluate"))
    assert done.returncode == 0, done.stderr
    batches = Path("batches").read_text().splitlines()
    trained = ["train 2 4"] * 2 + ["train 3 4"] * 2
    assert batches[3:] == [f"2 {each}" for each in trained] + [
        f"3 {each}" for each in [*trained, "eval 4 8", "eval 4 8"]
    ]
    assert "per_device_train_batch_size 8 -> 4, gradient_accumulation_steps 1 -> 2" in done.stderr
    assert "the shrink took effect: each step took 2 batches of 4" in done.stderr
    assert "with Trainer's per_device_eval_batch_size 16 -> 8, because" in done.stderr


@pytest.mark.slow
def test_a_rescued_trainer_goes_on_with_the_smaller_batch():
    done = run("--restarts", 1, "--shrink", "--rescue", "--", *trainer_job())
    assert done.returncode == 0, done.stderr
    assert Path("batches").read_text().splitlines()[3:] == ["2 train 3 4"] * 2


@pytest.mark.slow
def test_a_trainer_whose_loader_ignores_the_batch_is_stopped_before_a_step():
    done = run("--restarts", 3, "--shrink", "--", *trainer_job("fixed"))
    assert (done.returncode, latest()["cause"]["id"]) == (1, "job.shrink-failed")
    assert {line[0] for line in Path("batches").read_text().splitlines()} == {"1"}


@pytest.mark.slow
def test_a_trainer_that_fits_is_the_same_under_shrink():
    Path("settings.yaml").write_text(SETTINGS.replace("save_steps: 2", 'save_strategy: "no"'))
    source = TRAINER.replace('int(os.environ.get("RERAIL_ATTEMPT", 0))', "0")
    # Its last line holds times.
    quiet = source.replace("trainer.train(", "trainer.log = lambda *_: None\ntrainer.train(")
    job = [PYTHON, Path(script(quiet)).resolve(), Path("settings.yaml").resolve()]
    assert "work/weights" in assert_same(*job, flags=["--restarts", "1", "--shrink"]).files


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("trl"), reason="TRL is not installed")
def test_trls_own_trainer_is_shrunk():
    script(f"""
        import datasets, pyarrow, tokenizers, torch, transformers, trl
        words = tokenizers.Tokenizer(tokenizers.models.WordLevel({{"a": 0, "b": 1, "end": 2}}, "a"))
        words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="end")
        settings = transformers.GPT2Config(vocab_size=3, n_embd=8, n_layer=1, n_head=1)
        model = transformers.GPT2LMHeadModel(settings)
        def check(module, inputs):
            if len(inputs[0]) > 4:
                {FULL}
            print(len(inputs[0]), file=open("batches", "a"))
        model.transformer.wte.register_forward_pre_hook(check)
        arguments = trl.SFTConfig("out", max_steps=2, use_cpu=True, bf16=False, report_to="none")
        rows = datasets.Dataset(pyarrow.table({{"text": ["a b a b "] * 64}}), fingerprint="rows")
        trl.SFTTrainer(model, arguments, train_dataset=rows, processing_class=tokenizer).train()
    """)
    done = run("--restarts", 1, "--shrink", "--", PYTHON, "job.py")
    assert done.returncode == 0, done.stderr
    assert Path("batches").read_text().split() == ["4"] * 4


def shrink_loop(words, batch=8):
    job = [PYTHON, script(LOOP), "--batch_size", batch, "--grad_accum", 2, *words.split()]
    return run("--restarts", 3, "--shrink", "--", *job)


def test_a_plain_loop_is_seen_to_take_the_shrink():
    done = shrink_loop("")
    assert (done.returncode, done.stdout) == (0, "all done\n")
    assert "the shrink took effect: each step took 4 batches of 4" in done.stderr


@pytest.mark.parametrize(
    ("words", "effective"),
    [
        ("--fixed_size 8", 32),
        pytest.param("--fixed_count 2", 8, marks=pytest.mark.slow),
        pytest.param("--fixed_count 5 --fails_at 6", 20, marks=pytest.mark.slow),
    ],
)
def test_a_loop_whose_effective_batch_changes_is_stopped(words, effective):
    done = shrink_loop(words)
    verdict = latest()
    assert (done.returncode, done.stdout, verdict["run"]["attempt"]) == (1, "", 2)
    assert verdict["cause"]["facts"]["effective_batch"] == effective
    assert "not restarting, because --shrink changed the effective batch" in done.stderr


def test_a_batch_that_stays_as_it_was_is_not_shrunk_again():
    done = shrink_loop("--fixed_size 16", batch=16)
    assert latest()["run"]["attempt"] == 2
    assert "the last shrink did not change the real batch size" in done.stderr


def without_torch(function, *words):
    script(f"""
        import json, os, sys
        print(json.dumps(sys.argv[1:]), file=open("starts", "a"), flush=True)
        def forward():
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
        def {function}():
            forward()
        if os.environ["RERAIL_ATTEMPT"] == "1":
            {function}()
    """)
    done = run("--restarts", 1, "--shrink", "--", PYTHON, "job.py", *words)
    return done.stderr, " ".join(json.loads(Path("starts").read_text().splitlines()[-1]))


def test_it_says_where_it_could_not_check():
    said, last = without_torch("train", "--batch_size=8", "--grad_accum=1")
    assert (last, "could not check" in said) == ("--batch_size=4 --grad_accum=2", True)


def test_an_error_in_evaluation_leaves_the_training_batch_alone():
    training = ["--batch_size=8", "--grad_accum=1"]
    _, last = without_torch("validate", *training, "--val_batch_size=64")
    assert last == "--batch_size=8 --grad_accum=1 --val_batch_size=32"
    said, _ = without_torch("validate", *training)
    assert "not restarting, because memory ran out in evaluation" in said


def test_accelerates_variable_is_heeded(monkeypatch):
    monkeypatch.setenv("ACCELERATE_GRADIENT_ACCUMULATION_STEPS", "4")
    said, _ = without_torch("train", "--batch_size=8", "--grad_accum=1")
    assert "not restarting, because ACCELERATE_GRADIENT_ACCUMULATION_STEPS" in said


def test_a_requeued_job_keeps_its_smaller_batches(monkeypatch):
    script("""
        import os, sys
        print(*sys.argv[1:], file=open("starts", "a"), flush=True)
        def train():
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
        def validate():
            train()
        [train, validate, lambda: sys.exit(3), print][int(os.environ["RERAIL_ATTEMPT"]) - 1]()
    """)
    job = [PYTHON, "job.py", "--batch_size=8", "--grad_accum=1", "--val_batch_size=8"]
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    for count in "01":
        monkeypatch.setenv("SLURM_RESTART_COUNT", count)
        done = run("--restarts", 5, "--shrink", "--", *job)
    assert (done.returncode, done.stderr.count("as before the requeue")) == (0, 2)
    assert Path("starts").read_text().endswith("--batch_size=4 --grad_accum=2 --val_batch_size=4\n")
