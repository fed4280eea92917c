"""Jobs that raise, each in its own way. `crashes.py NAME` runs one, and `all` runs each in a child.

A child writes its standard error to NAME.log, and its pid to NAME.pid.
"""

import contextlib
import itertools
import json
import os
import sys
from pathlib import Path

import torch
from torch import nn
from torch.utils.data import ConcatDataset, DataLoader, Dataset, IterableDataset, Subset

SECRET = "the-patient-is-called-X"
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def ran(what):
    Path("user-code-ran").write_text(what)


class Loud(dict):
    """Each way of looking at it leaves a trace."""

    __repr__ = __len__ = __iter__ = __bool__ = items = keys = lambda self: ran("a method")
    __eq__ = __getattr__ = __getitem__ = __contains__ = lambda self, other: ran("a method")
    __class__ = __dict__ = property(lambda self: ran("a property"))
    __hash__ = None


class LoudTensor(torch.Tensor):
    @classmethod
    def __torch_function__(cls, *arguments, **options):
        ran("__torch_function__")


class Block(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(features, 8))

    def forward(self, hidden):
        return self.mlp(hidden)


class Net(nn.Module):
    def __init__(self, last=8):
        super().__init__()
        self.layers = nn.ModuleList(Block(features) for features in (8, 8, last))

    def forward(self, x):
        for layer in self.layers:
            x = layer(x)
        return x


class Rows(Dataset):
    """Sample 27 is what `odd` returns."""

    def __init__(self, odd=None, size=40):
        self.odd, self.size = odd, size

    def __len__(self):
        return self.size

    def __getitem__(self, index):
        if index == 27 and self.odd:
            return self.odd(index)
        return {"x": torch.ones(8), "label": 1}


def unreadable(index):
    path, other_path, text = Path(f"row-{index}.json"), "labels/other.json", SECRET
    path.write_text("{" + text + other_path)
    return json.loads(path.read_text()[: len(str(path))])


def bad_label(index):
    return {"x": torch.ones(8), "label": 11}


def train(loader, model=None):
    model = model or Net()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for batch in loader:
        loss = nn.functional.cross_entropy(
            model(batch["x"]),
            batch["label"],
        )
        loss.backward()
        optimizer.step()


@case
def wrong_layer(*_):
    Net(last=9)(torch.ones(4, 8))


@case
def among_loud_objects():
    loud, tensor = Loud(a=torch.ones(1)), torch.Tensor._make_subclass(LoudTensor, torch.ones(3))
    nested = torch.nested.nested_tensor([torch.ones(2), torch.ones(3)], layout=torch.jagged)
    return [loud, tensor, nested, SECRET][4]


@case
def half_layer():
    model = Net()
    model.layers[1].mlp.half()
    model(torch.ones(4, 8))


@case
def double_input():
    features = torch.ones(4, 8, dtype=torch.float64)
    Net()(features)


@case
def rewrapped():
    try:
        wrong_layer()
    except RuntimeError as error:
        raise ValueError("the step failed") from error


@case
def compiled():
    torch.compile(Net(last=9), backend="eager")(torch.ones(4, 8))


@case
def in_a_plain_process():
    child = torch.multiprocessing.get_context("fork").Process(target=wrong_layer)
    child.start()
    Path("in_a_plain_process.pid").write_text(str(child.pid))
    child.join()
    sys.exit(child.exitcode)


@case
def sample_in_place():
    train(DataLoader(Rows(unreadable), 4))


@case
def sample_in_a_worker():
    train(DataLoader(Subset(Rows(unreadable), range(20, 40)), 4, num_workers=2))


@case
def sample_in_a_concat():
    both = ConcatDataset([Rows(size=10), Subset(Rows(unreadable), torch.arange(20, 40))])
    train(DataLoader(Subset(both, list(range(5, 30))), 4))


@case
def sample_in_two_subsets():
    """Its index in the inner one is that of another sample of the batch in the outer."""
    train(DataLoader(Subset(Subset(Rows(unreadable), range(20, 40)), range(2, 20)), 4))


class Remapped(Rows):
    def __getitem__(self, index):
        index = index + 20
        return unreadable(index) if index == 27 else super().__getitem__(0)


@case
def sample_with_a_changed_index():
    train(DataLoader(Remapped(size=20), 4))


@case
def sample_with_no_loader():
    return Rows(unreadable)[27]


@case
def sample_after_one_was_skipped():
    batches = iter(DataLoader(ConcatDataset([Rows(unreadable)] * 2), 4, num_workers=1))
    with contextlib.suppress(Exception):
        train(batches)
    train(batches)


