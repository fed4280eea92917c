"""Scores cause and rank on planted faults of collectives, and times the dumps of 4,096 ranks.

Each job runs once under `rerail run`, and once bare to leave PyTorch's own dumps. `rerail explain`
and torchfrtrace read those same dumps. torchfrtrace is right where the ranks that it first names
are the one at fault, and it does not call a stuck rank a mismatch.
"""

from __future__ import annotations

import argparse
import json
import logging
import os
import re
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RERAIL = str(ROOT / "build" / "rerail")
FAULTS = ROOT / "tests/jobs/collective_faults.py"
FORKED = [sys.executable, str(ROOT / "tests/jobs/forked_ranks.py")]
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node"]
MANY_RANKS = 4096
# Two ranks fill their recorders, and then rank 1 skips a call.
LONG_JOB = """
import torch, torch.distributed as dist
dist.init_process_group("gloo")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 8))
for step in range(1100):
    model(torch.ones(8)).sum().backward()
    if (step, dist.get_rank()) != (1098, 1):
        dist.barrier()
"""


class Case(NamedTuple):
    script: str
    fault: str
    ranks: int
    cause: str
    rank: int | None

    @property
    def name(self) -> str:
        return f"{Path(self.script).stem}-{self.fault}"


def answer(*words: str | Path, folder: Path) -> tuple[str | None, int | None]:
    command = [RERAIL, "explain", "--format=json", "--dir=runs", *words]
    output = subprocess.run(command, cwd=folder, capture_output=True).stdout
    cause = json.loads(output or "{}").get("cause") or {}
    return cause.get("id"), cause.get("rank")


def guarded(case: Case, launcher: list[str], folder: Path) -> tuple[str | None, int | None]:
    job = [*launcher, str(case.ranks), case.script, case.fault]
    command = [RERAIL, "run", "--dir=runs", "--hang-timeout=10s", "--grace=1s", "--", *job]
    with (folder / "guarded.txt").open("w") as output:
        subprocess.run(command, cwd=folder, stdout=output, stderr=output)
    return answer(folder=folder)


def torchfrtrace(dumps: Path) -> tuple[bool, set[int]]:
    """Whether it tells of a mismatch, and the ranks that it first names."""
    from torch.distributed.flight_recorder.fr_trace import main

    said: list[str] = []
    handler = logging.Handler()
    handler.emit = lambda record: said.append(record.getMessage())  # type: ignore[method-assign]
    logging.getLogger("Flight Recorder").handlers = [handler]
    try:
        main([str(dumps), "--prefix=trace_"])
    except Exception as error:
        said.append(str(error))
    text = "\n".join(said)
    named = re.search(r"(?:Culprit rank |missing ranks: \{|files from ranks \{)([\d, ]+)", text)
    return "MISMATCH" in text, set(map(int, re.findall(r"\d+", named[1]))) if named else set()


def score(cases: list[Case], launcher: list[str], work: Path, at_once: int) -> None:
    for case in cases:
        (work / case.name).mkdir()
    jobs = [f"{case.name}/dumps:{case.ranks}:{case.script}:{case.fault}" for case in cases]
    subprocess.run([*FORKED, "--dumps", *jobs], cwd=work, check=True)
    with ThreadPoolExecutor(at_once) as pool:
        live = list(pool.map(lambda case: guarded(case, launcher, work / case.name), cases))
    totals = [0, 0, 0]
    print(f"{'':44}{'rerail run':28}{'rerail explain':28}torchfrtrace")
    for case, seen in zip(cases, live):
        folder = work / case.name
        read = answer("dumps", folder=folder)
        mismatch, named = torchfrtrace(folder / "dumps/pickle")
        truth = case.cause, case.rank
        theirs = named == {case.rank} - {None} and not (mismatch and case.cause == "job.hang")
        right = seen == truth, read == truth, theirs
        totals = [total + each for total, each in zip(totals, right)]
        shown = [f"{cause} {rank}" for cause, rank in (seen, read)] + [str(sorted(named))]
        cells = [f"{'right' if good else 'WRONG'} {text:22}" for good, text in zip(right, shown)]
        print(f"{case.name:44}{''.join(cells)}".rstrip())
    print(f"{f'Right, of {len(cases)}':44}" + "".join(f"{total:<28}" for total in totals))


def time_many_ranks(work: Path) -> None:
    """The two real dumps are given the ranks of a large job, and linked to once for each."""
    (work / "long.py").write_text(LONG_JOB)
    subprocess.run([*FORKED, "--dumps", "long:2:long.py"], cwd=work, check=True)
    few, many = b"[0, 1]", str(list(range(MANY_RANKS))).encode()
    for form, ending in (("pickle", ""), ("json", ".json")):
        folder = work / f"many-{form}"
        folder.mkdir()
        for rank in range(2):
            dump = work / f"long/{form}/trace_{rank}{ending}"
            old, new = [
                text if ending else len(text).to_bytes(4, "little") + text for text in (few, many)
            ]
            dump.write_bytes(dump.read_bytes().replace(old, new))
        for rank in range(MANY_RANKS):
            source = work / f"long/{form}/trace_{int(rank == 2741)}{ending}"
            (folder / f"trace_{rank}{ending}").symlink_to(source)
        began = time.monotonic()
        process = subprocess.Popen(
            [RERAIL, "explain", "--format=json", folder], stdout=subprocess.PIPE
        )
        assert process.stdout
        cause = json.load(process.stdout)["cause"]
        usage: resource.struct_rusage = os.wait4(process.pid, 0)[2]
        print(
            f"{MANY_RANKS} dumps as {form}, {MANY_RANKS * source.stat().st_size / 2**30:.1f} GiB: "
            f"{cause['id']} on rank {cause['rank']}, in {time.monotonic() - began:.1f} s "
            f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU) and {usage.ru_maxrss >> 10} MiB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--more", nargs="*", default=[], metavar="SCRIPT:FAULT:RANKS:RANK")
    parser.add_argument("--only", default="", help="a pattern for the names of the cases")
    parser.add_argument("--forked", action="store_true", help="fork the ranks, which is quicker")
    parser.add_argument("--at-once", type=int, default=1, help="how many jobs run side by side")
    parser.add_argument("--keep", type=Path, help="a new folder for the dumps and the runs")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    faults = runpy.run_path(str(FAULTS))["FAULTS"]
    cases = [Case(str(FAULTS), fault, *truth) for fault, truth in faults.items()]
    for script, fault, ranks, rank in (word.split(":") for word in options.more):
        cases.append(Case(script, fault, int(ranks), "dist.mismatch", int(rank) if rank else None))
    cases = [case for case in cases if re.search(options.only, case.name)]
    with tempfile.TemporaryDirectory() as folder:
        work = (options.keep or Path(folder)).resolve()
        work.mkdir(exist_ok=True)
        if re.search(options.only, "many-ranks"):
            time_many_ranks(work)
        if cases:
            score(cases, FORKED if options.forked else TORCHRUN, work, options.at_once)


if __name__ == "__main__":
    main()
