"""Runs each argument as a case of sized.py, in a child of its own, for one import of PyTorch.

A case leaves its output in CASE.log, and its process id and exit status in CASE.status.
"""

import gc
import logging
import os
import sys
from pathlib import Path

import sized

# As in tests/jobs/cheap_forks.py, which is not in the bundle.
sys.modules["triton"] = None
logging.getLogger("torch.utils.flop_counter").disabled = True  # It would remark on that.
import torch._dynamo  # noqa: E402, F401

gc.freeze()

for case in sys.argv[1:]:
    child = os.fork()
    if not child:
        with open(f"{case}.log", "w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        sized.main(*case.split())
        break
    Path(f"{case}.status").write_text(f"{child} {os.waitstatus_to_exitcode(os.wait()[1])}")
