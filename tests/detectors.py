"""Made-up jobs for the C detectors of leaks and of full disks, which are called through ctypes.

A made-up job is seeded, and is sampled as often as the supervisor would sample it.
"""

import ctypes
import functools
import itertools
import math
import subprocess
import tempfile
from ctypes import POINTER, Structure, byref, c_bool, c_char_p, c_double, c_int64, c_size_t
from typing import NamedTuple

from support import ROOT

MIB, GIB, HOUR = 1 << 20, 1 << 30, 3600
WHILE_RUNNING, AT_THE_END = 0, 1


@functools.lru_cache
def library():
    names = ["run/watch/leak", "run/watch/disk", "base/text", "base/buf", "base/vec", "base/mem"]
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "jansson"], text=True)
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O1", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-I{ROOT}/src"]
        sources = [ROOT / f"src/{name}.c" for name in names]
        subprocess.run([*command, *sources, *flags.split(), "-o", f"{folder}/so"], check=True)
        loaded = ctypes.CDLL(f"{folder}/so")
    loaded.leak_find.restype = c_bool
    loaded.disk_find_saves.restype = Saves
    loaded.disk_judge.restype = loaded.disk_checkpoints_kept.restype = c_int64
    return loaded


def struct(**fields):
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


Point = struct(step=c_int64, time=c_double, bytes=c_int64)
Leak = struct(
    grown=c_int64,
    steps=c_int64,
    seconds=c_double,
    a_step=c_double,
    left_seconds=c_double,
    left_steps=c_int64,
)
File = struct(path=c_char_p, bytes=c_int64, time=c_double, inode=c_int64)
Files = struct(items=POINTER(File), count=c_size_t, capacity=c_size_t)
Saves = struct(
    count=c_int64,
    bytes=c_int64,
    interval=c_double,
    oldest=c_double,
    quiet=c_double,
    example=c_size_t,
)


