"""Ranks that take no step, but tell the supervisor of the windows in a JSON file.

The file has a list with, for each rank, its "rank", its "windows", and any other key of the message.
"""

import json
import multiprocessing
import sys
import time
from pathlib import Path

from _rerail import link


def tell(own, size, together):
    link.send("hello", rank=own.pop("rank"), world_size=size)
    for window in own.pop("windows"):
        link.send("steps", count=window["last"])
        link.send("pace", window=window, **own)
        together.wait()
    together.wait()
    together.wait()


ranks = json.loads(Path(sys.argv[1]).read_text())
size = int(sys.argv[2]) if sys.argv[2:] else len(ranks)
forks = multiprocessing.get_context("fork")
together = forks.Barrier(len(ranks) + 1)
for own in ranks:
    forks.Process(target=tell, args=(own, size, together), daemon=True).start()
for _ in range(len(ranks[0]["windows"]) + 1):
    together.wait()
print("told", flush=True)
while not Path(f"{sys.argv[1]}.judged").exists():
    time.sleep(0.05)
together.wait()
for child in multiprocessing.active_children():
    child.join()
