"""Models of a size that is known in advance, trained in a plain loop until the memory runs out.

The job limits itself to 1 GiB, so that the sums are the same on every card. The first argument
names a function below, and the others are its numbers.
"""

import contextlib
import gc
import sys
import weakref

import torch
from torch import nn
from torch.utils.data import DataLoader

WIDTH = 2048


def limit():
    total = torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction(2**30 / total)


def layer(width=WIDTH, device="cuda"):
    """16 MiB of weights. They are left as they are, since no test looks at a value."""
    return nn.Linear(width, width, bias=False, device="meta").to_empty(device=device)


def layers(count, width=WIDTH, device="cuda"):
    return nn.Sequential(*[nn.Sequential(layer(width, device), nn.GELU()) for _ in range(count)])


def rows(batch, length, width=WIDTH):
    """16 MiB for 2,048 rows in all."""
    return torch.empty(batch, length, width, device="cuda")


def fit(model, optimizer, batches):
    for batch in batches:
        model(batch.cuda()).sum().backward()
        optimizer.step()
        optimizer.zero_grad()


def adam(count, batch_size, length):
    model = layers(count)
    fit(model, torch.optim.AdamW(model.parameters()), (rows(batch_size, length) for _ in range(3)))


def fused(count, batch_size, length):
    model = layers(count)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    fit(model, optimizer, (rows(batch_size, length) for _ in range(3)))


def adapted(batch_size):
    """Only the first layer is trained, and all the others keep their activations for it."""
    model = layers(24)
    model[1:].requires_grad_(False)
    fit(model, torch.optim.Adam(model.parameters()), (rows(batch_size, 128) for _ in range(3)))


def convolved(batch_size):
    def stage(channels):
        convolution = nn.Conv2d(channels, 2 * channels, 3, padding=1)
        return nn.Sequential(convolution, nn.GELU(), nn.AvgPool2d(2))

    torch.backends.cudnn.enabled = False
    model = nn.Sequential(*[stage(16 << at) for at in range(4)]).cuda()
    images = (torch.empty(batch_size, 16, 256, 256, device="cuda") for _ in range(3))
    fit(model, torch.optim.Adam(model.parameters()), images)


def under_lightning(count, batch_size):
    import lightning

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.layers = layers(count)

        def training_step(self, tokens):
            return self.layers(rows(*tokens.shape)).sum()

        def configure_optimizers(self):
            return torch.optim.AdamW(self.parameters())

    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = lightning.Trainer(devices=1, max_steps=3, **quiet)
    trainer.fit(Model(), DataLoader(torch.zeros(256, 128), batch_size))


def under_trainer(batch_size):
    """A language model of 12,587,264 parameters, whose logits outweigh its layers."""
    import transformers

    sizes = {"hidden_size": 256, "intermediate_size": 1024, "num_attention_heads": 4}
    config = transformers.LlamaConfig(
        vocab_size=16384, num_hidden_layers=8, tie_word_embeddings=True, **sizes
    )
    arguments = transformers.TrainingArguments(
        "out",
        per_device_train_batch_size=batch_size,
        gradient_accumulation_steps=2,
        max_steps=2,
        save_strategy="no",
    )
    samples = [{"input_ids": row, "labels": row} for row in torch.zeros(256, 256).long()]
    model = transformers.LlamaForCausalLM(config)
    transformers.Trainer(model, arguments, train_dataset=samples).train()


def moved():
    layers(80, device="cpu").cuda()


def tied_and_frozen():
    model = layers(12)
    for block in model[1:4]:
        block[0].weight = model[0][0].weight
    model[6:].requires_grad_(False)
    fit(model, torch.optim.Adam(model.parameters()), [rows(64, 128)])


def unused():
    """Most weights never get a gradient, and so never any state."""
    model, spare = layers(4), layers(20)
    optimizer = torch.optim.Adam([*model.parameters(), *spare.parameters()])
    fit(model, optimizer, [rows(1, 8), rows(64, 256)])


def unused_in_backward():
    model, spare = layers(1), layers(20)
    optimizer = torch.optim.Adam([*model.parameters(), *spare.parameters()])
    loss = model(rows(64, 128)).sum()
    loss.register_hook(lambda _: rows(64, 2048))
    loss.backward()
    optimizer.step()


def own_optimizer():
    class Lion(torch.optim.Optimizer):
        def step(self):
            pass

    model = layers(20)
    fit(model, Lion(model.parameters(), {}), [rows(64, 128)])


def scaled():
    model = layers(20)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
    scaler = torch.amp.GradScaler()
    with torch.autocast("cuda"):
        loss = model(rows(64, 256)).sum()
    scaler.scale(loss).backward()
    scaler.step(optimizer)


