"""The fixes of a verdict fit its evidence, lose no work, and can be pasted."""

import re
import shlex
from pathlib import Path

import pytest
import yaml
from guard import PYTHON, run
from support import ROOT, explain, rerail, rerail_json, script

LIBRARY = "/opt/env/lib/python3.12/site-packages"
FULL = (
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total "
    "capacity of 40.00 GiB of which 1.00 GiB is free. Of the allocated memory 38.00 GiB is "
    "allocated by PyTorch, and 50.00 MiB is reserved by PyTorch but unallocated."
)
TRAINING = "transformers/trainer.py:training_step"
NO_RAM = "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate {} bytes."
STATE = "RuntimeError: Error(s) in loading state_dict for Net:\n\t"
LOSES_WEIGHTS = "strict=False|ignore_mismatched_sizes"
IN_YAML = '\n  in "run.yaml", line 4, column 9'
UNKNOWN_KEY = (
    "ValueError: Unknown arguments from config file: ['--{}', '48']. Please remove them, add them "
    "to the dataclass, or set `fail_with_unknown_args=False`."
)


def crash(error, *frames):
    """A traceback through library frames, each given as FILE:FUNCTION."""
    lines = ["Traceback (most recent call last):", '  File "/work/fit.py", line 9, in <module>']
    for frame in frames:
        path, function = frame.split(":")
        lines.append(f'  File "{LIBRARY}/{path}", line 7, in {function}')
    return "\n".join([*lines, error, ""])


def other_shape(name, saved, current):
    return (
        f"{STATE}size mismatch for {name}: copying a param with shape torch.Size({saved}) from "
        f"checkpoint, the shape in current model is torch.Size({current})."
    )


def worded(verdict):
    return [f"{fix['text']} {fix['command'] or ''}" for fix in verdict["fixes"]]


def commands(verdict):
    return [fix["command"] for fix in verdict["fixes"] if fix["command"]]


def case(name, log, first, never=None):
    return pytest.param(log, first, never, id=name)


JSON_READER = "datasets/packaged_modules/json/json.py:_generate_tables"
BAD_ROW = "JSON parse error: Invalid value. in row 3"
BAD_JSON_LINE = (
    f"Failed to load JSON from file '/sets/a.jsonl' with error <class 'ArrowInvalid'>: {BAD_ROW}\n"
    + crash("ValueError: Trailing data", JSON_READER)
    + "\nDuring handling of the above exception, another exception occurred:\n\n"
    + crash(f"pyarrow.lib.ArrowInvalid: {BAD_ROW}", JSON_READER)
)

