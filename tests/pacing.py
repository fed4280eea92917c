"""Runs many jobs of tests/jobs/paced.py for one import of PyTorch, each under its own rerail."""

import contextlib
import itertools
import json
import select
import subprocess
import threading
import time
from pathlib import Path

from guard import PYTHON, started
from support import PATIENCE, ROOT, rerail_json, wait_until


class Trainer:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.names = itertools.count()
        self.heard = set()
        self.ordering = threading.Lock()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for line in self.process.stdout:
            self.heard.add(line.strip())

    def warnings(self, until_warned=False, **plan):
        """Of one job, as `rerail status` gives them. Several threads may call it at once."""
        name = f"job{next(self.names)}"
        store = self.folder / name
        waits = ["sh", "-c", 'echo "$RERAIL_CHANNEL"; read -r line']
        with started("--dir", store, "--name", name, "--", *waits, stdin=subprocess.PIPE) as guard:
            order = {"name": name, "channel": guard.stdout.readline().strip(), **plan}
            with self.ordering:
                print(json.dumps(order), file=self.process.stdin, flush=True)
            wait_until(
                lambda: (
                    (select.select([guard.stderr], [], [], 0.2)[0] and until_warned)
                    or {name, f"{name} failed"} & self.heard
                )
            )
            assert f"{name} failed" not in self.heard, plan
            found = wait_for_judgement("--dir", store, name)["warnings"]
            (self.folder / f"{name}.judged").touch()
            guard.communicate("\n", PATIENCE)
        return found


def wait_for_judgement(*run):
    """The supervisor judges at most ten times a second, and always before it answers."""
    time.sleep(0.15)
    return rerail_json("status", *run)


@contextlib.contextmanager
def trainer(folder, **options):
    command = ["--no-record", "--", PYTHON, ROOT / "tests/jobs/paced.py"]
    with started(*command, stdin=subprocess.PIPE, stderr=None, cwd=folder, **options) as process:
        yield Trainer(process, Path(folder))
