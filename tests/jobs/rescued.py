"""A small training under Trainer, Lightning or a plain loop, which meets the fault that it is given.

Dropout, BatchNorm, shuffling, accumulation and a schedule make any error in a resume show in the
final weights. It resumes nothing itself unless told to. Its variables are:

FAULTS   one for each attempt, as PLACE:STEP:ACT[:RANK]. The place `timer` with 3.5 is a
         moment after the attempt's third step, half of the way through the next two.
OPTIONS  a JSON object that changes the defaults below

It adds a line of JSON to `log` for each thing that a test may want to know.
"""

import hashlib
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

import torch

OPTIONS = {
    "steps": 20,
    "save_every": 0,
    "width": 8,
    "workers": 0,
    "seconds": 0,
    "device": "cpu",
    "more": {},
    **json.loads(os.environ.get("OPTIONS", "{}")),
}
ATTEMPT = int(os.environ.get("RERAIL_ATTEMPT", 1))
RANK = int(os.environ.get("RANK", os.environ.get("LOCAL_RANK", 0)))
WORLD = OPTIONS.get("devices") or int(os.environ.get("WORLD_SIZE", 1))
FAULT = [*os.environ.get("FAULTS", "").split()[ATTEMPT - 1 :], "none:0:none"][0].split(":")
# Eight steps of two batches make an epoch.
BATCH, ROWS = 4, 64
step_ends = []


def log(event, **fields):
    with open("log", "a") as file:
        file.write(json.dumps({"event": event, "attempt": ATTEMPT, "rank": RANK, **fields}) + "\n")


def digest(*values):
    tensors = [each.detach().cpu().contiguous() for value in values for each in value]
    return hashlib.sha1(b"".join(each.numpy().tobytes() for each in tensors)).hexdigest()[:12]


def log_state(event, step, model, optimizer):
    moments = [state[key] for state in optimizer.state.values() for key in sorted(state)]
    state = digest(model.parameters(), moments)
    log(event, step=step, state=state, buffers=digest(model.buffers()), time=time.time())


def log_files(event):
    files = sorted(path for path in Path("out").rglob("*") if path.is_file())
    # Rank 1 writes this itself, and may do so after rank 0 has looked.
    files = [path for path in files if path.name != "rng_state_1.pth"]
    if not RANK:
        log(event, files={str(path): path.stat().st_mtime_ns for path in files})


def act(model=None):
    log("fault", act=FAULT[2], time=time.time())
    if FAULT[2] in ("nan", "swap"):
        for weight in model.parameters():
            weight.data.mul_(float("nan") if FAULT[2] == "nan" else 0.5)
    if FAULT[2] in ("raise", "nan", "swap"):
        FAULT[0] = "raised"
        raise ValueError(f"planted in attempt {ATTEMPT}")
    if FAULT[2] in ("term", "kill"):
        os.kill(os.getpid(), signal.SIGTERM if FAULT[2] == "term" else signal.SIGKILL)
    if FAULT[2] in ("term", "hang") and FAULT[0] != "timer":
        threading.Event().wait(3 if FAULT[2] == "term" else None)


def is_for_this_rank():
    return len(FAULT) < 4 or int(FAULT[3]) == RANK


def fault(place, step, model=None):
    if FAULT[:2] == [place, str(step)] and is_for_this_rank():
        FAULT[0] = "spent"
        act(model)


def on_begin(step, model, optimizer):
    log_state("begin", step, model, optimizer)
    log_files("found")
    step_ends.append(time.monotonic())


def on_step(step, model, optimizer):
    log_state("step", step, model, optimizer)
    step_ends.append(time.monotonic())
    fault("callback", step)
    if FAULT[0] == "raised":
        raise ValueError("the planted error fell where a library or a destructor ignored it")
    if FAULT[0] == "timer" and len(step_ends) - 1 == int(float(FAULT[1])) and is_for_this_rank():
        seconds = 1e-6 + float(FAULT[1]) % 1 * 2 * (step_ends[-1] - step_ends[-2])
        if FAULT[2] == "raise":
            signal.signal(signal.SIGALRM, lambda *_: act())
            signal.setitimer(signal.ITIMER_REAL, seconds)
        else:
            # So that the timer's thread need not wait for this one to rest.
            sys.setswitchinterval(1e-5)
            threading.Timer(seconds, act).start()


