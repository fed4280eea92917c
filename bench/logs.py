"""Writes the logs that the benchmark and the tests of the caps read."""

from __future__ import annotations

import itertools
import random
from pathlib import Path
from typing import Iterable, Iterator

MB = 1_000_000
RANKS = 512
CULPRIT = 301
TORCH = "/opt/venv/lib/python3.12/site-packages/torch"
CRASH = f"""\
Traceback (most recent call last):
  File "/srv/lm/pretrain.py", line 88, in <module>
    logits = model(tokens)
  File "{TORCH}/nn/modules/linear.py", line 125, in forward
    return F.linear(input, self.weight, self.bias)
torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 5 has a total \
capacity of 79.19 GiB of which 900.00 MiB is free. Including non-PyTorch memory, this process has \
78.30 GiB memory in use. Of the allocated memory 76.80 GiB is allocated by PyTorch, and 410.00 MiB \
is reserved by PyTorch but unallocated.
"""


def training(rng: random.Random) -> Iterator[str]:
    for step in itertools.count(1):
        rank = rng.randrange(RANKS)
        loss = 2 + rng.random()
        yield (
            f"{rank:3}: 2026-05-11 03:{step // 60 % 60:02}:{step % 60:02},{step % 1000:03} INFO "
            f"step {step} loss {loss:.4f} grad_norm {rng.random():.3f} nan_steps 0 "
            f"tokens/s {rng.randrange(9000, 9900)} memory allocated 61.2 GiB\n"
        )
        yield (
            f"{rank:3}: gpu{rank // 8}:{7000 + rank}:{9000 + rank} [{rank % 8}] NCCL INFO "
            f"ReduceScatter: opCount {step:x} recvbuff {rng.getrandbits(46):#x} datatype 9\n"
        )
        yield f"\rtrain: {step % 100:3}%|███▎      | {step}/900000 [1:10:02, loss={loss:.3f}]\n"
        if step % 64 == 0:
            yield f"{rank:3}: {TORCH}/utils/checkpoint.py:87: FutureWarning: pass use_reentrant\n"


def waiting(rng: random.Random, ranks: Iterable[int]) -> Iterator[str]:
    for rank in itertools.cycle(ranks):
        yield (
            f"{rank:3}: [rank{rank}]:[E511 04:20:11.{rng.randrange(10**9):09} "
            f"ProcessGroupNCCL.cpp:629] [Rank {rank}] Watchdog caught collective operation "
            "timeout: WorkNCCL(SeqNum=7741, OpType=ALLGATHER, NumelIn=1024, NumelOut=524288, "
            "Timeout(ms)=600000) ran for 600012 milliseconds before timing out.\n"
        )
        for depth in range(10):
            yield (
                f"{rank:3}: frame #{depth}: c10d::Watchdog::run() + {rng.getrandbits(12):#x} "
                f"({rng.getrandbits(46):#x} in {TORCH}/lib/libtorch_cuda.so)\n"
            )


