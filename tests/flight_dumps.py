"""Makes dumps in the form of PyTorch's flight recorder, for jobs that this machine cannot run."""

from __future__ import annotations

import json
import pickle
from pathlib import Path
from typing import NamedTuple

C10D = "/env/site-packages/torch/distributed/distributed_c10d.py"


class Call(NamedTuple):
    operation: str
    line: int | None  # None in a GPU's backward pass, which has no Python frames
    size: int = 8
    group: str = "0"
    state: str = "completed"
    paired: bool = False


def waiting(*calls):
    return [call._replace(state="scheduled") for call in calls]


def entries(calls, began=10**18):
    counts = {}
    for index, call in enumerate(calls):
        counts[call.group] = counts.get(call.group, 0) + (not call.paired)
        frames = [
            {"name": call.operation, "filename": C10D, "line": 100},
            {"name": "train", "filename": "/work/fit.py", "line": call.line},
        ]
        yield {
            "frames": frames if call.line else [],
            "record_id": index,
            "process_group": (call.group, "default_pg" if call.group == "0" else "undefined"),
            "collective_seq_id": counts[call.group],
            "profiling_name": f"nccl:{call.operation}",
            "time_created_ns": began + index,
            "duration_ms": 0.25,
            "input_sizes": [[call.size]],
            "input_dtypes": ["Float"],
            "output_sizes": [[call.size]],
            "state": call.state,
            "retired": call.state == "completed",
            "is_p2p": call.paired,
        }


def dump(calls, groups, **options):
    config = {name: {"name": name, "ranks": str(list(ranks))} for name, ranks in groups.items()}
    return {"version": "2.4", "pg_config": config, "entries": list(entries(calls, **options))}


def write(ranks, groups=(), form="pickle", folder="dumps", change=None):
    """`ranks` has each rank's calls, or None for one that leaves no dump."""
    Path(folder).mkdir(exist_ok=True)
    groups = {"0": range(len(ranks)), **dict(groups)}
    for rank, calls in enumerate(ranks):
        if calls is None:
            continue
        data = dump(calls, groups)
        for entry in data["entries"]:
            if form == "json":
                del entry["frames"]
            if change:
                change(entry)
        if form == "json":
            Path(folder, f"rank{rank}.json").write_text(json.dumps(data, indent=rank % 2 or None))
        else:
            Path(folder, f"nccl_trace_rank_{rank}").write_bytes(pickle.dumps(data, 2 + rank % 4))
    return folder