class Optimizer(torch.optim.AdamW):
    def step(self, closure=None):
        result = super().step(closure)
        fault("update", int(next(iter(self.state.values()))["step"]) - 1)
        return result


def network():
    width = OPTIONS["width"]
    layers = [torch.nn.Linear(4, width), torch.nn.BatchNorm1d(width), torch.nn.Dropout(0.3)]
    return torch.nn.Sequential(*layers, torch.nn.Linear(width, 1))


def rows(count):
    numbers = torch.randn(count, 4, generator=torch.Generator().manual_seed(count))
    return [{"x": row, "labels": row.sum()} for row in numbers]


class Loss(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.network, self.batches = network(), 0

    def forward(self, x, labels, step):
        loss = (self.network(x).squeeze(1) - labels).pow(2).mean()
        if not self.training:
            log("evaluation", step=step)
            fault("evaluation", step, self)
            return loss
        time.sleep(OPTIONS["seconds"] / 2)
        self.batches += 1
        if self.batches % 2 == 0:
            fault("forward", step, self)
        return loss


def with_trainer(folder="out"):
    import transformers

    class Model(Loss):
        def forward(self, x, labels):
            return {"loss": super().forward(x, labels, trainer.state.global_step)}

    class Callback(transformers.TrainerCallback):
        def on_train_begin(self, args, state, control, **_):
            on_begin(state.global_step, model, optimizer)

        def on_step_end(self, args, state, control, **_):
            on_step(state.global_step, model, optimizer)

        def on_epoch_end(self, args, state, control, **_):
            fault("epoch", state.global_step)

    class Trainer(transformers.Trainer):
        def _save_checkpoint(self, *arguments, **keywords):
            if self is trainer:
                log("saving")
            elif "rescue_takes" in OPTIONS:
                time.sleep(OPTIONS["rescue_takes"])
            super()._save_checkpoint(*arguments, **keywords)
            if self is trainer:
                fault("checkpoint", self.state.global_step)
                log_files("saved")

        def _push_from_checkpoint(self, folder):
            log("pushed", folder=folder)

    options = {
        "max_steps": OPTIONS["steps"],
        "per_device_train_batch_size": BATCH,
        "gradient_accumulation_steps": 2,
        "warmup_steps": 3,
        "save_strategy": "steps" if OPTIONS["save_every"] else "no",
        "save_steps": OPTIONS["save_every"] or 500,
        "save_total_limit": 2,
        "eval_strategy": "steps",
        "eval_steps": 5,
        "dataloader_num_workers": OPTIONS["workers"],
        "use_cpu": OPTIONS["device"] == "cpu",
        "ddp_backend": "gloo" if WORLD > 1 else None,
        **OPTIONS["more"],
    }
    quiet = {"report_to": [], "disable_tqdm": True, "logging_strategy": "no"}
    arguments = transformers.TrainingArguments(folder, **options, **quiet)
    transformers.set_seed(0)
    model = Model().to(arguments.device)
    optimizer = Optimizer(model.parameters(), 0.01)
    data = {"train_dataset": rows(ROWS * WORLD), "eval_dataset": rows(BATCH * WORLD)}
    parts = {"callbacks": [Callback()], "optimizers": (optimizer, None)}
    trainer = Trainer(model, arguments, **data, **parts)
    trainer.args.push_to_hub = OPTIONS.get("hub", False)
    # Ranks draw different numbers, as they do with data of different lengths.
    torch.manual_seed(RANK)
    trainer.train(OPTIONS.get("own") or (OPTIONS.get("resumes", False) and ATTEMPT > 1))
    fault("after", trainer.state.global_step)
    log_state("end", trainer.state.global_step, model, optimizer)


def with_lightning(folder="out"):
    import lightning

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.loss, self.losses = Loss(), []

        def on_train_start(self):
            on_begin(self.global_step, self, self.trainer.optimizers[0])

        def training_step(self, batch, _):
            loss = self.loss(**batch, step=self.global_step)
            self.losses.append(loss.detach())
            return loss

        def on_train_batch_end(self, output, batch, index):
            if index % 2:
                on_step(self.global_step, self, self.trainer.optimizers[0])

        def validation_step(self, batch, _):
            self.log("error", self.loss(**batch, step=self.global_step), batch_size=BATCH)

        def on_train_epoch_end(self):
            fault("epoch", self.global_step)
            torch.stack(self.losses)

        def on_save_checkpoint(self, _):
            if threading.current_thread() is not threading.main_thread():
                time.sleep(OPTIONS.get("rescue_takes", 0))

        def configure_optimizers(self):
            optimizer = Optimizer(self.parameters(), 0.01)
            schedule = torch.optim.lr_scheduler.StepLR(optimizer, 3, 0.8)
            return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    class Checkpoint(lightning.pytorch.callbacks.ModelCheckpoint):
        def _save_topk_checkpoint(self, *arguments):
            log("saving")
            super()._save_topk_checkpoint(*arguments)
            fault("checkpoint", trainer.global_step)
            log_files("saved")

    every = OPTIONS["save_every"]
    when = {} if every == "epoch" else {"every_n_train_steps": every}
    # It stops nothing, but raises where the metric is missing.
    callbacks = [lightning.pytorch.callbacks.EarlyStopping("error", patience=1000)]
    options = {
        "accelerator": OPTIONS["device"],
        "devices": WORLD,
        "strategy": "ddp" if WORLD > 1 else "auto",
        "max_steps": OPTIONS["steps"],
        "accumulate_grad_batches": 2,
        "val_check_interval": 8,
        "num_sanity_val_steps": 0,
        "callbacks": [*callbacks, Checkpoint(folder, **when)] if every else callbacks,
        "enable_checkpointing": bool(every),
        **OPTIONS["more"],
    }
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    torch.manual_seed(0)
    model, trainer = Model(), lightning.Trainer(**options, **quiet)
    torch.manual_seed(RANK)
    load = torch.utils.data.DataLoader
    generator = torch.Generator().manual_seed(1) if OPTIONS.get("generator") else None
    data = rows(ROWS * WORLD)
    data = load(data, BATCH, shuffle=True, num_workers=OPTIONS["workers"], generator=generator)
    trainer.fit(model, data, load(rows(BATCH * WORLD), BATCH), ckpt_path=OPTIONS.get("own"))
    fault("after", trainer.global_step)
    log_state("end", trainer.global_step, model, trainer.optimizers[0])


def with_plain(folder=None):
    torch.manual_seed(0)
    net = Loss().to(OPTIONS["device"])
    if WORLD > 1:
        torch.distributed.init_process_group("gloo")
        net = torch.nn.parallel.DistributedDataParallel(net)
    adam = Optimizer(net.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=OPTIONS["steps"] + 1)
    if "load" in OPTIONS:
        exec("\n".join(OPTIONS["load"]), {"torch": torch, **locals()})
    on_begin(schedule.last_epoch, net, adam)
    batch = next(iter(torch.utils.data.DataLoader(rows(BATCH), BATCH)))
    batch = {name: each.to(OPTIONS["device"]) for name, each in batch.items()}
    for step in range(schedule.last_epoch, OPTIONS["steps"]):
        for _ in range(2):
            net(**batch, step=step).backward()
        adam.step()
        adam.zero_grad()
        schedule.step()
        on_step(step + 1, net, adam)
    log_state("end", OPTIONS["steps"], net, adam)


if __name__ == "__main__":
    if OPTIONS.get("handler"):
        signal.signal(signal.SIGTERM, lambda *_: (log("handler"), eval(OPTIONS["handler"])))
    for folder in OPTIONS.get("folders", ["out"]):
        globals()[f"with_{sys.argv[1]}"](folder)
    # Gloo may abort a process that exits while it is still in its group.
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()
