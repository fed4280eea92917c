"""Runs the libFuzzer targets of `make fuzz`, seeded with the rules and their examples."""

from __future__ import annotations

import argparse
import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import yaml  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-fuzz"
TARGETS = sorted(path.stem[len("fuzz_") :] for path in ROOT.glob("tests/fuzz/fuzz_*.c"))
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    f()\n'


def flight_seeds() -> list[bytes]:
    """Three ranks each, of which the last skips a call, is absent, or calls another group."""
    made = runpy.run_path(str(ROOT / "tests/flight_dumps.py"))
    call, waiting = made["Call"], made["waiting"]
    step = [call("all_reduce", 1), call("all_reduce", 2), call("broadcast", None, group="1")]
    endings: list[tuple[list[object], list[object]]] = [
        (waiting(step[0]), waiting()),
        (waiting(step[0]), waiting(step[2])),
        (step[:1] + waiting(step[1]), step[1:2] + waiting(call("barrier", 3))),
    ]
    groups = {"0": range(3), "1": range(3)}
    jobs = [
        [made["dump"](step + own, groups) for own in (usual, usual, odd)] for usual, odd in endings
    ]
    return [b"\xff\xff\xff".join(map(pickle.dumps, job)) for job in jobs] + [
        b"\xff\xff\xff".join(json.dumps(dump).encode() for dump in job) for job in jobs
    ]


def seeds() -> dict[str, list[bytes]]:
    logs: list[str] = []
    rule_files = []
    for path in ROOT.glob("rules/*.yaml"):
        for cause in yaml.safe_load(path.read_text()).get("causes", []):
            rules = cause.get("rules", [])
            rule_files.append(yaml.safe_dump({"causes": [{**cause, "rules": rules[:1]}]}))
            for rule in rules:
                examples = rule.get("match", [])
                logs += [examples] if isinstance(examples, str) else examples
    # The examples are mostly single lines, so each also ends a traceback.
    logs += [TRACEBACK + log for log in logs[::20]]
    texts = {"log": logs, "prefix": logs, "rules": rule_files, "units": ["1.5 GiB", "1h30m"]}
    return {
        "flight": flight_seeds(),
        **{target: [text.encode() for text in each] for target, each in texts.items()},
    }


def fuzz(target: str, inputs: list[bytes], seconds: int) -> bool:
    corpus = BUILD / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (corpus / f"seed-{number}").write_bytes(data)
    command = [
        str(BUILD / "tests" / "fuzz" / f"fuzz_{target}"),
        f"-max_total_time={seconds}",
        f"-dict={ROOT}/tests/fuzz/words.dict",
        f"-artifact_prefix={BUILD}/{target}-",
        "-timeout=20",
        "-verbosity=0",
        "-print_final_stats=1",
        str(corpus),
    ]
    print(f"Fuzzing {target} for {seconds} s", flush=True)
    return subprocess.run(command).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    options = parser.parse_args()
    inputs = seeds()
    failed = [
        name for name in options.targets if not fuzz(name, inputs.get(name, []), options.seconds)
    ]
    if failed:
        sys.exit(f"Findings in {', '.join(failed)}; their inputs are in {BUILD}")


if __name__ == "__main__":
    main()
