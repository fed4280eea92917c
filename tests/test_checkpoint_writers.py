"""The folders of libraries that the tests do not install, at each stage of a save.

The names and their order are those of DeepSpeed's save_checkpoint(), Megatron Core 0.16 and Orbax 0.12.
"""

import json
import os
import time
from collections import OrderedDict
from pathlib import Path

import pytest
import torch
import torch.distributed.checkpoint as dcp
from guard import run
from saving import RESUME, WHOLE, check, job, starts

pytestmark = pytest.mark.filterwarnings("ignore")
WEIGHTS = {"fc.weight": torch.ones(9)}


def put(path, content=WEIGHTS):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        Path(path).write_text(content)
    else:
        torch.save(content, path)


def deepspeed(step, ranks=2, zero=True):
    """Each act of one save, as a path and its content."""
    shapes = [OrderedDict({"fc.weight": torch.Size([9])})] if zero else None
    model = {"module": OrderedDict(WEIGHTS), "param_shapes": shapes, "frozen_param_shapes": None}
    yield f"global_step{step}/mp_rank_00_model_states.pt", {**model, "dp_world_size": ranks}
    share = {"optimizer_state_dict": {"single_partition_of_fp32_groups": [torch.ones(4)]}}
    for rank in range(ranks * zero):
        yield f"global_step{step}/bf16_zero_pp_rank_{rank}_mp_rank_00_optim_states.pt", share
        if rank == 0:
            yield "latest", f"global_step{step}"
    if not zero:
        yield "latest", f"global_step{step}"


def megatron(step):
    for rank in range(2):
        yield f"iter_{step:07}/mp_rank_{rank:02}/model_optim_rng.pt", WEIGHTS
    yield "latest_checkpointed_iteration.txt", str(step)


@pytest.mark.parametrize(
    ("writer", "name"), [(deepspeed, "global_step{}"), (megatron, "iter_{:07}")]
)
def test_a_save_is_torn_until_its_last_act(writer, name):
    for step in (9, 10):
        *acts, last = writer(step)
        for act in acts:
            put(*act)
            assert check(name.format(step))[0] == "torn"
        put(*last)
        assert check(name.format(step)) == check(name.format(9)) == WHOLE


def test_deepspeed_without_zero_or_with_fewer_ranks_than_before():
    for act in (*deepspeed(1, ranks=4), *deepspeed(2, ranks=2)):
        put(*act)
    assert check("global_step2") == WHOLE
    for path, content in deepspeed(3, zero=False):
        put(f"plain/{path}", content)
    assert check("plain/global_step3") == WHOLE
    put("plain/global_step4/mp_rank_00_model_states.pt")
    assert check("plain/global_step4") == ("torn", "`latest` still names global_step3")


def test_deepspeed_that_notes_neither_its_ranks_nor_the_latest():
    for step, ranks in ((1, 2), (2, 1)):
        put(f"global_step{step}/mp_rank_00_model_states.pt")
        for rank in range(ranks):
            put(f"global_step{step}/zero_pp_rank_{rank}_mp_rank_00_optim_states.pt")
    assert [check(f"global_step{step}")[0] for step in (1, 2)] == ["unchecked", "torn"]


def test_deepspeed_inside_a_trainer_folder_and_its_weights_in_the_optimizer():
    for path, content in deepspeed(5):
        put(f"checkpoint-5/{path}", content)
    put("checkpoint-5/trainer_state.json", "{}")
    assert check("checkpoint-5") == WHOLE
    shard = Path("checkpoint-5/global_step5/bf16_zero_pp_rank_1_mp_rank_00_optim_states.pt")
    put(shard, {"optimizer_state_dict": {"fp32_flat_groups": [torch.full((4,), torch.nan)]}})
    assert check("checkpoint-5")[0] == "nan"
    shard.unlink()
    assert check("checkpoint-5") == ("torn", "global_step5: the optimizer of rank 1 is not there")


def test_megatrons_distributed_format():
    folder = "iter_0000020"
    put(f"{folder}/common.pt", {"iteration": 20})
    assert check(folder) == ("torn", "it has no metadata.json")
    dcp.save(dict(WEIGHTS), checkpoint_id=folder)
    assert check(folder)[0] == "unchecked"
    put(f"{folder}/metadata.json", '{"sharded_backend": "torch_dist"}')
    assert check(folder) == WHOLE
    for stale in ("10", "5000"):
        put("latest_checkpointed_iteration.txt", stale)
        os.utime("latest_checkpointed_iteration.txt", (time.time() - 600,) * 2)
        assert check(folder) == ("torn", f"latest_checkpointed_iteration.txt still says {stale}")


def orbax(folder, committed):
    times = {"init_timestamp_nsecs": 1, "commit_timestamp_nsecs": 2 if committed else None}
    put(f"{folder}/_CHECKPOINT_METADATA", json.dumps(times))
    put(f"{folder}/default/ocdbt.process_0/d/0a1b", "x" * 2**21)
    return check(folder)


def test_orbax():
    assert orbax("1", committed=True) == WHOLE
    assert orbax("2.orbax-checkpoint-tmp", committed=True)[0] == "torn"
    assert orbax("2.orbax-checkpoint-tmp-1700", committed=False)[0] == "torn"
    assert orbax("2", committed=False)[0] == "unchecked"
    put("1/commit_success.txt", "done")
    assert check("2") == ("torn", "it has no commit_success.txt")
    put("3/default.orbax-checkpoint-tmp/_METADATA", "{}")
    assert check("3")[0] == "torn"


def test_peft_ends_with_its_settings():
    put("step/adapter_model.bin")
    assert check("step") == ("torn", "it has no adapter_config.json")
    put("step/adapter_config.json", "{}")
    assert check("step") == WHOLE


def test_a_whole_file_that_was_not_yet_given_its_name():
    put("last.pt.tmp")
    assert check("last.pt.tmp") == ("torn", "it has the name of an unfinished save")


def trainer(folder, ranks=1, age=0):
    names = [
        "pytorch_model.bin",
        "optimizer.pt",
        *(f"rng_state_{rank}.pth" for rank in range(ranks)),
    ]
    for name in names:
        put(f"{folder}/{name}")
    put(f"{folder}/trainer_state.json", "{}")
    for path in Path(folder).iterdir():
        os.utime(path, (time.time() - age,) * 2)


def test_a_rank_that_did_not_write_its_random_state():
    trainer("checkpoint-1", ranks=2)
    trainer("checkpoint-2", ranks=1)
    assert check("checkpoint-2") == (
        "unchecked",
        "it has no rng_state_1.pth, as the one before it has",
    )


def test_a_save_that_was_cut_short_over_an_older_runs_checkpoint():
    trainer("out/checkpoint-5", age=3600)
    command = job("if attempt == 1: save('out/checkpoint-5/pytorch_model.bin'); die()")
    done = run("--restarts", 1, *RESUME, "--", *command)
    assert starts()[1] == (None, None)
    assert "checkpoint-5: pytorch_model.bin is newer than trainer_state.json" in done.stderr
