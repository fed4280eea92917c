"""--rescue: saves the last completed step when the job fails or is told to stop, and resumes it.

training    where a training stands, and the gate that keeps a save away from an update
weights     whether the weights are still those of that step, and sound
buffers     copies of what a forward pass changes
randomness  the random state of that step, of this rank and of its peers
endings     the ways in which a process ends, each of which starts a save
saving      one save: the turn among ranks, the room, the renaming, the deadline
identity    which training a checkpoint belongs to, and whether to resume it
launchers   holds back a launcher's kill

trainer*, lightning* and plain* fit these to each kind of job. All load only with their library.
"""

from __future__ import annotations

import sys

from _rerail import lifecycle
from _rerail.probes.rescue import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def when_imported(module: str, name: str, part: str, function: str) -> None:
    """Loads a part of this package, and gives one of its functions the library's module."""

    def load() -> None:
        loaded: Any = __import__(f"{__name__}.{part}", fromlist=[function])
        getattr(loaded, function)(sys.modules[module])

    lifecycle.when_imported(module, name, load)


def start() -> None:
    when_imported("transformers.trainer_callback", "CallbackHandler", "trainer", "watch")
    for package in ("lightning.pytorch", "pytorch_lightning"):
        connector = f"{package}.trainer.connectors.checkpoint_connector"
        when_imported(connector, "_CheckpointConnector", "lightning", "watch")
    if not settings.FOLDER:
        return
    when_imported("torch.optim.optimizer", "register_optimizer_step_post_hook", "plain", "watch")
    elastic = "torch.distributed.elastic.multiprocessing.api"
    when_imported(elastic, "PContext", "launchers", "slow_torchrun")
    for package in ("lightning.fabric", "lightning_fabric"):
        launcher = f"{package}.strategies.launchers.subprocess_script"
        when_imported(launcher, "_ChildProcessObserver", "launchers", "slow_lightning")
    when_imported("torch.multiprocessing.spawn", "ProcessContext", "launchers", "slow_spawn")