CASES = [
    case("training", crash(FULL, TRAINING), "per_device_train_batch_size", "eval"),
    case(
        "evaluation",
        crash(FULL, "transformers/trainer.py:prediction_step"),
        "--per_device_eval_batch_size",
        "train_batch_size|checkpointing",
    ),
    case(
        "kept-logits",
        crash(
            FULL,
            "transformers/trainer.py:evaluation_loop",
            "transformers/trainer_pt_utils.py:nested_concat",
        ),
        "--eval_accumulation_steps",
        "train_batch_size",
    ),
    case("own-evaluation", crash(FULL, "recipes/loop.py:validate"), "no_grad", "accumulate"),
    case(
        "generation",
        crash(FULL, "transformers/generation/utils.py:generate"),
        "max_new_tokens",
        "accumulat",
    ),
    case(
        "loading",
        crash(FULL, "transformers/modeling_utils.py:from_pretrained"),
        r"\bdtype=torch.bfloat16",
        "Halve|halve|torch_dtype=",
    ),
    case("trainer-resuming", crash(FULL, TRAINING, "torch/serialization.py:load"), "checkpoint"),
    case("resuming", crash(FULL, "torch/serialization.py:load"), "map_location", "[Hh]alve"),
    case(
        "optimizer",
        crash(FULL, TRAINING, "torch/optim/adamw.py:_init_group"),
        "--optim paged_adamw_8bit",
        "[Hh]alve",
    ),
    case(
        "lora",
        crash(FULL, "peft/peft_model.py:step", "torch/optim/adamw.py:_init_group"),
        "AdamW8bit",
        "with LoRA",
    ),
    case(
        "zero3",
        crash(FULL, "deepspeed/runtime/zero/stage3.py:step", "torch/optim/adamw.py:step"),
        "offload_param",
        "use ZeRO stage 3",
    ),
    case(
        "batch-of-one",
        "Instantaneous batch size per device = 1\n" + crash(FULL, TRAINING),
        "--gradient_checkpointing",
        "[Hh]alve",
    ),
    case(
        "shown-to-be-on",
        "gradient_checkpointing=True,\nbf16=True,\n" + crash(FULL, TRAINING),
        "Halve",
        "checkpointing|bf16",
    ),
    case(
        "had-room",
        crash(FULL.replace("2.00 GiB", "8.00 MiB").replace("1.00", "6.00")),
        "enough free",
    ),
    case(
        "kv-cache",
        crash("ValueError: 8192 is more than the tokens that can be stored in KV cache (2048)."),
        "max.model.len.*2048",
        "(?i)lower.{0,12}gpu_memory_utilization",
    ),
    case("small-request", crash(NO_RAM.format(1 << 20)), "already full", "broadcast"),
    case("huge-request", crash(NO_RAM.format(1 << 38)), "broadcast", "already full"),
    case(
        "grown-vocabulary",
        crash(other_shape("model.embed_tokens.weight", [1003, 64], [1000, 64])),
        r"resize_token_embeddings\(1003\)",
        LOSES_WEIGHTS,
    ),
    case(
        "wider-embedding",
        crash(other_shape("model.embed_tokens.weight", [1000, 96], [1000, 64])),
        "config",
        "resize|" + LOSES_WEIGHTS,
    ),
    case(
        "saved-empty",
        crash(other_shape("q.lora_A.weight", [0], [8, 64])),
        "zero_to_fp32",
        LOSES_WEIGHTS,
    ),
    case("other-classes", crash(other_shape("fc.bias", [7], [3])), "7 outputs", "strict=False"),
    case(
        "missing-weights",
        crash(STATE + 'Missing key(s) in state_dict: "norm.weight".'),
        "architecture",
        LOSES_WEIGHTS,
    ),
    case(
        "whole-checkpoint",
        crash(STATE + 'Unexpected key(s) in state_dict: "epoch", "model".'),
        r'checkpoint\["model"\]',
        LOSES_WEIGHTS,
    ),
    case(
        "harmless-keys",
        crash(STATE + 'Unexpected key(s) in state_dict: "embeddings.position_ids".'),
        "strict=False",
    ),
    case(
        "harmless-keys-among-others",
        crash(STATE + 'Unexpected key(s) in state_dict: "a.position_ids", "a.weight".'),
        "architecture",
        LOSES_WEIGHTS,
    ),
    case(
        "meta",
        crash("NotImplementedError: Cannot copy out of meta tensor; no data!"),
        "checkpoint",
        "to_empty",
    ),
    case("disk-full", crash("OSError: [Errno 28] No space left on device"), "df -h", "Delete|rm "),
    case(
        "amd",
        crash("RuntimeError: HIP error: an illegal memory access was encountered"),
        "smaller batch",
        "(?i)nvidia|CUDA_LAUNCH_BLOCKING",
    ),
    case(
        "amd-blas",
        crash(
            "RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling hipblasLtMatmul"
        ),
        "TORCH_BLAS_PREFER_HIPBLASLT=0",
        "(?i)nvidia",
    ),
    case(
        "apple",
        crash("RuntimeError: MPS backend out of memory (MPS allocated: 8.00 GiB)."),
        "batch",
        "(?i)nvidia|cuda",
    ),
    case(
        "jax",
        crash("jax.errors.JaxRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to go"),
        "XLA_PYTHON_CLIENT_MEM_FRACTION",
        "(?i)torch|FSDP",
    ),
    case(
        "jax-tracer",
        crash("jax.errors.TracerBoolConversionError: boolean conversion of traced array"),
        r"lax\.cond",
        "(?i)torch|triton",
    ),
    case(
        "tensorflow",
        crash("tensorflow.python.framework.errors_impl.ResourceExhaustedError: OOM"),
        "batch",
        "(?i)torch|XLA_",
    ),
    case("labels", crash("RuntimeError: expected scalar type Long but found Float"), r"\.long\(\)"),
    case("doubles", crash("RuntimeError: Found dtype Double but expected Float"), "float64"),
    case(
        "flash-attn",
        crash("ImportError: /env/flash_attn_2_cuda.abi3.so: undefined symbol: _ZN3c105ErrorC2E"),
        "flash.attn",
    ),
    case("same-name", crash("ModuleNotFoundError: No module named 'timm'"), "pip install timm"),
    case(
        "other-name",
        crash("ModuleNotFoundError: No module named 'sklearn'"),
        "pip install scikit-learn",
        "install sklearn",
    ),
    case(
        "own-module",
        crash("ModuleNotFoundError: No module named 'helpers'"),
        "PYTHONPATH",
        "pip install",
    ),
    case(
        "slurm-job",
        "slurmstepd: error: Detected 1 oom_kill event in StepId=4107.0.\n",
        "sacct -j 4107 ",
        "now-2days",
    ),
    case("bad-json-line", BAD_JSON_LINE, "--json-lines .*/sets/a.jsonl", "read_json"),
    case("hydra-target", "Error locating target 'nets.Encodr', set env var", "_target_", r"\+"),
    case("hydra-grammar", "Error parsing override 'optim.lr'\n", "as key=value", r"\+"),
    case("hydra-key", "Could not override 'optim.lrr'.\n", "spelling of optim.lrr"),
    case(
        "hydra-argument",
        "Error executing job with overrides: []\nError in call to target 'nets.Encoder':\n"
        "TypeError(\"Encoder.__init__() got an unexpected keyword argument 'dept'\")\n",
        "Remove dept from the config",
    ),
    case("trl-key", crash(UNKNOWN_KEY.format("depth")), "Correct depth", "fail_with_unknown_args"),
    case(
        "trl-renamed-key",
        crash(UNKNOWN_KEY.format("max_seq_length"), "trl/scripts/utils.py:parse_args_and_config"),
        "Write max_length",
        "fail_with_unknown_args",
    ),
    case(
        "dataset-path",
        crash("FileNotFoundError: Unable to find '/sets/a.jsonl'"),
        "ls -ld /sets/a.jsonl",
    ),
    case(
        "yaml-indent",
        crash(f"yaml.scanner.ScannerError: mapping values are not allowed here{IN_YAML}"),
        "line 4 of run.yaml",
        "Windows",
    ),
    case(
        "yaml-escape",
        crash(f"yaml.scanner.ScannerError: found unknown escape character 'd'{IN_YAML}"),
        "single quotes",
        "indent",
    ),
]


