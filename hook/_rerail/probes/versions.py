"""Tells the supervisor the versions of Python and of the frameworks that the job trains with.

`imports` finds only installed packages. A checkout on the path has only its `__version__`.
"""

import sys

from _rerail import lifecycle, link

PACKAGES = ("torch", "lightning", "pytorch_lightning", "transformers", "accelerate", "deepspeed")


def at_first_step() -> None:
    for name in PACKAGES:
        version = getattr(sys.modules.get(name), "__dict__", {}).get("__version__")
        if version:
            link.send("version", package=name, version=str(version))


def start() -> None:
    link.send("version", package="python", version=sys.version.split()[0])
    lifecycle.on("first-step", at_first_step)
