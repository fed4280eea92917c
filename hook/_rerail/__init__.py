"""The hook: what only the interpreter can do for rerail.

It runs inside every Python process of a job. So it imports next to nothing, never imports torch,
never raises or prints, and by default gives no thread to a process that has none.
"""

import _signal  # type: ignore[import-not-found]
import os

from _rerail import errors, lifecycle, link

# These probes only tell the supervisor things, so they load only where there is one.
AT_START = ("ranks", "stacks", "dump", "output", "versions", "imports")
# Each of these loads once its module has been imported as far as this name.
WITH_LIBRARY = {
    "fork": ("torch.cuda", "_initialized"),
    "steps": ("torch.optim.optimizer", "register_optimizer_step_post_hook"),
    "collectives": ("torch.distributed.distributed_c10d", "_update_default_pg"),
    "crash": ("torch.utils.data.dataloader", "_MultiProcessingDataLoaderIter"),
    "kept": ("torch.optim.optimizer", "register_optimizer_step_post_hook"),
    "scaler": ("torch.amp.grad_scaler", "GradScaler"),
    "bar": ("torch.optim.optimizer", "register_optimizer_step_post_hook"),
    "pace": ("torch.optim.optimizer", "register_optimizer_step_post_hook"),
    "memory": ("torch.optim.optimizer", "register_optimizer_step_post_hook"),
}
# Each of these loads only where the supervisor has set its variable.
ASKED_FOR = {
    "batch": "RERAIL_SHRINK",
    "ending": "RERAIL_RESTARTS",
    "rescue": "RERAIL_RESCUE",
    "weights": "RERAIL_CHECK_WEIGHTS",
}


def hide_preload() -> None:
    """The job sees LD_PRELOAD as the user left it. The library puts itself back at each exec."""
    variables = os.environb._data  # type: ignore[attr-defined]
    entries = variables.get(b"LD_PRELOAD", b"").split(b":")
    others = [entry for entry in entries if entry != variables[b"RERAIL_HOOK"]]
    if not others:
        del variables[b"LD_PRELOAD"]
    elif others != entries:
        variables[b"LD_PRELOAD"] = b":".join(others)


def load_native_module() -> None:
    """Now, while its folder is on the path. Probes that need it fail alone where it is missing."""
    # A free-threaded or tracing build lays its objects out in another way.
    if object.__basicsize__ == 16:
        try:  # noqa: SIM105
            import _rerail_native  # noqa: F401
        except ImportError:
            pass


def install() -> None:
    # This changes nothing, but raises in a subinterpreter, which is left alone.
    _signal.set_wakeup_fd(-1)
    hide_preload()
    load_native_module()
    lifecycle.start()
    errors.start()
    if link.connect():
        for probe in AT_START:
            lifecycle.load(probe)
        for probe, variable in ASKED_FOR.items():
            if variable in os.environ:
                lifecycle.load(probe)
        lifecycle.emit("connected")
    for probe, (module, name) in WITH_LIBRARY.items():
        lifecycle.when_imported(module, name, lambda probe=probe: lifecycle.load(probe))
    if "RERAIL_SPILL" in os.environ:
        lifecycle.when_imported(*WITH_LIBRARY["steps"], lambda: lifecycle.load("spill"))