@pytest.mark.parametrize("log, first, never", CASES)
def test_the_evidence_chooses_the_first_fix(log, first, never):
    verdict = explain(log)
    fixes = worded(verdict)
    assert re.search(first, fixes[0]), fixes
    checks = [candidate["check"] for candidate in verdict["candidates"]]
    assert not never or not re.search(never, "\n".join(fixes + checks)), fixes + checks


def test_no_sentence_is_cut_at_a_sign_that_yaml_takes_for_a_comment():
    cut = re.compile(r"^ *(?:- )?(?:text|command|title|note|check): [^\"'\[].* #.*", re.MULTILINE)
    files = (ROOT / "rules").rglob("*.yaml")
    assert [line for path in files for line in cut.findall(path.read_text())] == []


def test_with_nothing_useful_to_add_there_is_no_fix():
    assert explain(crash("ZeroDivisionError: division by zero"))["fixes"] == []


def built_in_commands(node):
    if isinstance(node, dict) and "command" in node:
        yield node["command"]
    elif isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from built_in_commands(child)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "rules").rglob("*.yaml")), ids=lambda path: str(path.relative_to(ROOT))
)
def test_no_built_in_command_has_a_placeholder(path):
    placeholder = r"<[A-Za-z][^<>]*>|\.\.\.|(?<![\w-])(?:HALF|DOUBLE|SIZE|NODE)(?![\w-])"
    for command in set(built_in_commands(yaml.safe_load(path.read_text()))):
        assert not re.search(placeholder, command), command


@pytest.mark.parametrize(
    "batch, flags",
    [(8, ["--per_device_train_batch_size 4 --gradient_accumulation_steps 6"]), (5, [])],
)
def test_half_and_double_are_worked_out_where_the_batch_is_even(batch, flags):
    settings = f"Instantaneous batch size per device = {batch}\nGradient Accumulation steps = 3\n"
    verdict = explain(settings + crash(FULL, TRAINING))
    assert [command for command in commands(verdict) if "batch" in command] == flags
    assert sum(fix.startswith("Halve") for fix in worded(verdict)) == 1


def site(text):
    Path("site").mkdir(exist_ok=True)
    Path("site/a.yaml").write_text(text)
    return "--rules", "site"


CONDITIONS = r"""
causes:
  - id: host.io
    rules:
      - text: scratchd refused
        regex: 'refused (?<asked_bytes>\d+ \w+)'
        retry: "no"
        fixes:
          - {text: small, when: asked_bytes<64M}
          - {text: large, when: asked_bytes>=64M}
          - {text: both, when: trainer+evaluating}
          - {text: neither, unless: [trainer, evaluating]}
          - {text: new, when: transformers>=4.46}
          - {text: "needs {absent}"}
        match: "OSError: scratchd refused 1 MiB"
"""


@pytest.mark.parametrize(
    "before, size, frames, wanted",
    [
        ("", "1 MiB", [], ["small", "neither"]),
        ("", "64 MiB", [TRAINING], ["large"]),
        ("", "1 GiB", ["transformers/trainer.py:evaluation_loop"], ["large", "both"]),
        ('"transformers_version": "4.100.0"\n', "1 MiB", [TRAINING], ["small", "new"]),
        ('"transformers_version": "4.9.0"\n', "1 MiB", [TRAINING], ["small"]),
    ],
)
def test_conditions(before, size, frames, wanted):
    log = before + crash(f"OSError: scratchd refused {size}", *frames)
    assert [fix["text"] for fix in explain(log, *site(CONDITIONS))["fixes"]] == wanted


