"""The random state of a step's end, as plain values, and that of the other ranks on this machine.

One rank saves for all, and by then another may be dead. So each rank keeps its last few states in
a file in memory that its peers hold open.
"""

from __future__ import annotations

import ctypes
import marshal
import os
import random
import struct
import sys
import time
import zlib
from typing import Any, Dict, Sequence

from _rerail.descriptor import Descriptor

State = Dict[str, Any]

RANKS_ON_A_MACHINE_MAX = 64
UPDATES_KEPT = 4
STAGES = 12
SLOT_BYTES = 1 << 19
HEADER = struct.Struct("qII")
# For a peer that is alive and a moment behind.
PATIENCE_SECONDS = 0.5


def _text(tensor: Any) -> str:
    return ctypes.string_at(tensor.data_ptr(), tensor.numel()).hex()


def tensor_of(text: str) -> Any:
    torch = sys.modules["torch"]
    return torch.frombuffer(bytearray.fromhex(text), dtype=torch.uint8).clone()


def capture(generators: Sequence[Any] = ()) -> State:
    """It never waits for a GPU, whose random state is kept on the host."""
    torch = sys.modules["torch"]
    state = {"python": random.getstate(), "cpu": _text(torch.get_rng_state())}
    if numpy_random := sys.modules.get("numpy.random"):
        numbers = numpy_random.get_state(legacy=False)
        if numbers["bit_generator"] == "MT19937":
            key, position = numbers["state"]["key"].tobytes().hex(), int(numbers["state"]["pos"])
            state["numpy"] = key, position, int(numbers["has_gauss"]), float(numbers["gauss"])
    if torch.cuda.is_initialized():
        state["cuda"] = _text(torch.cuda.get_rng_state())
    state["generators"] = [_text(each.get_state()) for each in generators]
    return state


def python_state(state: State) -> tuple[Any, ...]:
    version, numbers, gauss = state["python"]
    return version, tuple(numbers), gauss


def numpy_state(state: State) -> tuple[Any, ...]:
    numpy = sys.modules["numpy"]
    key, *rest = state["numpy"]
    return "MT19937", numpy.frombuffer(bytes.fromhex(key), numpy.uint32).copy(), *rest


def restore(state: State, generators: Sequence[Any] = ()) -> None:
    torch = sys.modules["torch"]
    random.setstate(python_state(state))
    torch.set_rng_state(tensor_of(state["cpu"]))
    if "numpy" in state and "numpy" in sys.modules:
        sys.modules["numpy"].random.set_state(numpy_state(state))
    if "cuda" in state and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(tensor_of(state["cuda"]))
    for generator, text in zip(generators, state["generators"]):
        generator.set_state(tensor_of(text))


def store() -> Any:
    """The process group's table of keys. Using it is no collective."""
    return sys.modules["torch.distributed.distributed_c10d"]._get_default_store()


def key(*words: object) -> str:
    """torchrun keeps its store when it restarts the ranks itself."""
    return "/".join(map(str, ("rerail", os.environ.get("TORCHELASTIC_RESTART_COUNT"), *words)))


class Peers:
    def __init__(self, training: object, rank: int, world: int) -> None:
        self.training, self.rank, self.world = training, rank, world
        self.files = {rank: Descriptor(os.memfd_create("rerail-random"))}
        own = self.files[rank]
        store().set(key(training, rank), f"/proc/{os.getpid()}/fd/{own.number} {_mark(own.number)}")

    def meet(self) -> None:
        """Call it after a step, by when every rank has said where its file is."""
        reach = RANKS_ON_A_MACHINE_MAX
        for rank in range(max(self.rank - reach, 0), min(self.rank + reach, self.world)):
            name = key(self.training, rank)
            if rank in self.files or not store().check([name]):
                continue
            path, _, mark = store().get(name).decode().partition(" ")
            try:
                if _mark(path) == mark:
                    self.files[rank] = Descriptor(os.open(path, os.O_RDONLY))
            except (FileNotFoundError, PermissionError):
                pass

    def publish(self, update: int, stage: int, state: State) -> None:
        data, own = marshal.dumps(state), self.files[self.rank]
        if HEADER.size + len(data) <= SLOT_BYTES and own.is_ours():
            header = HEADER.pack(update, len(data), zlib.crc32(data))
            os.pwrite(own.number, header + data, _offset(update, stage))

    def gather(self, update: int, stage: int) -> dict[int, State]:
        """For a rank that did not get as far as that stage, the last that it reached."""
        found = {}
        deadline = time.monotonic() + PATIENCE_SECONDS
        for rank, file in self.files.items():
            while not _read(file, update, stage) and time.monotonic() < deadline:
                time.sleep(0.002)
            states = (_read(file, update, earlier) for earlier in range(stage, -1, -1))
            if state := next(filter(None, states), None):
                found[rank] = state
        return found

    def close(self) -> None:
        for file in self.files.values():
            file.close()


def _mark(file: int | str) -> str:
    """On another machine the same path is another file."""
    status = os.stat(file)
    return f"{os.uname().nodename} {status.st_dev} {status.st_ino}"


def _offset(update: int, stage: int) -> int:
    return (update % UPDATES_KEPT * STAGES + stage) * SLOT_BYTES


def _read(file: Descriptor, update: int, stage: int) -> State | None:
    slot = os.pread(file.number, SLOT_BYTES, _offset(update, stage)) if file.is_ours() else b""
    written_at, size, checksum = HEADER.unpack_from(slot.ljust(HEADER.size, b"\0"))
    data = slot[HEADER.size : HEADER.size + size]
    is_whole = size and written_at == update and zlib.crc32(data) == checksum
    return marshal.loads(data) if is_whole else None
