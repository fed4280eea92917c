"""Errors that a release of a package explains, and the script that compares the releases."""

import os
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from support import ROOT, explain

SITE = "/env/lib/python3.11/site-packages/"
HUB = "/cache/huggingface/modules/transformers_modules/acme/toy/modeling_toy.py"
MISMATCH = "setup.version-mismatch"


def traceback(message, source="main()", *frames):
    """The user's frame with its source, and then frames given as (file, function, source)."""
    lines = ["Traceback (most recent call last):"]
    for file, function, code in [("/work/fit.py", "<module>", source), *frames]:
        lines += [f'  File "{os.path.join(SITE, file)}", line 7, in {function}', f"    {code}"]
    return "\n".join([*lines, message, ""])


def no_name(name, module, *frames, folder=SITE):
    file = folder + module.replace(".", "/") + "/__init__.py"
    message = f"ImportError: cannot import name '{name}' from '{module}' ({file})"
    return traceback(message, f"from {module} import {name}", *frames)


def no_module(module, *rest):
    return traceback(f"ModuleNotFoundError: No module named '{module}'", *rest)


def no_attribute(module, name, *rest):
    return traceback(f"AttributeError: module '{module}' has no attribute '{name}'", *rest)


def no_member(owner, name, *rest):
    return traceback(f"AttributeError: '{owner}' object has no attribute '{name}'", *rest)


def no_keyword(function, name, *rest):
    return traceback(f"TypeError: {function}() got an unexpected keyword argument '{name}'", *rest)


def too_many(function, *rest):
    return traceback(
        f"TypeError: {function}() takes 3 positional arguments but 4 were given", *rest
    )


def in_trainer(source):
    return ("transformers/trainer.py", "_inner_training_loop", source)


def advice(verdict):
    return "\n".join(f"{fix['text']}: {fix.get('command')}" for fix in verdict["fixes"])


