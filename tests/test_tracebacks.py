"""How tracebacks are read. Those that Python and PyTorch can print here are the real ones."""

import subprocess
import sys
from pathlib import Path

import pytest
from forms import FORMS
from support import explain, rerail_json, script

SITE = "/env/lib/python3.12/site-packages"
SHAPE = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (8x3 and 4x2)"
CRASH = f"""\
Traceback (most recent call last):
  File "/srv/train.py", line 90, in <module>
    main()
  File "/srv/model.py", line 31, in forward
    return self.head(x)  # was: CUDA out of memory. Tried to allocate 2.00 GiB
  File "{SITE}/torch/nn/modules/linear.py", line 125, in forward
    return F.linear(input, self.weight, self.bias)
{SHAPE}
"""
FRAME = {"file": "/srv/model.py", "line": 31, "function": "forward"}


def behind(prefix, log):
    return "".join(f"{prefix}{line}\n" for line in log.splitlines())


def cause_of(source, *command):
    done = subprocess.run([sys.executable, *command, script(source)], capture_output=True)
    assert done.returncode != 0
    return explain(done.stderr)["cause"]


def place(cause):
    return cause["id"], cause["frame"]["line"], cause["frame"]["function"]


@pytest.mark.parametrize(
    ("prefix", "rank", "kind", "host"),
    [
        ("", None, None, None),
        ("  7: ", 7, "task", None),
        ("[default2]:", 2, "local", None),
        ("[rank7]: ", 7, "global", None),
        ("[rank: 7] ", 7, "global", None),
        ("[1,7]<stderr>:", 7, "global", None),
        ("\x1b[36m(Worker pid=12, ip=10.0.0.3)\x1b[0m ", None, None, "10.0.0.3"),
        ("node3: ", None, None, "node3"),
        ("[pod/trainer-0/main] ", None, None, "trainer-0"),
        ("trainer-1  | ", None, None, "trainer-1"),
        ("2026-03-04T10:00:07.1234567Z ", None, None, None),
        (" 1: [default2]:[rank10]: ", 10, "global", None),
        ("2026-03-04T10:00:07Z node3: [default2]:", 2, "local", "node3"),
        ("ERROR 03-04 10:00:07 [core.py:387] ", None, None, None),
        ("(VllmWorker rank=1 pid=9) ERROR 03-04 10:00:07 worker.py:23] ", 1, "global", None),
        ("[rank3]:E0304 10:00:07.120000 81 torch/errors.py:12] ", 3, "global", None),
        ("wandb: ERROR ", None, None, None),
        ("\x1b[34m\x1b[1mwandb\x1b[0m: \x1b[32m\x1b[41mERROR\x1b[0m ", None, None, None),
    ],
)
def test_a_traceback_behind_a_prefix(prefix, rank, kind, host):
    verdict = explain(behind(prefix, CRASH))
    cause = verdict["cause"]
    assert (cause["id"], cause["line"], cause["text"]) == ("model.shape", 8, SHAPE)
    assert (cause["rank"], cause["rank_kind"], cause["host"]) == (rank, kind, host)
    assert cause["frame"] == FRAME
    assert verdict["also"] == []


def test_nccl_names_the_host_and_local_rank():
    line = "node3:40:50 [1] init.cc:9 NCCL WARN Duplicate GPU detected : rank 1 and rank 0 both on"
    cause = explain(f"{line} CUDA device 7000\n")["cause"]
    assert (cause["id"], cause["host"]) == ("dist.duplicate-gpu", "node3")


def test_a_traceback_logged_as_a_warning_is_no_failure():
    caught = CRASH.replace("<module>", "retry")
    assert explain(behind("WARNING 03-04 10:00:07 [pool.py:12] ", caught))["cause"] is None


@pytest.mark.parametrize("log", [CRASH, SHAPE])
def test_an_error_glued_to_a_progress_bar(log):
    bar = "\r 10%|#    | 1/10 [00:01<00:09]\r 20%|##   | 2/10 [00:02<00:08]"
    cause = explain((bar + log).encode())["cause"]
    assert (cause["id"], cause["text"], cause["line"]) == (
        "model.shape",
        SHAPE,
        log.count("\n") or 1,
    )


def test_ranks_glued_into_one_line():
    first = behind("[rank0]: ", "saving\n" * 8).splitlines()
    second = behind("[rank1]: ", CRASH).splitlines()
    cause = explain("".join(f"{a}{b}\n" for a, b in zip(first, second)))["cause"]
    assert (cause["id"], cause["rank"], cause["frame"]) == ("model.shape", 1, FRAME)