def repeated(pieces: Iterable[str], size: float) -> Iterator[bytes]:
    """About `size` bytes. Making them all afresh would take longer than reading them."""
    block = "".join(itertools.islice(pieces, min(20_000, int(size) // 200 + 1))).encode()
    return itertools.repeat(block, max(1, round(size / len(block))))


def cluster_job(size: float) -> Iterator[bytes]:
    """One of 512 ranks runs out of GPU memory, late in the log, and the rest time out."""
    rng = random.Random(7)
    yield from repeated(training(rng), size * 0.9)
    yield b"".join(b"%d: %s" % (CULPRIT, line) for line in crash_of(CULPRIT).splitlines(True))
    others = (rank for rank in range(RANKS) if rank != CULPRIT)
    yield from repeated(waiting(rng, others), size * 0.1)


def bars(rng: random.Random) -> Iterator[str]:
    total = 20_000
    for step in itertools.count(1):
        done = step % total
        bar = ("█" * (done * 30 // total) + "▌").ljust(30)
        yield (
            f"\rEpoch {step // total}: {done * 100 // total:3}%|{bar}| {done}/{total} "
            f"[{done // 600:02}:{done // 10 % 60:02}<21:07, {9 + rng.random():.2f}it/s, "
            f"loss={2 + rng.random() / 4:.3f}, lr=0.0003]"
        )
        if step % 500 == 0:
            yield f"\nstep {step}: val_loss {2 + rng.random() / 4:.4f}\n"


# What a healthy job may print again and again, and how often.
PLAIN_WARNINGS = {
    f"{TORCH}/utils/checkpoint.py:87: UserWarning: pass use_reentrant explicitly\n"
    "{rank:3}:   warnings.warn(": 30,
    "/srv/lm/model.py:{number}: FutureWarning: `torch.cuda.amp.autocast` is deprecated": 20,
    "2026-05-11 03:10:{second:02},{number:03} WARNING sample {number} is too long and was cut": 20,
    "[rank{rank}]:W0511 03:10:{second:02}.{number:06} torch/_dynamo/convert_frame.py:{number}] "
    "torch._dynamo hit config.recompile_limit (8)": 15,
    "wandb: WARNING Tried to log to step {number} that is less than the current step": 10,
}
# These are known to a rule, or hold a word such as "Error", so rerail has to read each of them.
ALARMING_WARNINGS = {
    "gpu{rank}:7000:9000 [0] transport/net_ib.cc:131 NCCL WARN NET/IB : Got async event : "
    "client reregistration": 1,
    "2026-05-11 03:10:{second:02},{number:03} WARNING Retrying (Retry(total=4)) after connection "
    "broken by 'ReadTimeoutError(\"Read timed out.\")': /shards/{number}.tar": 1,
    "E0511 03:10:{second:02}.{number:06} cuda_dnn.cc:8310] Unable to register cuDNN factory: "
    "Attempting to register factory for plugin cuDNN when one has already been registered": 1,
    "[W511 03:10:{second:02}.{number:09} socket.cpp:697] [c10d] The client socket has failed to "
    "connect to [gpu0]:29500 (errno: 111 - Connection refused).": 1,
    "[deepspeed] OVERFLOW! Rank {rank} Skipping step. Attempted loss scale: 65536, reducing to "
    "32768": 1,
}


def warnings(rng: random.Random, kinds: dict[str, int]) -> Iterator[str]:
    forms, weights = list(kinds), list(kinds.values())
    for step in itertools.count(1):
        for form in rng.choices(forms, weights, k=9):
            rank = rng.randrange(RANKS)
            line = form.format(rank=rank, second=step % 60, number=rng.randrange(1000))
            yield f"{rank:3}: {line}\n"
        yield f"  0: step {step} loss {2 + rng.random() / 4:.4f}\n"


def ending_in_a_crash(pieces: Iterable[str], size: float) -> Iterator[bytes]:
    yield from repeated(pieces, size)
    yield b"\n" + crash_of(CULPRIT)


def crash_of(rank: int) -> bytes:
    return "".join(f"[rank{rank}]: {line}\n" for line in CRASH.splitlines()).encode()


def job_of_bars(size: float) -> Iterator[bytes]:
    return ending_in_a_crash(bars(random.Random(7)), size)


def job_of_warnings(size: float) -> Iterator[bytes]:
    kinds = {**PLAIN_WARNINGS, **ALARMING_WARNINGS}
    return ending_in_a_crash(warnings(random.Random(7), kinds), size)


def job_of_plain_warnings(size: float) -> Iterator[bytes]:
    return ending_in_a_crash(warnings(random.Random(7), PLAIN_WARNINGS), size)


def newlines(size: float) -> Iterator[bytes]:
    return itertools.repeat(b"\n" * MB, round(size / MB))


def log_of_rank(rank: int, size: float) -> Iterator[bytes]:
    """What one rank of `cluster_job` writes to a file of its own."""
    rng = random.Random(rank)
    yield from repeated((line[5:] if line[3] == ":" else line for line in training(rng)), size)
    timed_out = itertools.islice(waiting(rng, [rank]), 11)
    yield crash_of(rank) if rank == CULPRIT else "".join(line[5:] for line in timed_out).encode()


def write_rank_logs(folder: Path, size: float, ranks: int = RANKS) -> Path:
    folder.mkdir()
    for rank in range(ranks):
        write(folder / f"rank{rank}.log", log_of_rank(rank, size / ranks))
    return folder


def write_jobs(folder: Path, count: int) -> Path:
    """Short logs of single jobs. A third finish, a third crash and a third time out."""
    folder.mkdir()
    rng = random.Random(7)
    start = "".join(itertools.islice(training(rng), 100)).encode()
    for job in range(count):
        rank = job % RANKS
        timed_out = "".join(itertools.islice(waiting(rng, [rank]), 11)).encode()
        ending = (b"Training completed\n", crash_of(rank), timed_out)[job % 3]
        write(folder / f"slurm-{job}.out", [start, ending])
    return folder


def fifty_lines() -> Iterator[bytes]:
    lines = itertools.islice(training(random.Random(7)), 50 - CRASH.count("\n"))
    yield ("".join(lines) + CRASH).encode()


def line_of_filler(size: float) -> Iterator[bytes]:
    yield from repeated(itertools.repeat("x" * 200), size)
    yield CRASH.splitlines()[-1].encode()


def line_of_errors(size: float) -> Iterator[bytes]:
    error = "RuntimeError: CUDA error: an illegal memory access was encountered "
    return repeated(itertools.repeat(error), size)


def line_of_frames(size: float) -> Iterator[bytes]:
    yield b"Traceback (most recent call last): "
    yield from repeated((f'File "/srv/a.py", line {n}, in f f() ' for n in range(1, 10**6)), size)
    yield b"KeyError: 'label'"


def distinct_errors(count: int, ranks: int) -> Iterator[bytes]:
    for number in range(count):
        yield b"[rank%d]: Shard%dError: cannot use sample %d\n" % (number % ranks, number, number)


def deep_traceback(frames: int) -> Iterator[bytes]:
    yield b"Traceback (most recent call last):\n"
    for depth in range(1, frames + 1):
        yield b'  File "/srv/tree.py", line %d, in walk\n    return walk(node.child)\n' % depth
    yield b"RecursionError: maximum recursion depth exceeded\n"


def write(path: Path, pieces: Iterable[bytes]) -> Path:
    with path.open("wb") as file:
        file.writelines(pieces)
    return path