CHANGES = {
    "renamed keyword": (
        no_keyword("TrainingArguments.__init__", "evaluation_strategy"),
        "transformers 4.51 removed TrainingArguments(evaluation_strategy=...)",
        ["write eval_strategy", "pip install 'transformers<4.51'"],
    ),
    "keyword of a base in another package": (
        no_keyword("SFTConfig.__init__", "evaluation_strategy"),
        "transformers 4.51 removed",
        ["write eval_strategy"],
    ),
    "keyword renamed by a decorator": (
        no_keyword("SFTTrainer.__init__", "tokenizer"),
        "trl 0.16 removed",
        ["write processing_class", "'trl<0.16'"],
    ),
    "keyword moved to the settings": (
        no_keyword("SFTTrainer.__init__", "dataset_text_field"),
        "trl 0.13 removed",
        ["give dataset_text_field to SFTConfig"],
    ),
    "no class in the message, as before Python 3.10": (
        no_keyword("__init__", "eval_strategy", "settings = TrainingArguments("),
        "needs transformers 4.41 or newer",
        ["pip install -U 'transformers>=4.41.2'"],
    ),
    "keyword out of a newer adapter's configuration": (
        no_keyword(
            "LoraConfig.__init__",
            "eva_config",
            "load()",
            ("peft/config.py", "load", "cls(**saved)"),
        ),
        "needs peft 0.14 or newer",
        ["'peft>=0.14.0'"],
    ),
    "name that moved to another package": (
        no_name("AdamW", "transformers"),
        "transformers 4.50 removed transformers.AdamW",
        ["write torch.optim.AdamW", "'transformers<4.50'"],
    ),
    "name that a library has ceased to import": (
        no_name(
            "cached_download",
            "huggingface_hub",
            ("diffusers/utils/dynamic.py", "<module>", "from huggingface_hub import ("),
        ),
        "huggingface-hub 0.26 removed",
        ["'diffusers>=0.29.2'", "'huggingface-hub<0.26'"],
    ),
    "module, with torch kept in step": (
        no_module(
            "torchvision.transforms.functional_tensor",
            "import basicsr",
            ("basicsr/data.py", "<module>", "import torchvision.transforms.functional_tensor"),
        ),
        "torchvision 0.17 removed",
        ["pip install 'torchvision<0.17' 'torch<2.2' 'torchaudio<2.2'", "pip install -U basicsr"],
    ),
    "name out of a removed module": (
        no_module(
            "pytorch_lightning.utilities.cli",
            "from pytorch_lightning.utilities.cli import LightningCLI",
        ),
        "pytorch-lightning 1.9 removed",
        ["write pytorch_lightning.cli.LightningCLI"],
    ),
    "name that a module's __getattr__ served": (
        no_attribute("numpy", "float"),
        "numpy 1.24 removed numpy.float",
        ["'numpy<1.24'"],
    ),
    "name that came back": (
        no_attribute("numpy", "bool"),
        "numpy 1.24 removed",
        ["'numpy<1.24'", "'numpy>=2.0.2'"],
    ),
    "module that may only lack its import": (
        no_attribute("torch.nn", "attention"),
        "needs torch 2.3 or newer, and must be imported",
        ["`import torch.nn.attention`", "'torch>=2.3.1' 'torchaudio>=2.3' 'torchvision>=0.18'"],
    ),
    "method": (no_member("FreeTypeFont", "getsize"), "pillow 10.0 removed", ["'pillow<10.0'"]),
    "common class name behind the library's wrapper": (
        no_keyword(
            "Trainer.__init__",
            "gpus",
            "Trainer(gpus=1)",
            ("lightning/pytorch/utilities/argparse.py", "insert", "return fn(self, **kwargs)"),
        ),
        "lightning 2.0 removed",
        ["pip install 'lightning<2.0'"],
    ),
    "override that lacks a new keyword": (
        no_keyword(
            "Mine.compute_loss",
            "num_items_in_batch",
            "trainer.train()",
            in_trainer("self.compute_loss(model, inputs, num_items_in_batch=count)"),
        ),
        "transformers 4.46 changed how it calls",
        ["If the method is yours", "'transformers<4.46'"],
    ),
    "override in a class with the library's name": (
        too_many("Trainer.training_step", "train()", in_trainer("self.training_step(a, b, c)")),
        "transformers 4.46 changed how it calls",
        ["'transformers<4.46'"],
    ),
    "override in another library": (
        too_many("XPOTrainer.training_step", "train()", in_trainer("self.training_step(a, b, c)")),
        "needs trl 0.12 or newer",
        ["'trl>=0.12.2'"],
    ),
    "argument that became required": (
        traceback(
            "TypeError: LlamaAttention.forward() missing 1 required positional argument: 'position_embeddings'",
            "quantize()",
            ("awq/quantizer.py", "search", "attention(x)"),
            ("torch/nn/modules/module.py", "_call_impl", "return forward_call(*args, **kwargs)"),
        ),
        "transformers 4.48 changed the arguments",
        ["'transformers<4.48'", "pip install -U autoawq"],
    ),
    "a model's code from the Hub": (
        no_member("DynamicCache", "get_max_length", "chat()", (HUB, "step", "c.get_max_length()")),
        "transformers 4.49 removed",
        ["'transformers<4.49'", "without trust_remote_code"],
    ),
    "a package that lacks its own name": (
        no_name(
            "EncoderDecoderCache",
            "transformers.cache_utils",
            ("transformers/generation/utils.py", "<module>", "from ..cache_utils import ("),
        ),
        "files of two releases of transformers",
        ["pip uninstall transformers"],
    ),
    "no row: an import between libraries": (
        no_module(
            "engine.worker", "import tuner", ("tuner/a.py", "<module>", "import engine.worker")
        ),
        "tuner needs engine.worker, which the installed engine lacks",
        ["pip install -U tuner"],
    ),
    "no row: an object of another library": (
        no_member(
            "RolloutPool",
            "workers",
            "main()",
            ("tuner/rollout.py", "start", "server.call()"),
            ("engine/pool.py", "call", "self.pool.workers"),
        ),
        "tuner needs RolloutPool.workers, which the installed engine lacks",
        ["pip install -U tuner"],
    ),
    "no row: a function that another library replaced": (
        too_many("_unsloth_step", "train()", in_trainer("self.step(a, b, c)")),
        "transformers and unsloth disagree",
        ["pip install -U unsloth"],
    ),
    "no row: a model's code from the Hub": (
        no_member("ToyModel", "toy_cache", "chat()", (HUB, "step", "self.toy_cache")),
        "code from the Hub",
        ["config.json"],
    ),
}


@pytest.mark.parametrize("case", CHANGES)
def test_the_verdict_names_the_release_and_the_ways_out(case):
    log, title, ways_out = CHANGES[case]
    verdict = explain(log)
    assert verdict["cause"]["id"] == MISMATCH
    assert title in verdict["cause"]["title"]
    assert [way for way in ways_out if way not in advice(verdict)] == []
    assert "pip check" not in advice(verdict)