@pytest.mark.parametrize(
    "library",
    [
        "/usr/lib/python3/dist-packages/yaml/parser.py",
        "/opt/conda/lib/python3.11/json/decoder.py",
        r"C:\Users\me\env\Lib\site-packages\torch\nn\linear.py",
        "<frozen importlib._bootstrap>",
        "/tmp/torchinductor_me/ab/cab.py",
        "h5py/h5f.pyx",
        "pyarrow/error.pxi",
    ],
)
def test_the_frame_is_the_innermost_of_the_users_own(library):
    log = CRASH.replace(f"{SITE}/torch/nn/modules/linear.py", library)
    assert explain(log.encode())["cause"]["frame"] == FRAME


CLONED = [
    "/work/Megatron-LM/megatron/core/transformer/attention.py",
    "/work/verl/verl/workers/actor/dp_actor.py",
    "verl/trainer/ppo/ray_trainer.py",
    r"D:\code\mmdetection\mmdet\models\detectors\base.py",
    "/work/transformers/src/transformers/trainer.py",
]


@pytest.mark.parametrize("form", ["indented", "jupyter-old", "rich-160"])
@pytest.mark.parametrize("framework", CLONED)
def test_the_users_frame_wins_over_a_cloned_framework(framework, form):
    log = CRASH.replace(f"{SITE}/torch/nn/modules/linear.py", framework)
    assert explain(FORMS[form](log))["cause"]["frame"] == FRAME


@pytest.mark.parametrize("framework", CLONED)
def test_a_cloned_framework_is_the_frame_where_there_is_no_other(framework):
    log = CRASH.replace("/srv/train.py", "/work/mmdetection/tools/train.py")
    cause = explain(log.replace("/srv/model.py", framework).encode())["cause"]
    assert cause["frame"] == {**FRAME, "file": framework}


@pytest.mark.parametrize("file", ["/work/verl/reward.py", "/work/megatron/my_model.py"])
def test_a_script_at_the_top_of_a_clone_is_the_users(file):
    cause = explain(CRASH.replace("/srv/model.py", file))["cause"]
    assert cause["frame"] == {**FRAME, "file": file}


@pytest.mark.parametrize(("caller", "line"), [("/srv/train.py", 3), (CLONED[1], 2)])
def test_a_cloned_framework_in_faulthandlers_order(caller, line):
    log = f"""\
        Fatal Python error: Segmentation fault

        Current thread 0x00007f01 (most recent call first):
          File "{SITE}/torch/nn/modules/linear.py", line 1 in forward
          File "{CLONED[0]}", line 2 in forward
          File "{caller}", line 3 in step
          File "{caller}", line 4 in <module>
    """
    assert explain(log)["cause"]["frame"]["line"] == line


def test_there_is_no_frame_where_none_is_the_users():
    assert explain(CRASH.replace("/srv/", f"{SITE}/tool/"))["cause"]["frame"] is None


@pytest.mark.parametrize("link", ["", " from error"])
def test_a_chain_is_explained_by_its_specific_error(link):
    cause = cause_of(f"""\
        def load():
            open("shard-0.tar")
        try:
            load()
        except OSError as error:
            raise RuntimeError("could not start"){link}
    """)
    assert place(cause) == ("data.missing-file", 2, "load")


def test_a_long_chain_keeps_its_first_error():
    cause = cause_of("""\
        def load(depth):
            try:
                load(depth - 1) if depth else open("shard-0.tar")
            except Exception as error:
                raise RuntimeError(f"layer {depth}") from error
        load(20)
    """)
    assert place(cause) == ("data.missing-file", 3, "load")


@pytest.mark.parametrize(
    "statement", ["raise StopIteration", "raise queue.Empty", "assert not queue", "1 +"]
)
def test_exceptions_of_any_name(statement):
    cause = cause_of(f"import queue\n{statement}\n")
    assert cause["frame"]["line"] == 2
    assert cause["text"].split(":")[0].endswith(("StopIteration", "Empty", "Error"))


@pytest.mark.skipif(sys.version_info < (3, 11), reason="exception groups came with Python 3.11")
def test_an_exception_group_is_explained_by_its_member():
    cause = cause_of("""\
        import asyncio
        async def fetch():
            open("shard-0.tar")
        async def main():
            async with asyncio.TaskGroup() as group:
                group.create_task(fetch())
        asyncio.run(main())
    """)
    assert place(cause) == ("data.missing-file", 3, "fetch")
    assert cause["text"].startswith("FileNotFoundError")


def test_faulthandler_lists_the_innermost_frame_first():
    source = """\
        import ctypes
        def read():
            ctypes.string_at(0)
        read()
    """
    assert place(cause_of(source, "-X", "faulthandler")) == ("host.native-crash", 3, "read")