class Stream(IterableDataset):
    def __iter__(self):
        yield unreadable(3)


class People(Rows):
    def __getitem__(self, index):
        profile = f"{SECRET}@example.org"
        return int(profile)


@case
def sample_with_no_file():
    train(DataLoader(People(), 4))


@case
def sample_of_a_stream():
    train(DataLoader(Stream(), 4))


@case
def sample_of_hugging_face():
    import datasets

    def parse(text):
        return {"label": int(text)}

    def transform(rows):
        return {"label": [parse(text)["label"] for text in rows["text"]]}

    texts = {"text": [f"{n}" if n != 27 else "x." for n in range(40)]}
    rows = datasets.Dataset(datasets.table.InMemoryTable.from_pydict(texts), fingerprint="rows")
    list(DataLoader(rows.with_transform(transform), 4, num_workers=1))


@case
def odd_shape():
    rows = Rows(lambda index: {"x": torch.ones(7), "label": 1})
    train(DataLoader(Subset(rows, range(20, 40)), 4, num_workers=1))


@case
def odd_none():
    train(DataLoader(Rows(lambda index: {"x": torch.ones(8), "label": None}), 4))


@case
def all_differ():
    list(DataLoader([torch.ones(n + 1) for n in range(8)], 4))


@case
def batch_in_place():
    train(DataLoader(Subset(Rows(bad_label), list(range(39, 3, -1))), 4))


@case
def batch_of_workers():
    import tqdm

    train(tqdm.tqdm(DataLoader(Rows(bad_label), 4, num_workers=2)))


@case
def batch_of_accelerate():
    import accelerate

    train(accelerate.Accelerator(cpu=True).prepare(DataLoader(Rows(bad_label), 4)))


@case
def batch_behind_a_prefetcher():
    def ahead(loader):
        held = None
        for batch in loader:
            if held:
                yield held
            held = batch

    train(ahead(DataLoader(Rows(bad_label), 4)))


@case
def batch_of_two_loaders():
    train(map(lambda pair: pair[0], zip(DataLoader(Rows(bad_label), 4), DataLoader(Rows(), 2))))


@case
def batch_of_a_second_round():
    model = Net()
    for step, batch in enumerate(itertools.cycle(DataLoader(Rows(size=12), 4))):
        model(batch["x"][:, : 8 - step // 4])


@case
def after_the_loop():
    for _ in DataLoader(Rows(), 4):
        break
    Net(last=9)(torch.ones(4, 8))


def under_rich():
    import rich.traceback

    rich.traceback.install()
    wrong_layer()


def under_hydra():
    import hydra

    sys.argv[1:] = ["hydra.run.dir=outputs"]
    hydra.main(config_path=None, version_base=None)(wrong_layer)()


def under_spawn():
    torch.multiprocessing.spawn(wrong_layer, nprocs=1)


def under_torchrun():
    torch.distributed.init_process_group("gloo")
    rows = Rows(bad_label)
    sampler = torch.utils.data.DistributedSampler(rows, shuffle=False)
    train(DataLoader(rows, 4, sampler=sampler), nn.parallel.DistributedDataParallel(Net()))


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.net, self.loss = Net(), nn.CrossEntropyLoss()

    def forward(self, x, labels):
        return {"loss": self.loss(self.net(x), labels)}


def under_trainer():
    import transformers

    arguments = transformers.TrainingArguments(
        "out", per_device_train_batch_size=2, gradient_accumulation_steps=4, report_to=[]
    )
    trainer = transformers.Trainer(Classifier(), arguments, train_dataset=Rows(bad_label))
    trainer._get_train_sampler = lambda *_: torch.utils.data.SequentialSampler(range(40))
    trainer.train()


def under_lightning():
    import lightning

    class Task(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.model = Classifier()

        def training_step(self, batch):
            return self.model(batch["x"], batch["label"])

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), lr=0.1)

    trainer = lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False)
    trainer.fit(Task(), DataLoader(Rows(bad_label), 4))


def next_case():
    """Returns in each child, so that its error ends a whole program."""
    import cheap_forks  # noqa: F401

    for name, function in CASES.items():
        if os.fork() == 0:
            Path(f"{name}.pid").write_text(str(os.getpid()))
            os.dup2(os.open(f"{name}.log", os.O_WRONLY | os.O_CREAT), 2)
            return function
        os.wait()
    sys.exit()


if __name__ == "__main__":
    (next_case() if sys.argv[1] == "all" else globals()[sys.argv[1]])()