THROUGH_MODULE = (
    "torch/nn/modules/module.py",
    "_call_impl",
    "return forward_call(*args, **kwargs)",
)
OWN_FAULTS = {
    "own Trainer": no_member("Trainer", "tokenizer", "trainer.tokenizer"),
    "own copy of a library's class": no_member("LlamaAttention", "num_heads", "n = self.num_heads"),
    "own function": no_keyword("load_model", "device"),
    "own model under the library's trainer": no_keyword(
        "Net.forward", "labels", "train()", in_trainer("model(**inputs)")
    ),
    "own object through two libraries": no_member(
        "MyNet", "config", "main()", ("trl/sft.py", "train", "go()"), in_trainer("model.config")
    ),
    "None in a model's code": no_member("NoneType", "shape", "main()", (HUB, "step", "x.shape")),
    "own module in a pickle": no_module(
        "models.common", "torch.load(path)", ("torch/serialization.py", "find_class", "return go()")
    ),
    "wrong column for a layer of torch": no_keyword(
        "Linear.forward", "x", "train()", in_trainer("model(**inputs)"), THROUGH_MODULE
    ),
    "wrong keyword for a layer of torch": no_keyword(
        "LSTM.forward", "hidden", "rnn(x, hidden=h)", THROUGH_MODULE
    ),
    "misspelt name": traceback(
        "AttributeError: module 'torch' has no attribute 'tesnor'. Did you mean: 'tensor'?"
    ),
    "misspelt keyword": traceback(
        "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'lora_alpah'. Did you mean 'lora_alpha'?"
    ),
}


@pytest.mark.parametrize("case", OWN_FAULTS)
def test_a_fault_of_the_users_own_is_no_version_conflict(case):
    assert explain(OWN_FAULTS[case])["cause"]["id"] != MISMATCH


@pytest.mark.parametrize(
    "log",
    [
        no_name("AutoModelForCasualLM", "transformers"),
        no_attribute("torch", "array", "torch.array(x)"),
        no_module("torch.nn.functionals"),
        no_keyword("TrainingArguments.__init__", "learning_rat"),
        no_keyword("Adam.__init__", "momentum"),
    ],
)
def test_a_name_that_no_release_had_is_at_most_a_possible_conflict(log):
    assert explain(log)["cause"]["confidence"] == "possible"


def test_a_tensor_given_to_numpy_gets_no_pin():
    frame = ("numpy/_core/fromnumeric.py", "_wrapreduction", "return reduction(axis=axis, out=out)")
    assert "torch>=" not in advice(explain(no_keyword("sum", "axis", "np.sum(x)", frame)))


@pytest.mark.parametrize(("python", "needed"), [("3.11", None), ("3.12", "3.11"), ("3.13", "3.11")])
def test_a_pin_that_needs_an_older_python(python, needed):
    frame = ("numpy/__init__.py", "__getattr__", "raise AttributeError(")
    log = no_attribute("numpy", "float", "np.float(1)", frame).replace("3.11", python)
    verdict = explain(log)
    assert verdict["cause"]["facts"].get("pin_python") == needed
    assert any(f"with Python {needed}," in fix["text"] for fix in verdict["fixes"]) == bool(needed)


def test_a_folder_with_a_packages_name_gets_no_pin():
    assert "datasets<3.0" in advice(explain(no_name("load_metric", "datasets")))
    assert "datasets<" not in advice(explain(no_name("load_metric", "datasets", folder="/work/")))


def test_a_common_class_name_alone_is_only_a_guess():
    verdict = explain(no_keyword("Trainer.__init__", "gpus", "Trainer(gpus=1)"))
    assert verdict["cause"]["confidence"] == "possible"
    assert [candidate["id"] for candidate in verdict["candidates"]] == ["python.exception"]


@pytest.mark.parametrize(
    ("installed", "title", "pin"),
    [
        (
            None,
            "was added in transformers 4.20 and was removed in 4.35",
            "transformers>=4.20.1,<4.35",
        ),
        ("4.18.0", "needs transformers 4.20 or newer", "transformers>=4.20.1,<4.35"),
        ("4.40.0", "transformers 4.35 removed", "transformers<4.35"),
        ("4.30.0", "uncaught AttributeError", None),
    ],
)
def test_the_installed_version_chooses_between_too_old_and_too_new(installed, title, pin):
    step = ("/work/fit.py", "step", "if trainer.use_cuda_amp:")
    log = no_member("Seq2SeqTrainer", "use_cuda_amp", "train()", in_trainer("step()"), step)
    verdict = explain((f'  "transformers_version": "{installed}",\n' if installed else "") + log)
    assert title in verdict["cause"]["title"]
    assert verdict["cause"]["facts"].get("pin") == (pin and [pin])


