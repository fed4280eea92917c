"""Checkpoints that the real libraries wrote, whole and cut short."""

import json
import os
import pickle
import shutil
import struct
import zipfile
from pathlib import Path

import numpy
import pytest
import safetensors.torch
import torch
import torch.distributed.checkpoint as dcp
from saving import WHOLE, check, check_all
from support import release


def tensors():
    torch.manual_seed(0)
    kinds = [torch.float32, torch.bfloat16, torch.int64, torch.bool]
    kinds += [torch.complex64] * (release("safetensors") >= (0, 7))
    return {str(i): torch.randn(40, i + 1).to(kind) for i, kind in enumerate(kinds)}


def state():
    weights = tensors()
    return {"model": weights, "tied": weights["0"][3:], "step": 2**40, "rng": numpy.arange(9)}


def save_legacy(path, **options):
    torch.save(state(), path, _use_new_zipfile_serialization=False, **options)


WRITERS = {
    "zip.pt": lambda path: torch.save(state(), path),
    "protocol5.ckpt": lambda path: torch.save(state(), path, pickle_protocol=5),
    "no-extension": lambda path: torch.save(state(), path),
    "legacy.pth": save_legacy,
    "legacy4.pth": lambda path: save_legacy(path, pickle_protocol=4),
    "model.safetensors": lambda path: safetensors.torch.save_file(tensors(), path, {"a": "b"}),
    "state.pkl": lambda path: Path(path).write_bytes(pickle.dumps([numpy.arange(99), "x", -1.5])),
    "arrays.npz": lambda path: numpy.savez_compressed(path, a=numpy.arange(99)),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRITERS)
def test_a_file_is_whole_and_every_cut_of_it_is_torn(name):
    WRITERS[name](name)
    assert check(name) == WHOLE
    data = Path(name).read_bytes()
    lengths = {*range(64), *range(0, len(data), 13), *range(len(data) - 128, len(data))}
    for length in lengths:
        Path(f"{length}-{name}").write_bytes(data[:length])
    cuts = [f"{length}-{name}" for length in lengths]
    assert [cut for cut, (kind, _) in zip(cuts, check_all(cuts)) if kind != "torn"] == []


@pytest.mark.parametrize("saved", range(4))
def test_an_interrupted_save_leaves_a_sound_zip_that_is_torn(saved, monkeypatch):
    class Interrupted(torch._C.PyTorchFileWriter):
        def write_record(self, name, *rest):
            if name == ("data.pkl" if saved == 0 else f"data/{saved}"):
                raise KeyboardInterrupt
            super().write_record(name, *rest)

    monkeypatch.setattr(torch._C, "PyTorchFileWriter", Interrupted)
    with pytest.raises(KeyboardInterrupt):
        torch.save(state(), "last.ckpt")
    assert zipfile.ZipFile("last.ckpt").testzip() is None
    kind, reason = check("last.ckpt")
    assert kind == "torn" and "closed before" in reason


def test_a_cut_that_ends_with_an_archive_held_in_a_tensor_is_torn():
    torch.save(state(), "inner.pt")
    inner = Path("inner.pt").read_bytes()
    torch.save(torch.tensor(list(inner), dtype=torch.uint8), "outer.pt")
    data = Path("outer.pt").read_bytes()
    assert check("outer.pt") == WHOLE
    os.truncate("outer.pt", data.index(inner) + len(inner))
    assert check("outer.pt")[0] == "torn"


def test_zeros_where_a_write_was_lost_are_torn():
    torch.save(state(), "a.pt")
    data = Path("a.pt").read_bytes()
    Path("a.pt").write_bytes(data[:1024] + bytes(2048) + data[3072:])
    Path("b.pt").write_bytes(bytes(len(data)))
    assert [kind for kind, _ in check_all(["a.pt", "b.pt"])] == ["torn", "torn"]


@pytest.mark.skipif(release("torch") < (2, 5), reason="skip_data came with PyTorch 2.5")
def test_an_archive_past_4_gib():
    # skip_data leaves the tensors' bytes as holes, so that this takes no disk and no memory.
    with torch.serialization.skip_data():
        torch.save([torch.empty(2**30 + 9, dtype=torch.uint8) for _ in range(5)], "large.pt")
    size = os.path.getsize("large.pt")
    assert size > 5 * 2**30
    assert check("large.pt") == WHOLE
    os.truncate("large.pt", size - 1)
    assert check("large.pt")[0] == "torn"
    os.remove("large.pt")


def test_a_pickle_is_never_run():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    torch.save(Payload(), "a.pt")
    assert check("a.pt") == WHOLE
    assert not Path("ran").exists()


