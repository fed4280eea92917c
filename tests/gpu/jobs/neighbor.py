"""neighbor.py SHARE: holds that share of the card, or "all" of it, until its input closes.

Each line of input makes it take one more hundredth, if there is room. It calls the driver itself,
which saves the start of PyTorch.
"""

import sys
from ctypes import CDLL, byref, c_size_t, c_void_p

cuda, context, free, total = CDLL("libcuda.so.1"), c_void_p(), c_size_t(), c_size_t()


def take(size):
    """Returns whether there was room."""
    return not cuda.cuMemAlloc_v2(byref(c_void_p()), c_size_t(int(size)))


assert not cuda.cuInit(0)
assert not cuda.cuDevicePrimaryCtxRetain(byref(context), 0)
assert not cuda.cuCtxSetCurrent(context)
assert not cuda.cuMemGetInfo_v2(byref(free), byref(total))
# "all" leaves less than a context needs.
assert take(free.value - (64 << 20) if sys.argv[1] == "all" else float(sys.argv[1]) * total.value)
print("ready", flush=True)
for _ in sys.stdin:
    take(total.value / 100)