@pytest.mark.parametrize("cause", ["setup.version-mismatch", "site.modules"])
@pytest.mark.parametrize(
    "message",
    [
        "ModuleNotFoundError: No module named 'torch._six'",
        "AttributeError: 'DataParallel' object has no attribute 'config'",
    ],
)
def test_a_sites_rule_stands_against_the_table_and_built_in_incidents(cause, message):
    heading = "title: a module is not loaded, retry: 'no', " if cause == "site.modules" else ""
    rules = site(f"""
causes:
  - {{id: {cause}, {heading}rules: [
      {{text: "{message}", priority: 9, fixes: [{{text: Load it}}], match: "{message}"}}]}}
""")
    verdict = explain(crash(message), *rules)
    assert (verdict["cause"]["id"], verdict["fixes"][0]["text"]) == (cause, "Load it")


def test_a_sites_incident_replaces_the_built_in_fixes():
    rules = site("""
incidents:
  - text: "'/scratch/"
    cause: host.disk-full
    fixes: {text: Ask for more, command: scratchctl grow}
    links: https://example.org/scratch
    match: "OSError: [Errno 28] No space left on device: '/scratch/a'"
""")
    verdict = explain(crash("OSError: [Errno 28] No space left on device: '/scratch/b'"), *rules)
    assert (verdict["cause"]["id"], verdict["cause"]["confidence"]) == ("host.disk-full", "certain")
    assert verdict["fixes"] == [{"text": "Ask for more", "command": "scratchctl grow"}]
    assert "https://example.org/scratch" in rerail("explain", *rules, "job.log").stdout


def test_the_errors_own_advice_comes_first_and_stays_text():
    error = "RuntimeError: Too many open files. Please run `touch marker` first."
    first, second, *_ = explain(crash(error))["fixes"]
    assert first == {"text": "The error says: Please run `touch marker` first.", "command": None}
    assert second["command"].startswith("ulimit")


@pytest.mark.parametrize("sentences", [40, 150])
def test_a_long_message_keeps_its_end(sentences):
    explain(
        crash("ValueError: " + "This cannot work. " * sentences + "So the valid widths are 3 and 6")
    )
    assert "the valid widths are 3 and 6" in " ".join(rerail("explain", "job.log").stdout.split())


@pytest.mark.parametrize(
    "log, prefix",
    [
        (crash(FULL), "rerail run --restarts 3 --shrink --"),
        ("srun: error: gpu1: task 0: Exited with exit code 1\n", "rerail run --"),
    ],
)
def test_with_only_a_log_rerails_options_are_given_as_text(log, prefix):
    [fix] = [fix for fix in explain(log)["fixes"] if "rerail run" in fix["text"]]
    assert f"`{prefix}`" in fix["text"] and fix["command"] is None


def failed_run(log, *arguments, options=()):
    job = [PYTHON, script(f"import sys; sys.exit({log!r})"), *arguments]
    assert run(*options, "--", *job).returncode == 1
    return job, rerail_json("explain")


def test_a_run_gets_rerails_options_with_its_own_command():
    job, verdict = failed_run(crash(FULL), "--title", "two words")
    wanted = ["rerail", "run", "--restarts", "3", "--shrink", "--", *job]
    assert wanted in map(shlex.split, commands(verdict))


def test_rerails_options_are_not_advised_to_a_run_that_has_them():
    _, verdict = failed_run(crash(FULL), options=["--restarts", "1", "--shrink"])
    assert verdict["fixes"] and "--shrink" not in "".join(worded(verdict))


def test_flags_that_a_run_has_are_not_advised():
    flags = "--per_device_train_batch_size=16", "--gradient-checkpointing", "--bf16", "False"
    _, verdict = failed_run(crash(FULL, TRAINING), *flags)
    assert commands(verdict)[:2] == [
        "--per_device_train_batch_size 8 --gradient_accumulation_steps 2",
        "--bf16 true",
    ]


def test_a_variable_that_a_run_has_is_not_advised(monkeypatch):
    log = crash("RuntimeError: CUDA error: device-side assert triggered")
    assert "export CUDA_LAUNCH_BLOCKING=1" in commands(explain(log))
    monkeypatch.setenv("CUDA_LAUNCH_BLOCKING", "1")
    assert "export CUDA_LAUNCH_BLOCKING=1" not in commands(failed_run(log)[1])
