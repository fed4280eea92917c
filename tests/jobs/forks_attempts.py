"""Imports a framework once, and runs each attempt that it is sent in a forked copy of itself.

A request is a line of JSON with the folder, the script's words and the variables to set. The
answer is the attempt's status. The copy runs the script and ends as any Python does.
What its hook reports goes to the file `reports`.
"""

import gc
import importlib
import json
import os
import runpy
import sys

import cheap_forks  # noqa: F401


def report(kind, **fields):
    with open(os.path.join(request["folder"], "reports"), "a") as file:
        file.write(json.dumps({"kind": kind, **fields}, default=str) + "\n")


sys.modules["_rerail.link"].report = report
for name in sys.argv[1:]:
    importlib.import_module(name)
gc.freeze()

for line in sys.stdin:
    request = json.loads(line)
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    os.chdir(request["folder"])
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, name in ((1, "output"), (2, "errors")):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    os.environ.update(request["variables"])
    importlib.reload(sys.modules["_rerail.probes.rescue.settings"])
    sys.argv = request["words"]
    runpy.run_path(sys.argv[0], run_name="__main__")
    break