def test_what_cannot_be_checked_is_not_called_torn():
    Path("model.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(99))
    Path("tokens.bin").write_bytes(bytes(64) + struct.pack("<q", 7))
    Path("notes").mkdir()
    Path("notes/readme.txt").write_text("weights to follow")
    os.mkfifo("pipe.pt")
    Path("loop").mkdir()
    Path("loop/again").symlink_to(".")
    paths = ["model.h5", "tokens.bin", "notes", "pipe.pt", "loop"]
    assert {kind for kind, _ in check_all(paths)} == {"unchecked"}
    assert check("absent.pt") == ("torn", "it is not there")


def damaged_copies(folder, names):
    """For each file: the folder with it halved, and with it one byte short."""
    for name in names:
        size = len(Path(folder, name).read_bytes().rstrip(b"\n"))
        for length in (0, size // 2, size - 1):
            copy = shutil.copytree(folder, f"cut-{name}-{length}/{Path(folder).name}")
            os.truncate(Path(copy, name), length)
            yield name, copy


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", [{}, {"use_collectives": False}])
def test_a_distributed_checkpoint(options):
    if options and release("torch") < (2, 9):
        pytest.skip("this PyTorch always saves with collectives")
    writer = dcp.FileSystemWriter("step-1", thread_count=2)
    dcp.save({"model": tensors(), "step": 1}, storage_writer=writer, **options)
    assert check("step-1") == WHOLE
    names = os.listdir("step-1")
    assert len(names) == 3
    for name, copy in damaged_copies("step-1", names):
        kind, reason = check(copy)
        assert kind == "torn" and reason.startswith(name)
        Path(copy, name).unlink()
        assert check(copy)[0] == "torn"


@pytest.fixture
def tiny_model():
    import transformers

    config = transformers.GPT2Config(n_layer=1, n_head=1, n_embd=8, vocab_size=16, n_positions=8)
    return transformers.GPT2LMHeadModel(config)


def test_a_trainer_folder_at_each_stage_of_its_save(tiny_model):
    import transformers

    arguments = transformers.TrainingArguments("out", max_steps=1, use_cpu=True, report_to=[])
    rows = [{"input_ids": [1, 2, 3], "labels": [1, 2, 3]}] * 8
    trainer = transformers.Trainer(tiny_model, arguments, train_dataset=rows)
    trainer.train()
    folder = Path("out/checkpoint-1")
    assert check(folder) == check(f"{folder}/") == WHOLE

    names = sorted(os.listdir(folder), key=lambda name: (folder / name).stat().st_mtime_ns)
    assert {"model.safetensors", "optimizer.pt", "trainer_state.json"} <= set(names)
    for name, copy in damaged_copies(folder, names):
        kind, reason = check(copy)
        assert kind == "torn" and reason.startswith(name)

    partial = Path("partial/checkpoint-1")
    partial.mkdir(parents=True)
    for name in sorted(names, key="trainer_state.json".__eq__):
        # Until its first file of its own, Trainer's save is that of save_pretrained().
        saved = set(os.listdir(partial))
        plain = "model.safetensors" in saved and "training_args.bin" not in saved
        assert check(partial)[0] == ("unchecked" if plain else "torn")
        shutil.copy(folder / name, partial)
    (partial / "trainer_state.json").write_text(json.dumps({"loss": float("nan"), "a": '"{'}))
    assert check(partial) == WHOLE
    (partial / "checkpoint-is-incomplete.txt").touch()
    assert check(partial) == ("torn", "it has checkpoint-is-incomplete.txt")


def test_shards_that_an_index_names(tiny_model):
    tiny_model.save_pretrained("saved", max_shard_size="2KB")
    assert check("saved") == WHOLE
    shard = sorted(Path("saved").glob("model-*"))[1]
    shard.unlink()
    assert check("saved") == ("torn", f"{shard.name}: it is not there")
    Path("saved/model.safetensors.index.json").unlink()
    assert check("saved") == ("torn", "its shards have no index")


def test_an_accelerate_folder_needs_no_trainer_state():
    import accelerate

    accelerator = accelerate.Accelerator(cpu=True)
    model = torch.nn.Linear(2, 2)
    accelerator.prepare(model, torch.optim.SGD(model.parameters()))
    accelerator.save_state("checkpoint-5")
    assert check("checkpoint-5") == WHOLE
    accelerator.register_for_checkpointing(torch.nn.Linear(1, 1))
    for step in (6, 7):
        accelerator.save_state(f"checkpoint-{step}")
    assert check("checkpoint-7") == WHOLE
    for name in ("custom_checkpoint_0.pkl", "random_states_0.pkl", "optimizer.bin"):
        Path("checkpoint-7", name).unlink()
        assert check("checkpoint-7")[0] == "torn"

    # Rank 1 writes its random state without waiting for rank 0's optimizer.
    Path("checkpoint-5/random_states_0.pkl").rename("checkpoint-5/random_states_1.pkl")
    Path("checkpoint-5/optimizer.bin").unlink()
    assert check("checkpoint-5") == ("torn", "it has no random_states_0.pkl")


def test_a_loop_of_ones_own_around_save_pretrained(tiny_model):
    for step in (9, 10):
        tiny_model.save_pretrained(f"checkpoint-{step}")
        torch.save(state(), f"checkpoint-{step}/optimizer.pt")
    assert check("checkpoint-10") == WHOLE
    Path("checkpoint-10/optimizer.pt").unlink()
    assert check("checkpoint-10") == ("torn", "it has no optimizer.pt, as the one before it has")
    tiny_model.config.save_pretrained("begun")
    assert check("begun") == ("torn", "it has settings and no weights")


def test_another_folder_is_judged_by_its_files():
    Path("epoch 3/ranks").mkdir(parents=True)
    torch.save(state(), "epoch 3/ranks/0.pt")
    Path("epoch 3/DONE").touch()
    Path("epoch 3/latest").write_text("ranks")
    assert check("epoch 3") == WHOLE
    Path("epoch 3/ranks/1.pt.tmp").touch()
    assert check("epoch 3")[0] == "unchecked"
    os.truncate("epoch 3/ranks/0.pt", 999)
    assert check("epoch 3") == ("torn", "ranks: 0.pt: the archive has no end")
