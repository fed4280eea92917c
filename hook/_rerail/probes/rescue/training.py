"""Where a training stands: its last completed step, and whether an update is under way.

The thread that trains says when it begins an update, and notes a boundary when that is complete.
At any other time the weights are those of the boundary, so another thread can save them even while
this one is stuck. The two keep apart with flags and not with a lock, since the job's own signal
handler may raise between any two lines here, and a lock would then never be released.
"""

from __future__ import annotations

import time
from _thread import get_ident
from types import FrameType
from typing import Any, NamedTuple

from _rerail import lifecycle, link
from _rerail.probes.rescue import randomness, settings
from _rerail.probes.rescue.weights import Weights

# Before the backward pass. Once our gradients are sent, a peer can finish the step without us.
EARLY = 0
# The supervisor keeps 128 reports of a kind. The rest is for the newest, at a rescue.
CHECKPOINTS_REPORTED = 100
CHECKPOINTS_REPEATED = 3
# Whether the job edits its weights between steps is looked at in the first steps, and then seldom.
LOOKS_APART = 13
SHARDED = "each rank holds only a part of the state, as with FSDP or DeepSpeed"

current: Training | None = None
_checkpoints = 0


class Boundary(NamedTuple):
    step: int
    # How far the framework has got with what follows the step, such as an evaluation.
    stage: int
    random: randomness.State
    details: Any


class Training:
    """One call of train() or fit(), or a plain loop."""

    framework = ""
    suffix = ""

    def __init__(self, rank: int, world: int) -> None:
        self.rank, self.world = rank, world
        self.thread = get_ident()
        self.weights = Weights()
        self.peers: randomness.Peers | None = None
        self.boundary: Boundary | None = None
        self.updates = 0
        self.unreported: list[dict[str, object]] = []
        # Why this training can never be saved.
        self.refusal = ""
        self.is_finished = False
        # Set by the thread that trains.
        self.is_updating = self.is_noting = self.is_waiting = False
        # Set by the thread that saves: first no update may begin, and then nothing may be noted.
        self.is_stopping = self.is_sealed = False
        # What the folder held when this began, and the step that has been saved since.
        self.known_files: set[tuple[str, int]] = set()
        self.saved_step: int | None = None

    # What each kind of job provides.

    def optimizers(self) -> list[Any]:
        """Empty once the job has let go of them."""
        raise NotImplementedError

    def bytes_needed(self) -> int:
        raise NotImplementedError

    def write(self, path: str, boundary: Boundary) -> dict[str, object]:
        """Returns what to add to the report."""
        raise NotImplementedError

    def is_settled(self, frame: FrameType | None) -> bool:
        """False while it would be better to let the job go on for a moment before a save."""
        raise NotImplementedError

    def before_optimizer_step(self, optimizer: Any) -> None:
        """Any optimizer of the process."""

    def random_state(self) -> randomness.State:
        return randomness.capture()

    # For the thread that trains.

    @property
    def can_save(self) -> bool:
        return bool(settings.FOLDER) and not self.refusal

    def before_backward(self) -> None:
        if self.peers and self.can_save:
            self.peers.publish(self.updates + 1, EARLY, self.random_state())

    def begin_update(self) -> None:
        if self.is_updating:
            return
        self.thread = get_ident()
        if self.can_save and (self.updates < LOOKS_APART or self.updates % LOOKS_APART == 0):
            self.weights.look_for_edits(self.optimizers())
        self.is_updating = True
        while self.is_stopping:
            self.is_updating = False
            self.wait()
            self.is_updating = True

    def note(self, step: int, stage: int, details: object = None, again: bool = False) -> None:
        """Ends the update, if there is one. With `again`, the weights count as new anyway."""
        is_new = self.is_updating
        if not (is_new or self.boundary):
            return
        self.updates += is_new
        if self.peers and is_new and self.updates == 1:
            self.peers.meet()
        try:
            self.is_noting = True
            while self.is_sealed and not is_new:
                self.is_noting = False
                self.wait()
                self.is_noting = True
            random = self.random_state() if self.can_save else {}
            if self.can_save:
                if self.peers:
                    self.peers.publish(self.updates, stage, random)
                self.weights.note(self.optimizers(), is_new or again)
            self.boundary = Boundary(step, stage, random, details)
            self.is_updating = False
        finally:
            self.is_noting = False

    def finish(self, step: int, stage: int, details: object) -> None:
        """The script may still fail, as in a last evaluation, so the state can still be saved."""
        self.note(step, stage, details, again=True)
        self.weights.let_go()
        self.is_finished = True

    def wait(self) -> None:
        """An error from a signal handler comes only afterwards, so that the state stays still."""
        interruption = None
        while self.is_stopping:
            try:
                self.is_waiting = True
                time.sleep(0.02)
            except Exception as error:
                interruption = error
            finally:
                self.is_waiting = False
        if interruption:
            raise interruption

    # For both.

    def random_by_rank(self, stage: int, own: randomness.State) -> dict[int, randomness.State]:
        """Ranks on other machines are missing."""
        return {**(self.peers.gather(self.updates, stage) if self.peers else {}), self.rank: own}

    def report(self, kind: str, **fields: object) -> None:
        link.report(kind, framework=self.framework, **fields)

    def report_checkpoint(self, step: int, path: str) -> None:
        global _checkpoints
        _checkpoints += 1
        if _checkpoints <= CHECKPOINTS_REPORTED:
            self.report("checkpoint", step=step, path=path)
        else:
            self.unreported.append({"step": step, "path": path})
            del self.unreported[:-CHECKPOINTS_REPEATED]


def replace(training: Training | None) -> None:
    global current
    if current and current.peers and current is not training:
        current.peers.close()
    current = training


lifecycle.on("child", lambda: replace(None))
