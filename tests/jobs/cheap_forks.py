"""Import this in a job that forks a child for each case. A child then starts and ends quickly."""

import gc
import logging
import sys

# Nothing here compiles a kernel, and Triton would complain at exit of what is frozen below.
sys.modules["triton"] = None
logging.getLogger("torch.utils.flop_counter").disabled = True  # It would remark on that.

# Each child would import this at its first optimizer.
import torch._dynamo  # noqa: E402, F401

# Or each child's exit would walk, and so copy, all that has been imported.
gc.freeze()