def test_a_pool_passes_on_its_workers_error():
    cause = cause_of("""\
        import concurrent.futures
        def read(name):
            return {}[name]
        if __name__ == "__main__":
            concurrent.futures.ProcessPoolExecutor(1).submit(read, "label").result()
    """)
    assert place(cause) == ("python.exception", 3, "read")


def test_a_loader_passes_on_its_workers_error():
    cause = cause_of("""\
        import torch
        class Shards(list):
            def __getitem__(self, index):
                return {}["label"]
        if __name__ == "__main__":
            next(iter(torch.utils.data.DataLoader(Shards([0]), num_workers=1)))
    """)
    assert place(cause) == ("python.exception", 4, "__getitem__")
    assert cause["text"] == "KeyError: 'label'"


def test_ignored_exceptions_and_threads_are_no_failure():
    source = """\
        import threading
        class Leaky:
            def __del__(self):
                open("shard-0.tar")
        Leaky()
        threading.Thread(target=lambda: 1 / 0).start()
    """
    done = subprocess.run([sys.executable, script(source)], capture_output=True, check=True)
    assert done.stderr.count(b"Traceback") == 2
    assert explain(done.stderr)["cause"] is None


def test_a_cpp_abort_is_read_with_its_frames():
    abort = f"""\
        terminate called after throwing an instance of 'c10::Error'
          what():  CUDA error: an illegal memory access was encountered
        Exception raised from c10_cuda_check_implementation at CUDAException.cpp:43 (most recent):
        frame #0: c10::Error::Error(std::string) + 0x57 (0x7f01 in {SITE}/torch/lib/libc10.so)
    """
    cause = explain(abort)["cause"]
    assert (cause["id"], cause["line"]) == ("cuda.illegal-access", 2)
    assert cause["text"] == "c10::Error: CUDA error: an illegal memory access was encountered"


def test_a_traceback_that_is_cut_off_is_still_a_failure():
    cause = explain(CRASH[: CRASH.index(SHAPE)])["cause"]
    assert (cause["id"], cause["frame"]) == ("unknown", FRAME)


def test_a_crash_deep_in_a_log_has_its_line_number():
    cause = explain("step 1 loss 2.0\n" * 50_000 + CRASH)["cause"]
    assert (cause["line"], cause["frame"]) == (50_008, FRAME)


def test_torchruns_log_folder_is_one_job():
    job = script("""\
        import os, time
        if os.environ["RANK"] == "1":
            {}["label"]
        time.sleep(200)
    """)
    launch = ["torchrun", "--standalone", "--nproc-per-node=2", "--log-dir=logs", "--redirects=3"]
    assert subprocess.run([*launch, job], capture_output=True).returncode != 0
    cause = rerail_json("explain", "logs")["cause"]
    assert (*place(cause), cause["rank"]) == ("python.exception", 3, "<module>", 1)
    assert cause["file"].endswith("attempt_0/1/stderr.log")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_folder_leaves_out_code_and_earlier_attempts():
    other = "OSError: [Errno 28] No space left on device\n"
    write(
        {
            "logs/attempt_9/0/stderr.log": other,
            "logs/attempt_10/0/stderr.log": "",
            "logs/attempt_10/2/stderr.log": CRASH,
            "logs/train.py": other,
        }
    )
    Path("logs/latest").symlink_to(".")
    verdict = rerail_json("explain", "logs")
    assert (verdict["cause"]["id"], verdict["cause"]["rank"]) == ("model.shape", 2)
    assert verdict["also"] == []


def test_a_file_for_each_rank():
    peer = CRASH.replace(SHAPE, "RuntimeError: [gloo/transport/tcp] Connection closed by peer")
    write({f"logs/rank{rank}.log": CRASH if rank == 10 else peer for rank in range(12)})
    for paths in (["logs"], sorted(Path("logs").iterdir())):
        verdict = rerail_json("explain", *paths)
        assert (verdict["cause"]["id"], verdict["cause"]["rank"]) == ("model.shape", 10)
        assert [symptom["count"] for symptom in verdict["symptoms"]] == [11]


@pytest.mark.parametrize("order", [("7.out", "7.err"), ("7.err", "7.out")])
def test_slurms_two_files_are_one_job(order):
    steps = "".join(f"step {step} loss 2.{step}\n" for step in range(50))
    write({"7.out": steps + "Job finished\n", "7.err": CRASH})
    cause = rerail_json("explain", *order)["cause"]
    assert (cause["id"], cause["file"], cause["line"]) == ("model.shape", "7.err", 8)


@pytest.mark.parametrize(
    "name",
    [
        "tracker.errors.Error",
        "cv2.error",
        "StopIteration",
        "UnknownError (see above for traceback)",
    ],
)
def test_these_exceptions_need_no_traceback(name):
    assert explain(f"{name}: it did not work\n")["outcome"] == "failed"
    assert explain("Error: 0.25\n")["cause"] is None