def between(random, low, high):
    """Each power of ten is as likely as another."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def sample_times(end):
    time = 0
    for count in itertools.count():
        time += min(max(time / 30, 0.5), 5 << count // 1000)
        if time > end:
            return
        yield time


class Machine(NamedTuple):
    room: float
    seconds: float
    a_step: float
    noise: float


def machine(random):
    room, seconds = between(random, 2 * GIB, 512 * GIB), between(random, 60, 6 * HOUR)
    a_step = between(random, 0.01, min(10, seconds / 200))
    return Machine(room, seconds, a_step, room * between(random, 1e-5, 0.01))


def watch_memory(random, on, growth):
    """The time of the warning and its figures, or None. `growth` gives the bytes at a time."""
    series, leak, room = ctypes.create_string_buffer(4096), Leak(), on.room
    for time in sample_times(on.seconds):
        # Most samples catch the job with a batch in hand, and a few while it saves.
        peak = on.noise * random.random() + (on.room / 20 if random.random() < 0.02 else 0)
        grown = growth(time)
        if grown >= on.room:
            return None
        room = max(on.room - grown - peak, 0)
        library().leak_add(series, Point(int(time / on.a_step), time, int(GIB + grown + peak)))
        if library().leak_find(series, c_int64(int(room)), WHILE_RUNNING, byref(leak)):
            return time, leak
    found = library().leak_find(series, c_int64(int(room)), AT_THE_END, byref(leak))
    return (on.seconds, leak) if found else None


def flat(random, on):
    return lambda time: 0


def warm_up(random, on):
    size, pace = on.room * between(random, 0.001, 0.5), on.seconds * between(random, 0.001, 0.1)
    return lambda time: size * -math.expm1(-time / min(pace, 60))


def random_cache(random, on):
    """It is filled by samples that are drawn at random, so ever more seldom."""
    size, pace = on.room * between(random, 0.001, 0.5), on.seconds * between(random, 0.01, 0.3)
    return lambda time: size * -math.expm1(-time / pace)


def epoch_cache(random, on):
    """It fills at a steady rate through the first epoch. Until then it is exactly like a leak."""
    size, epoch = on.room * between(random, 0.001, 0.5), on.seconds * between(random, 0.01, 0.3)
    return lambda time: size * min(time / epoch, 1)


def allocator_steps(random, on):
    """Each batch that is the largest so far adds a block."""
    size = on.room * between(random, 0.001, 0.08)
    times = [on.a_step]
    while times[-1] < on.seconds:
        times.append(times[-1] / random.random())
    blocks = [(time, size * random.random()) for time in times[:12]]
    return lambda time: sum(block for since, block in blocks if since <= time)


def freed_each_epoch(random, on):
    size, epoch = on.room * between(random, 0.0001, 0.05), on.seconds * between(random, 0.002, 0.1)
    return lambda time: size * (time % epoch) / epoch


def phases(random, on):
    """An evaluation, a first save or an unfrozen layer takes more, once."""
    jumps = [(random.uniform(0, on.seconds), on.room * between(random, 0.001, 0.2)) for _ in "abc"]
    return lambda time: sum(size for since, size in jumps if since <= time)


def creep(random, on):
    days = between(random, 4, 400)
    return lambda time: on.room * time / (days * 24 * HOUR)


def leak(random, on):
    end = on.seconds * random.uniform(0.4, 1)
    return lambda time: on.room * time / end


def leak_in_blocks(random, on):
    end, blocks = on.seconds * random.uniform(0.4, 1), between(random, 40, 1000)
    return lambda time: on.room * math.floor(blocks * time / end) / blocks


def leak_after_warm_up(random, on):
    first, then = warm_up(random, on), leak(random, on)
    return lambda time: first(time) + then(time)


def late_leak(random, on):
    begins = on.seconds * random.uniform(0.1, 0.6)
    return lambda time: on.room * max(time - begins, 0) / (on.seconds - begins)


HEALTHY_MEMORY = [flat, warm_up, random_cache, allocator_steps, freed_each_epoch, phases, creep]
LEAKS = [leak, leak_in_blocks, leak_after_warm_up, late_leak]


def try_memory(random, kind):
    on = machine(random)
    return watch_memory(random, on, kind(random, on))


LAYOUTS = [
    {"step{}.pt": 1},
    {"checkpoint-{}/model.safetensors": 0.33, "checkpoint-{}/optimizer.pt": 0.67},
    {f"run7/iter_{{:07}}/mp_rank_0{rank}/model_optim_rng.pt": 0.25 for rank in range(4)},
    {f"epoch={{}}/model-0000{part}-of-00005.safetensors": 0.2 for part in range(1, 6)},
    {f"rank{rank}/ckpt_{{}}.pth": 0.5 for rank in range(2)},
]


def watch_disk(random, room, saves, keeps=math.inf, says=-1):
    """`room` is in checkpoints. Gives what was said to fit and what did, or None."""
    layout, size = random.choice(LAYOUTS), between(random, 10 * MIB, 100 * GIB)
    interval = between(random, 20, 300)
    writing = interval * random.uniform(0.01, 0.4)
    history = ctypes.create_string_buffer(64)
    for time in sample_times((saves + 0.9) * interval):
        newest, into = divmod(time, interval)
        # The oldest is removed once the newest is whole.
        oldest = max(newest - keeps + (into > writing), 1)
        files = [(b"/out/train.log", 4096, time)]
        for save, (part, (name, share)) in itertools.product(
            range(int(oldest), int(newest) + 1), enumerate(layout.items())
        ):
            begins = save * interval + writing * part / len(layout)
            done = min((time - begins) * len(layout) / writing, 1)
            path = f"/out/{name.format(save * 500)}".encode()
            if done > 0:
                files += [(path, int(size * share * done), begins + done * writing / len(layout))]
        free = room * size - sum(file[1] for file in files)
        if free < 0:
            return None
        array = (File * len(files))(*[File(*file) for file in sorted(files, key=lambda f: f[2])])
        found = library().disk_find_saves(byref(Files(array, len(files))), c_double(time))
        fit = library().disk_judge(history, byref(found), c_int64(int(free)), c_int64(says))
        if fit >= 0:
            return fit, int(free / size)
    return None


def ample_disk(random):
    saves = random.randint(1, 20)
    return watch_disk(random, saves + between(random, 12, 1000), saves)


def rotation(random):
    """The disk has room for at least the new one beside those that are kept."""
    keeps = random.choice([1, 1, 2, 2, 3, 3, 5])
    return watch_disk(random, keeps + between(random, 1.05, 100), 12, keeps)


def rotation_in_arguments(random):
    keeps = random.randint(1, 12)
    return watch_disk(random, keeps + between(random, 1.05, 100), 15, keeps, says=keeps)


def filling_disk(random):
    return watch_disk(random, between(random, 2.05, 30), 40)


def rotation_that_does_not_fit(random):
    keeps = random.randint(3, 10)
    return watch_disk(random, random.uniform(2.05, keeps + 0.95), 20, keeps, says=keeps)


HEALTHY_DISKS = [ample_disk, rotation, rotation_in_arguments]
FILLING_DISKS = [filling_disk, rotation_that_does_not_fit]