def test_the_caller_is_of_the_exception_itself_and_not_of_its_wrapper():
    inner = no_name(
        "EncoderDecoderCache",
        "transformers",
        ("peft/a.py", "<module>", "from transformers import ("),
    )
    outer = traceback(
        "RuntimeError: Failed to import trl.trainer because of the following error (look up to see its traceback):",
        "import trl",
        ("trl/import_utils.py", "load", "raise RuntimeError("),
    )
    link = "\nThe above exception was the direct cause of the following exception:\n\n"
    assert "pip install 'peft<0.14'" in advice(explain(inner + link + outer))


def test_a_known_incident_beats_the_table():
    Path("rules").mkdir()
    Path("rules/site.yaml").write_text(
        "incidents:\n"
        "  - {text: cannot import name 'AdamW', cause: setup.version-mismatch,\n"
        "     fixes: [{text: Load the site's module}], match: \"ImportError: cannot import name 'AdamW'\"}\n"
    )
    verdict = explain(no_name("AdamW", "transformers"), "--rules", "rules")
    assert verdict["fixes"][0]["text"] == "Load the site's module"


def test_the_table_leaves_room_in_the_wheel():
    assert (ROOT / "rules/releases.table").stat().st_size < 1_600_000


OLD_RELEASE = {
    "__init__": "from .core import Tuner, kept, old_helper",
    "legacy": "def first(): ...",
    "core": """
        import os
        def kept(): ...
        def old_helper(): ...
        def wanderer(): ...
        class Base:
            def hook(self, batch): ...
        class Tuner(Base):
            def __init__(self, rate=1, size=2):
                warn("`size` is deprecated. Use `width` instead.")
            def lifted(self): ...
            def dropped(self): ...
            def fit(self, data, seed=0): ...
    """,
}
NEW_RELEASE = {
    "__init__": "from .core import Tuner, kept, new_helper",
    "tools": "def wanderer(): ...",
    "modern/__init__": "",
    "modern/legacy": "def first(): ...",
    "core": """
        def kept(): ...
        def new_helper(): ...
        class Base:
            def hook(self, batch, index=0): ...
            def lifted(self): ...
        class Tuner(Base):
            def __init__(self, rate=1, width=2): ...
            def fit(self, data, seed): ...
    """,
}


def test_the_script_compares_two_wheels(tmp_path):
    for version, modules in {"0.1.0": OLD_RELEASE, "0.2.3": NEW_RELEASE}.items():
        folder = tmp_path / "archives/peft" / version
        folder.mkdir(parents=True)
        with zipfile.ZipFile(folder / f"peft-{version}-py3-none-any.whl", "w") as wheel:
            for name, source in modules.items():
                wheel.writestr(f"peft/{name}.py", textwrap.dedent(source))
    command = [sys.executable, "-B", "-m", "releases", "--table", tmp_path / "table"]
    subprocess.run([*command, "--offline", "--cache", tmp_path], cwd=ROOT / "scripts", check=True)
    shown = subprocess.check_output([*command, "--show"], cwd=ROOT / "scripts", text=True)
    rows = [(line + "\t\t").split("\t") for line in shown.splitlines()]
    assert {" ".join(row[:3] + row[4:6]).strip() for row in rows if row[4]} == {
        "old_helper name peft -0.2",
        "old_helper name peft.core -0.2",
        "new_helper name peft +0.2",
        "new_helper name peft.core +0.2",
        "wanderer name peft.core -0.2 peft.tools.wanderer",
        "legacy module peft -0.2 peft.modern.legacy",
        "modern module peft +0.2",
        "tools module peft +0.2",
        "size keyword Tuner.__init__ -0.2 width",
        "width keyword Tuner.__init__ +0.2",
        "dropped member Tuner -0.2",
        "lifted member Base +0.2",
        "seed needed Tuner.fit -0.2",
        "index keyword Base.hook +0.2",
        "index passed hook +0.2",
        "hook/3 count Base.hook +0.2",
    }


def test_a_message_as_a_forum_shows_it_gets_the_same_fixes():
    line = "TypeError: TrainingArguments.__init__() got an unexpected keyword argument 'evaluation_strategy'"
    shown = line.replace("__init__", "init").replace(" '", " \u2018").replace("'", "\u2019")
    fixes = explain(line)["fixes"]
    assert "eval_strategy" in fixes[0]["text"] and explain(shown)["fixes"] == fixes


def test_with_no_frames_an_old_override_is_possible():
    verdict = explain(
        "TypeError: Tuner.compute_loss() got an unexpected keyword argument 'num_items_in_batch'"
    )
    assert verdict["cause"]["confidence"] == "possible"
    assert "transformers<4.46" in str(verdict["fixes"])