class Greedy(torch.autograd.Function):
    """Its backward pass takes fifteen times its input."""

    @staticmethod
    def forward(_, given):
        return given.clone()

    @staticmethod
    def backward(_, gradient):
        gradient.new_empty(15, *gradient.shape)
        return gradient


def backward(batch_size):
    model = layers(2)
    optimizer = torch.optim.Adam(model.parameters())
    for _ in range(2):
        batch = rows(batch_size, 128)
        Greedy.apply(model(batch)).sum().backward()
        optimizer.step()


def evaluated():
    model = layers(20)
    optimizer = torch.optim.Adam(model.parameters())
    model.eval()
    with torch.no_grad():
        predictions = []
        for _ in range(99):
            predictions.append(model(rows(16, 128)))
    return optimizer


def long_batch():
    model = nn.Sequential(nn.Embedding(16, WIDTH).cuda(), layers(4))
    samples = [torch.zeros(4096 if at == 24 else 60 + at % 5).long() for at in range(40)]

    def pad(batch):
        return nn.utils.rnn.pad_sequence(batch, batch_first=True)

    fit(model, torch.optim.Adam(model.parameters()), DataLoader(samples, 4, collate_fn=pad))


def leaks():
    model = layers(1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    history = {"outputs": [], "count": 0}
    for step in range(999):
        output = model(rows(16, 128))
        output.sum().backward()
        optimizer.step()
        history["outputs"].append({"step": step, "output": output.detach()})


def adds_up():
    """Each loss keeps its graph, since backward is never called on it."""
    model, judge = layers(1), layers(1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    total = 0
    for _ in range(999):
        fit(model, optimizer, [rows(1, 8)])
        total += judge(rows(8, 128)).sum()


def swallowed():
    model = layers(20)
    optimizer = torch.optim.AdamW(model.parameters())
    try:
        fit(model, optimizer, [rows(64, 128)])
    except torch.OutOfMemoryError:
        print("| WARNING: ran out of memory, skipping batch")
    model.cpu()
    next(model.parameters()).grad.div_(2)


def distributed(how):
    from torch.distributed.fsdp import fully_shard
    from torch.testing._internal.distributed.fake_pg import FakeStore

    # It stands for four ranks, and sends nothing.
    torch.distributed.init_process_group("fake", rank=0, world_size=4, store=FakeStore())
    model = layers(12 if how else 80, device="cuda" if how else "meta")
    if how:
        model = nn.parallel.DistributedDataParallel(model, init_sync=False)
    else:
        for block in [*model, model]:
            fully_shard(block)
        model.to_empty(device="cuda")
    fit(model, torch.optim.AdamW(model.parameters()), [rows(64, 128)])


class Hostile:
    """Any look at it that runs its code is printed."""

    def __getattribute__(self, name):
        print("asked for", name)
        return object.__getattribute__(self, name)

    def __len__(self):
        print("asked for its length")
        return 0


class Loud(torch.Tensor):
    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        print("called", function.__name__)
        return super().__torch_function__(function, types, args, kwargs or {})


def finds_batch():
    """Runs out on purpose, many times. It prints all that a look from inside could change."""
    model = layers(4)
    optimizer = torch.optim.AdamW(model.parameters())
    around = [Hostile(), rows(1, 1).as_subclass(Loud), type("Rows", (Hostile, list), {})()]
    settings = locals()
    gc.disable()

    def attempt(size):
        batch = rows(size, 128)
        alive = weakref.ref(batch)
        try:
            fit(model, optimizer, [batch])
        except torch.OutOfMemoryError:
            fitted = False
        else:
            fitted = True
        del batch
        print(size, fitted, alive(), torch.cuda.memory_allocated(), gc.isenabled())
        return fitted

    size = 400
    while not attempt(size):
        size -= 8
    print(sorted(settings), len(around))


def finds_then_fails():
    """The last of many errors is the one that ends it, with another model."""
    from _rerail.probes import memory

    memory.FREE_SECONDS = memory.SHARE_OF_TIME = 0
    finds_batch()
    adam(20, 64, 128)


def compiled():
    """Prints what the compiler made of a loop that has a loader and an error in it."""
    model = layers(4)

    @torch.compiler.disable(recursive=False)
    def attempt(tokens):
        with contextlib.suppress(torch.OutOfMemoryError):
            rows(*tokens.shape)

    @torch.compile(backend="eager")
    def loop(loader):
        for tokens in loader:
            attempt(tokens)
            model(rows(1, 8)).sum().backward()

    loop(DataLoader(torch.zeros(128, 4096), 64))
    print(sorted((kind, dict(each)) for kind, each in torch._dynamo.utils.counters.items()))


def main(name, *numbers):
    limit()
    globals()[name](*map(int, numbers))


if __name__ == "__main__":
    main(*sys.argv[1:])
