"""Real jobs in a real memory cgroup, which write to a small real file system. Both need root."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support import PATIENCE, RERAIL, ROOT

# The habits of tests/jobs/uses_memory_and_disk.py, with the warning that each must get.
JOBS = {
    "steady": None,
    "warm_up": None,
    "random_cache": None,
    "outputs_of_an_epoch": None,
    "ever_larger_batches": None,
    "copy_on_write": None,
    "rotates_checkpoints": None,
    "overwrites_a_checkpoint": None,
    "leak": "host.oom",
    "leak_of_graphs": "host.oom",
    "worker_leak": "host.oom",
    "keeps_every_checkpoint": "host.disk-full",
    "dumps_each_step": "host.disk-full",
}


class NeedsRoot(Exception):
    pass


@contextlib.contextmanager
def small_disk(mebibytes):
    """Gives a folder, and the words that start a command for which it is a file system that small."""
    with tempfile.TemporaryDirectory() as folder:
        mount = f'mount -t tmpfs -o size={mebibytes}m none "$0" && exec "$@"'
        words = ["unshare", "--mount", "sh", "-c", mount, folder]
        if subprocess.run([*words, "true"], capture_output=True).returncode:
            raise NeedsRoot("no file system can be mounted here")
        yield folder, words


@contextlib.contextmanager
def small_cgroup(mebibytes):
    """Gives the words that start a command in it."""
    lines = Path("/proc/self/cgroup").read_text().splitlines()
    own = dict(line.split(":", 2)[1:] for line in lines)
    parent = f"/memory{own['memory']}" if "memory" in own else own.get("", "")
    group = Path(f"/sys/fs/cgroup{parent}/rerail-test-{os.getpid()}")
    limit = "memory.limit_in_bytes" if "memory" in own else "memory.max"
    try:
        try:
            group.mkdir()
            (group / limit).write_text(str(mebibytes << 20))
        except OSError as error:
            raise NeedsRoot(f"no memory cgroup can be made here: {error}") from error
        swap = "memory.swappiness" if "memory" in own else "memory.swap.max"
        with contextlib.suppress(OSError):
            (group / swap).write_text("0")
        yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', group / "cgroup.procs"]
    finally:
        with contextlib.suppress(OSError):
            group.rmdir()


def said(errors):
    """The ids of the warnings that were said, in order."""
    return re.findall(r"^rerail: warning\[(.+?)\]", errors, re.MULTILINE)


def warnings_of(habit):
    with small_disk(42) as (folder, on_disk), small_cgroup(1300) as in_cgroup:
        job = [sys.executable, ROOT / "tests/jobs/uses_memory_and_disk.py", habit, "22", folder]
        command = [*in_cgroup, *on_disk, RERAIL, "run", "--no-record", "--", *job]
        done = subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert done.returncode == 0, done.stderr
    return said(done.stderr)
