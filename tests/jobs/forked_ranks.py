"""A launcher that imports PyTorch once, and forks the ranks. It ends them as torchrun does.

forked_ranks.py RANKS SCRIPT [ARGUMENT]
forked_ranks.py --dumps FOLDER:RANKS:SCRIPT:ARGUMENT...

The second form runs each job until it stands still or fails. It leaves PyTorch's own dumps in
FOLDER/pickle and FOLDER/json, and the job's output in FOLDER/job.log.
"""

import os
import runpy
import signal
import sys
import threading
import time
from pathlib import Path

import cheap_forks  # noqa: F401
import torch
import torch._inductor
import torch.distributed as dist

C10D = torch._C._distributed_c10d
POLL_SECONDS = 0.1
STILL_LOOKS = 10


def dump(folder, rank):
    for name, data in (("pickle", C10D._dump_fr_trace()), ("json", C10D._dump_fr_trace_json())):
        partial = folder / f"{name}-{rank}-{threading.get_ident()}"
        partial.write_bytes(data)
        partial.rename(folder / name / f"trace_{rank}{'.json' * (name == 'json')}")


def dump_when_asked(folder, rank):
    while not dist.is_initialized() and not (folder / "dump").exists():
        time.sleep(POLL_SECONDS)
    (folder / f"joined-{rank}").touch()
    while not (folder / "dump").exists():
        time.sleep(POLL_SECONDS)
    dump(folder, rank)


def be_rank(rank, size, port, command, folder):
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(size))
    os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port))
    sys.argv = command
    if folder:
        log = os.open(folder / "job.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        threading.Thread(target=dump_when_asked, args=(folder, rank), daemon=True).start()
    try:
        runpy.run_path(command[0], run_name="__main__")
    finally:
        if folder:
            dump(folder, rank)
    sys.exit()


def start(size, command, folder=None):
    store = dist.TCPStore("127.0.0.1", 0, is_master=True, wait_for_workers=False)
    port = store.port
    del store
    return [os.fork() or be_rank(rank, size, port, command, folder) for rank in range(size)]


def reap(living):
    """Returns whether one of those that have ended had failed."""
    ended = [(pid, status) for pid, status in (os.waitpid(p, os.WNOHANG) for p in living) if pid]
    living[:] = [pid for pid in living if pid not in dict(ended)]
    return any(status for _, status in ended)


def end(living):
    for pid in living:
        os.kill(pid, signal.SIGTERM)
    for pid in living:
        os.waitpid(pid, 0)


def launch(size, command):
    living, failed = start(size, command), False
    while living and not failed:
        time.sleep(POLL_SECONDS)
        failed = reap(living)
    end(living)
    return int(failed)


def activity(living):
    """How often each main thread has gone to sleep, or None while any thread has work to do."""
    try:
        threads = [path for pid in living for path in Path(f"/proc/{pid}/task").iterdir()]
        states = {path: (path / "status").read_text() for path in threads}
    except OSError:
        return None
    if any("(sleeping)" not in state for state in states.values()):
        return None
    return [states[Path(f"/proc/{pid}/task/{pid}")].split("\nvoluntary")[1] for pid in living]


def collect_dumps(folder, size, command):
    for name in ("pickle", "json"):
        (folder / name).mkdir(parents=True)
    living, before, still = start(size, command, folder), None, 0
    pids = list(living)
    # Until then a rank may be asleep between two tries to connect.
    while len(living) == size and len(list(folder.glob("joined-*"))) < size:
        time.sleep(POLL_SECONDS)
        reap(living)
    while living and still < STILL_LOOKS:
        time.sleep(POLL_SECONDS)
        reap(living)
        now = activity(living)
        if now:
            still, before = still + 1 if now == before else 0, now
    (folder / "dump").touch()
    while any(not (folder / f"json/trace_{pids.index(pid)}.json").exists() for pid in living):
        time.sleep(POLL_SECONDS)
        reap(living)
    end(living)
    (folder / "dump").unlink()


if sys.argv[1] != "--dumps":
    sys.exit(launch(int(sys.argv[1]), sys.argv[2:]))
for job in sys.argv[2:]:
    place, ranks, *words = job.split(":")
    collect_dumps(Path(place), int(ranks), words)
