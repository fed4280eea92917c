"""Ways to make CUDA fail for real, on a simulated card or a real one. Each of them raises.

Run as a script, it calls the function that its argument names.
"""

import sys
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).resolve().parents[2]))
import simulated


def run_kernel(statement):
    source = f"template <typename T> T fault(T x) {{ {statement}; return x; }}"
    torch.cuda.jiterator._create_jit_fn(source)(torch.empty(1, device="cuda"))


def break_context(error, launch=lambda: torch.ones(1, device="cuda"), **how):
    """A simulated kernel does nothing wrong by itself, so there the error is planted on it."""
    if simulated.is_on():
        simulated.plant(error, **how)
    launch()
    torch.cuda.synchronize()


def unknown_error():
    # No kernel gives "unknown error" on a sound card. A trap gives the nearest, a launch failure.
    break_context("unknown", *([] if simulated.is_on() else [trap]))


def trap():
    run_kernel('asm("trap;")')


def illegal_access():
    break_context("illegal-access", lambda: run_kernel("*(volatile int *)8 = 1"))


def device_assert():
    table, tokens = torch.nn.Embedding(4, 2).cuda(), torch.tensor([9]).cuda()
    break_context("assert", lambda: table(tokens))


def ecc_error():
    break_context("ecc")


def lost_card():
    break_context("unknown", loses_card=True)


def take(share):
    """A tensor of that share of the card."""
    size = int(share * torch.cuda.get_device_properties(0).total_memory)
    return torch.empty(size, dtype=torch.uint8, device="cuda")


def take_in_pieces(share):
    return [take(0.05) for _ in range(round(share / 0.05))]


def out_of_memory():
    take_in_pieces(1.05)


def crowded():
    """It raises only beside a neighbor that holds more than 30% of the card."""
    take_in_pieces(0.7)


def fragmented():
    """It raises only without expandable segments: each tensor keeps one of twice its size."""
    freed = [take(0.1) for _ in range(8)]
    del freed
    kept = [take(0.055) for _ in range(8)]
    kept.append(take(0.25))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
