"""Writes down what a release promises, for test_promises.py. Run it once for each release:

    mkdir /tmp/release && git archive RELEASE | tar -x -C /tmp/release && make -C /tmp/release
    python tests/capture_release.py RELEASE /tmp/release

First add what the release brings to the lists below, and new files to fixtures/project. The files
that are there must stay as they are, since earlier releases were captured with them.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from promises import (
    FIXTURES,
    PROJECT,
    VARYING,
    documents,
    forms_of_flag,
    names_in_rules,
    prepare,
    promised,
    shell,
)

FOREVER = "sleep 600"
LAST = "rerail explain --format json"

# Each is run once by the release, and its record is kept in fixtures/format-1.
RECORDED = {
    "success": "-- python train.py succeed",
    "crash": "-- python train.py crash --hub_token secret",
    "hang": "--hang-timeout 2s -- python train.py hang",
    "restart": "--restarts 2 -- python train.py recover",
    "killed": "-- python train.py killed",
    "ranks": "-- sh launch.sh python train.py one_rank_fails",
    "cancelled": f"-- sh -c 'echo up; kill -TERM $(cat other.pid); exec {FOREVER}'",
    "cut-off": f"-- sh -c 'echo up; sleep 1; kill -KILL $PPID; exec {FOREVER}'",
    "not-found": "-- no-such-program",
}
# What the release printed about each of those records, and about the one with two nodes.
READINGS = [
    "rerail explain --dir old-runs --format json {name}",
    "rerail explain --dir old-runs {name} | grep -o '^error[^:]*'",
    "rerail explain --dir old-runs --format markdown {name} >/dev/null",
    "rerail explain --dir old-runs --format html {name} | grep -oP '<b>\\KHost memory[^<]*|<li class=\\K(attempt|stall)'",
]

# Lines of users' scripts, by subject. Status and standard output count, and standard error does not.
SCRIPTS = {
    "logs": [
        *(f"{LAST} logs/{log.name}" for log in sorted(FIXTURES.glob("project/logs/*"))),
        f"{LAST} - <logs/memory.log",
        f"gzip -c logs/ranks.log >ranks.log.gz; {LAST} ranks.log.gz",
        f"{LAST} logs/unfinished.log logs/time-limit.log",
        "rerail explain logs/memory.log | grep -o '^error[^:]*'",
        "rerail explain --format markdown logs/memory.log >/dev/null",
        "rerail explain --format=html logs/finished.log >/dev/null",
        "rerail triage --format json logs absent.log",
        "rerail triage logs/finished.log logs/unfinished.log >/dev/null",
        "rerail triage --format markdown logs/finished.log absent.log >/dev/null",
        "rerail triage --format html logs >/dev/null",
    ],
    "other commands": [
        "rerail causes --format json cuda.fork",
        "rerail causes >/dev/null",
        "rerail runs --format json",
        "rerail doctor --format json --python python --timeout 2m || [ $? = 1 ]",
        "RANK=5 WORLD_SIZE=2 rerail doctor >/dev/null",
        "rerail manual | grep -c '^.TH'",
        *(f"rerail completion {name} >/dev/null" for name in ("bash", "zsh", "fish")),
        "rerail --version | grep -cE '^rerail [0-9]+[.][0-9]+[.][0-9]+$'",
        "rerail --help >/dev/null",
        "rerail explain -h >/dev/null",
    ],
    "bad usage": [
        "rerail >/dev/null",
        "rerail no-such-command",
        "rerail explain",
        "rerail explain absent.log",
        "rerail explain --form json logs/memory.log",
        "rerail explain --format yaml logs/memory.log",
        "rerail runs extra",
        "rerail causes no.such-cause",
        "rerail doctor --timeout soon",
        "rerail completion no-such-shell",
        "rerail run",
        "rerail run --no-such-flag -- true",
        "rerail run --hang-timeout 10 -- true",
    ],
    "ends of a job": [
        "rerail run -- echo fine",
        "rerail run echo with no dashes",
        "echo input | rerail run -- cat",
        "rerail run -- sh -c 'exit 7'",
        "rerail run -- sh -c 'kill -TERM $$'; echo $?",
        "rerail run -- no-such-program",
        "rerail run -- ./launch.sh",
        f"rerail run --hang-timeout 1s --grace 1s -- {FOREVER}",
        "rerail run --exit-by-cause -- python train.py crash",
        "rerail run --exit-by-cause -- sh fails-once.sh logs/unclear.log",
    ],
    "options of run": [
        "rerail run --no-hook --no-gpu-watch --hang-timeout 1h30m --grace=90s -- echo fine",
        "rerail run --spill -- echo fine",
        "rerail run --spill=1GiB -- echo fine",
        "rerail run --requeue -- echo fine",
        "rerail run --wait-for-memory 1M -- echo fine",
        "rerail run --restarts 1 -- sh fails-once.sh logs/unclear.log",
        "rerail run --restarts 1 -- sh fails-once.sh logs/memory.log",
        "rerail run --restarts 1 --retry 'cuda.*=no' -- sh fails-once.sh logs/unclear.log",
        "rerail run --restarts 1 --retry python.exception=same -- sh fails-once.sh logs/ranks.log",
        "rerail run --restarts 1 --shrink -- sh fails-once.sh logs/memory.log --per_device_train_batch_size 8 --gradient_accumulation_steps=2",
        "rerail run --restarts 1 --shrink --batch-arg rows --accumulation-arg parts -- sh fails-once.sh logs/memory.log rows=8 parts=1",
        "rm -r out; rerail run --restarts 1 --checkpoints 'out/step-*' --resume '--from {}' -- sh fails-once.sh logs/unclear.log",
    ],
    "JSON of a run": [
        f"rerail run --name first -- python train.py crash >/dev/null; {LAST}",
        f"rerail run --name second -- python train.py killed >/dev/null; {LAST} second",
        "rerail run --name third -- true; rerail runs --format json",
        "rerail triage --format json home/.local/state/rerail/*",
        "rerail run --notify 'cat >>events' -- sh -c 'exit 3'; until [ $(grep -cE '\"(failure|end)\"' events) = 2 ]; do sleep 0.05; done; cat events",
    ],
    "variables": [
        "rerail run --no-record -- true; ls home",
        "rerail run -- true; ls home/.local/state/rerail | wc -l",
        "XDG_STATE_HOME=$PWD/state rerail run -- true; ls state/rerail | wc -l",
        "RERAIL_DIR=mine rerail run -- true; ls mine | wc -l",
        "RERAIL_DIR=mine rerail run --dir chosen -- true; ls chosen | wc -l",
        "rerail run -- sh -c 'echo $RERAIL_ATTEMPT'",
        "RERAIL_STALL_AFTER=1s rerail run --notify 'cat >>stalls; echo >>told' -- sh -c 'mkfifo told; read line <told'; grep -q '\"stall\"' stalls",
        "touch termination.log; rerail run --exit-by-cause -- python train.py crash >/dev/null; grep -q python.exception termination.log",
        f"rerail run --dir oom -- sh -c 'until grep -q ^..event...sample oom/*/run.jsonl; do sleep 0.05; done; echo \"Out of memory: Killed process $$ (sh) total-vm:9kB\" >>kernel.log; kill -9 $$'; {LAST} --dir oom | grep -q host.oom",
        "for off in '' 1; do NO_COLOR=$off python -S -c 'import pty; pty.spawn([\"rerail\", \"explain\", \"logs/card.log\"])' | grep -cm1 $'\\033'; done",
    ],
    "rules of a site": [
        "rerail causes --test site-rules >/dev/null",
        "rerail causes --test failing-rules >/dev/null",
        "rerail explain --rules bad-rules logs/memory.log",
        "rerail causes --rules site-rules --format json site.lease",
        *(
            f"{LAST} --rules site-rules site-logs/{log.name}"
            for log in sorted(FIXTURES.glob("project/site-logs/*"))
        ),
        f"{LAST} --rules site-rules --rules failing-rules logs/memory.log",
        "rerail triage --rules site-rules site-logs/lease.log | grep -q site.lease",
        "rerail run --rules site-rules --restarts 1 -- sh fails-once.sh site-logs/lease.log",
        f"rerail run -- python train.py killed >/dev/null; {LAST} --rules site-rules",
    ],
}


@contextlib.contextmanager
def new_project(binary):
    with tempfile.TemporaryDirectory(prefix="job", dir="/tmp") as name:
        yield Path(name), prepare(Path(name), binary)


def ask(binary, *words):
    return subprocess.check_output([binary, *words], text=True)


def varying_keys(line):
    if re.search(r"rerail (run |triage .*home/)", line):
        return VARYING
    return {"checks"} if "rerail doctor" in line else set()


def observe(binary, lines):
    seen = []
    with new_project(binary) as (folder, environment):
        for line in lines:
            done = shell(line, folder, environment)
            output = {"text": done.stdout}
            if printed := documents(done.stdout):
                output = {"json": promised(printed, varying_keys(line))}
            seen.append({"line": line, "status": done.returncode, **output})
        return json.loads(without_this_machine(json.dumps(seen), folder))


def read_commands(binary):
    commands = {}
    for command in re.findall(r"^  (\w+)  +[A-Z]", ask(binary, "--help"), re.MULTILINE):
        commands[command] = {}
        for entry in re.split(r"\n  (?=--)", ask(binary, command, "--help"))[1:]:
            flag = re.match(r"[\w-]+", entry)[0]
            choices = re.search(r"One\s+of:([^.]+)", entry)
            values = choices[1].split() if choices else ["1"]
            commands[command][flag] = forms_of_flag(binary, command, flag, values)
    return commands


def check_nothing_is_left_out(source, commands):
    """Every flag, variable and key of a rule that the release describes must have been used."""
    lines = " ".join([*READINGS, *(line for lines in SCRIPTS.values() for line in lines)])
    lines += "RERAIL_KERNEL_LOG RERAIL_TERMINATION_LOG"  # prepare() sets these
    flags = {flag for flags in commands.values() for flag in flags}
    variables = re.findall(r"^\| `([A-Z_]+)`", (source / "docs/commands.md").read_text(), re.M)
    rules = "".join(file.read_text() for file in FIXTURES.glob("project/site-rules/*"))
    keys = (source / "docs/rules.md").read_text().partition("## Facts")[0]
    keys = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| (`.*?) \|", keys, re.M)))
    unused = [name for name in [*flags, *variables] if name not in lines]
    unused += [
        key for key in keys if key != "cause" and not re.search(rf"\b{key}:|: {key}$", rules, re.M)
    ]
    if unused:
        sys.exit(f"Nothing here uses {', '.join(unused)}.")


def without_this_machine(text, folder):
    text = text.replace(str(folder), PROJECT).replace(sys.base_prefix, "/usr")
    text = re.sub(r"@[0-9a-f-]{36}:pid:\[\d+\]", "@another-boot:pid:[1]", text)
    for private in (os.uname().nodename, str(Path.home()), "/tmp"):
        if re.search(rf"(?<![\w-]){re.escape(private)}(?!\w)", text):
            sys.exit(f"This would keep {private!r}:\n{text}")
    return text


def record_runs(release, folder, environment):
    store = FIXTURES / "format-1"
    for run in list(store.iterdir()):
        if f'"name":"{release}-' in (run / "run.jsonl").read_text():
            shutil.rmtree(run)
    for kind, words in RECORDED.items():
        # A job that signals rerail itself has not been cancelled, so another process does it.
        other = "trap 'kill $run' TERM; echo $BASHPID >other.pid"
        start = f"rerail run --dir new-runs --name {release}-{kind} {words} & run=$!"
        shell(f"{other}; {start}; wait; wait", folder, environment)
    for file in folder.glob("new-runs/*/*"):
        kept = store / file.parent.name / file.name
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(without_this_machine(file.read_text(), folder))


def dump(value, depth=3):
    """JSON with one line for each thing that is promised, so that a change is easy to read."""
    if not depth or not value or not isinstance(value, (dict, list)):
        return json.dumps(value)
    indent = "\n" + "  " * (4 - depth)
    if isinstance(value, dict):
        ends, parts = "{}", [f'"{key}": {dump(each, depth - 1)}' for key, each in value.items()]
    else:
        ends, parts = "[]", [dump(each, depth - 1) for each in value]
    return ends[0] + indent + f",{indent}".join(parts) + indent[:-2] + ends[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", help="its name")
    parser.add_argument("source", type=lambda path: Path(path).resolve(), help="its built tree")
    arguments = parser.parse_args()
    release, source = arguments.release, arguments.source
    binary = source / "build/rerail"
    commands = read_commands(binary)
    check_nothing_is_left_out(source, commands)
    with new_project(binary) as (folder, environment):
        record_runs(release, folder, environment)
    names = ["fixture", *(f"{release}-{kind}" for kind in RECORDED)]
    readings = {name: [line.format(name=name) for line in READINGS] for name in names}
    readings["all"] = ["rerail runs --dir old-runs --format json"]
    causes = json.loads(ask(binary, "causes", "--format", "json"))["causes"]
    promises = {
        "commands": commands,
        "cause_ids": [cause["id"] for cause in causes],
        "names_in_rules": names_in_rules(source / "rules"),
        "scripts": {subject: observe(binary, lines) for subject, lines in SCRIPTS.items()},
        "records": {name: observe(binary, lines) for name, lines in readings.items()},
    }
    folder = FIXTURES / "releases" / release
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "promises.json").write_text(dump(promises) + "\n")
    shutil.copy(source / "docs/schema.json", folder)


if __name__ == "__main__":
    main()
