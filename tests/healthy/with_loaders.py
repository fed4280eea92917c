"""Uses the functions that the hook listens to, in ways that would show a listener."""

import gc
import inspect
import logging
import pickle
import sys
import traceback
import warnings
import weakref

import torch
from torch.utils.data import DataLoader, Subset

print(sys.exit, inspect.signature(sys.exit), pickle.loads(pickle.dumps(sys.exit)) is sys.exit)
print(inspect.signature(traceback.print_exc))

# A profiler may replace a method for a while.
reader = torch.utils.data.dataloader._BaseDataLoaderIter
for _ in range(2):
    original = reader.__next__
    reader.__next__ = lambda self, original=original: original(self) + 1
    print(list(DataLoader(range(2))))
    reader.__next__ = original
    print(list(DataLoader(range(2))), inspect.signature(original), original.__qualname__)


class Rows:
    def __len__(self):
        return 8

    def __getitem__(self, index):
        if index == 5:
            warnings.warn("an odd row", stacklevel=5)
            raise ValueError(index)
        return torch.full((2,), float(index))


for workers in (0, 1):
    batches = iter(DataLoader(Rows(), 2, num_workers=workers))
    for _ in range(4):
        try:
            print(next(batches).tolist())
        except ValueError:
            traceback.print_exc()

try:
    list(DataLoader(range(4), sampler=(1 // number for number in (1, 0))))
except ZeroDivisionError:
    traceback.print_exc()

dataset = Subset(torch.utils.data.TensorDataset(torch.ones(4)), torch.arange(2))
(batch,) = next(iter(DataLoader(dataset)))
alive = [weakref.ref(each) for each in (dataset, dataset.dataset, dataset.indices, batch)]
gc.disable()
del dataset, batch
print([each() for each in alive])


def exits_in_a_handler():
    held = torch.ones(1)
    alive = weakref.ref(held)
    try:
        try:
            held.view(2)
        except RuntimeError:
            sys.exit(3)
    except SystemExit as leaving:
        print(leaving.code)
    del held
    print(alive())


exits_in_a_handler()


@torch.compile(backend="eager")
def total(loader):
    return sum(batch.sum() for batch in loader)


print(total(DataLoader(torch.ones(4), 2)), dict(torch._dynamo.utils.counters["frames"]))


weight = torch.nn.Parameter(torch.ones(2))
optimizer, scaler = torch.optim.SGD([weight], lr=0.5), torch.amp.GradScaler("cpu")


@torch.compile(backend="eager")
def step(batches):
    scaler.scale((weight * next(batches)).sum()).backward()
    scaler.step(optimizer)
    scaler.update()


logging.disable(logging.WARNING)  # Its lines have the time in them.
batches = iter(DataLoader(torch.ones(4), 2))
step(batches), step(batches)
print(weight.tolist())
