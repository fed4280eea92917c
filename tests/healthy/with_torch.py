"""Steps, a process group and loader workers on the CPU, under a signal handler that raises."""

import gc
import os
import signal

import torch
import torch.distributed as distributed

torch.manual_seed(0)
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
model(torch.ones(4)).backward()
optimizer.step()
# Only a process group, which has threads of its own, brings one of the hook's.
print(len(os.listdir("/proc/self/task")))
distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
optimizer.step()
print(model.weight.tolist())
distributed.destroy_process_group()
# With no CUDA there is nothing to guard.
frozen = gc.get_freeze_count()
loader = torch.utils.data.DataLoader([0], num_workers=1, collate_fn=lambda _: gc.get_freeze_count())
print([count - frozen for count in loader])


def time_is_up(*_):
    raise TimeoutError


# An error that the hook swallowed would leave this loop running for ever.
optimizer.zero_grad()
signal.signal(signal.SIGALRM, time_is_up)
for _ in range(300):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.003)
        while True:
            optimizer.step()
    except TimeoutError:
        pass
print("every alarm arrived")
