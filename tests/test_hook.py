"""The hook: how it arrives, what it tells, and how a probe fails. test_same_as_bare.py has the rest."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from guard import PYTHON, bare, events, latest, other_pythons, run, run_hung, run_python, words
from support import BUILD, PATIENCE, ROOT, ever_longer, script

STEPS = """
import torch
optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.1)
for step in range(5):
    optimizer.step()
"""
PROBES = "import sys; print(*sorted(name[15:] for name in sys.modules if name.count('.') == 2 and '.probes.' in name))\n"
ASKED_FOR = {
    "batch": "RERAIL_SHRINK",
    "ending": "RERAIL_RESTARTS",
    "rescue": "RERAIL_RESCUE",
    "spill": "RERAIL_SPILL",
    "weights": "RERAIL_CHECK_WEIGHTS",
}


# Those whose loss the supervisor treats in a way of its own. The others take 8 s each to show the same.
SPECIAL = ("ranks", "steps", "weights")
EACH_PROBE = [
    pytest.param(path.stem, marks=[] if path.stem in SPECIAL else pytest.mark.slow)
    for path in sorted(ROOT.glob("hook/*/probes/[a-z]*"))
    if path.stem != "meson"
]


def installed_in(folder):
    """Runs a copy of rerail, whose files a test may break."""
    shutil.copytree(BUILD / "hook", Path(folder, "hook"))
    for name in ("rerail", "librerail-hook.so"):
        shutil.copy(BUILD / name, folder)
    return lambda *arguments: bare(Path(folder, "rerail").resolve(), "run", *arguments)


def test_probes_load_only_with_their_library():
    done = run_python(PROBES + STEPS + PROBES)
    assert done.stdout.splitlines() == [
        "dump imports output ranks stacks versions",
        "bar collectives crash dump fork imports kept memory output pace ranks scaler stacks steps versions",
    ]


def test_it_is_silent_without_its_supervisor():
    done = run("--", "env", "RERAIL_CHANNEL=gone", PYTHON, "-X", "dev", "-c", "print('fine')")
    assert (done.stdout, done.stderr) == ("fine\n", "")


def test_no_hook_leaves_it_out_even_inside_another_run():
    source = (
        "import sys; print('_rerail' in sys.modules, 'librerail' in open('/proc/self/maps').read())"
    )
    assert run("--", PYTHON, "-c", source).stdout == "True True\n"
    inner = [BUILD / "rerail", "run", "--no-hook", "--", PYTHON, "-c", source]
    assert bare(*inner).stdout == run("--", *inner).stdout == "False False\n"


def test_it_loads_from_a_folder_whose_name_ld_preload_cannot_hold():
    done = installed_in("my tools:new")("--", "sh", "-c", f"{PYTHON} {script(STEPS)}")
    assert (done.returncode, done.stderr, events("exit")[0]["steps"]) == (0, "", 5)


@pytest.mark.parametrize("probe", EACH_PROBE)
def test_a_probe_that_raises_is_dropped_alone(probe):
    guarded = installed_in("broken")
    shutil.rmtree(f"broken/hook/_rerail/probes/{probe}", ignore_errors=True)
    # The supervisor would set this variable, but only with an option that needs the probe.
    asking = [f"{ASKED_FOR[probe]}=1"] if probe in ASKED_FOR else []
    Path(f"broken/hook/_rerail/probes/{probe}.py").write_text(
        "from _rerail import lifecycle\n"
        "def start():\n"
        "    lifecycle.on('step', lambda: 1 / 0)\n"
        f"    assert {probe != 'steps'}\n"
    )
    done = guarded(
        "--hang-timeout", "1h", "--", "env", *asking, PYTHON, script(STEPS + "print('trained')")
    )
    assert (done.returncode, done.stdout) == (0, "trained\n")
    assert [event["probe"] for event in events("probe-dropped")] == [probe]
    said = {"steps": "cannot count steps", "weights": "cannot check this job's weights"}
    assert said.get(probe, "") in done.stderr and bool(done.stderr) == (probe in said)
    # Without the hello of `ranks` a process has no name, but its steps still count.
    assert events("exit")[0]["steps"] == (0 if probe == "steps" else 5)


def test_steps_are_counted_and_compile_is_unchanged():
    job = script("""
        import torch
        from torch._dynamo.utils import counters
        graphs = []
        def backend(graph, inputs):
            graphs.append(len(graph.graph.nodes))
            return graph.forward
        torch.manual_seed(0)
        model = torch.nn.Linear(4, 1)
        optimizer = torch.optim.Adam(model.parameters())
        compiled = torch.compile(lambda: optimizer.step(), backend=backend)
        for step in [optimizer.step] * 5 + [compiled] * 5:
            model(torch.ones(4)).backward()
            step()
        print(graphs, sum(counters["graph_break"].values()), dict(counters["frames"]), model.weight.tolist())
    """)
    alone, guarded = bare(PYTHON, job), run("--", PYTHON, job)
    assert (guarded.returncode, guarded.stdout) == (0, alone.stdout)
    assert re.sub(r"\d", "", guarded.stderr).split() == re.sub(r"\d", "", alone.stderr).split()
    assert events("exit")[0]["steps"] == 10


def test_a_message_of_another_version_or_shape_is_ignored():
    done = run_python("""
        import json, os, socket
        channel = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        channel.connect("\\0" + os.environ["RERAIL_CHANNEL"])
        names = "hello interpreter dump-pipe output-copy steps version import dropped stacks sync novel".split()
        for packet in [b"steps\\t9", b"[1]", b'{"protocol": 2, "message": "steps", "count": 9}']:
            channel.send(packet)
        for name in names:
            channel.send(json.dumps({"protocol": 1, "message": name, "count": "9"}).encode())
        channel.send(b'{"protocol": 1, "message": "steps", "count": 3, "novel": 1}')
    """)
    assert (done.returncode, done.stderr, events("exit")[0]["steps"]) == (0, "", 3)


@pytest.mark.parametrize("version", [None, *other_pythons()])
def test_a_stack_is_read_from_outside_in_every_python(version):
    job = script(
        """
        import threading, time
        def étape(*arguments):
            for _ in range(3):
                total = [
                    len(arguments),
        """
        + "\n" * 300
        + """
                    open('stuck', 'w') and time.sleep(600),
                ]
        class Data:
            def __iter__(self):
                yield étape()
        thread = threading.Thread(target=lambda: list(Data()))
        thread.start()
        thread.join()
        """,
        "训练.py",
    )
    python = other_pythons()[version] if version else PYTHON
    assert run_hung(1, "--", python, job).returncode == 124
    frames = [
        frame for frame in events("stacks")[-1]["processes"][0]["frames"] if job in frame["file"]
    ]
    assert [(frame["function"], frame["line"]) for frame in frames] == [
        ("<lambda>", 313),
        ("__iter__", 312),
        ("étape", 308),
    ]
    assert latest()["cause"]["confidence"] == "certain"


def test_where_memory_cannot_be_read_a_rank_answers_and_any_other_process_dumps(monkeypatch):
    guarded = installed_in("limited")
    Path("limited/hook/_rerail_native.so").unlink()
    job = script("import time\nopen('stuck', 'w'); time.sleep(600)")
    for timeout in ever_longer(1):
        done = guarded("--hang-timeout", f"{timeout}s", "--", PYTHON, job)
        if Path("stuck").exists():
            break
    assert done.returncode == 124 and "The job: at job.py:2 in <module>" in words(done.stderr)
    monkeypatch.setenv("RERAIL_STALL_AFTER", "2s")
    job = script("""
        import os, time, torch.distributed as distributed
        distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
        while not os.path.exists("go"): time.sleep(0.5)
    """)
    command = [Path("limited/rerail").resolve(), "run", "--", PYTHON, job]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Rank 0: at job.py:4 in <module>" in line for line in process.stderr)
        finally:
            Path("go").touch()
        assert process.wait(PATIENCE) == 0
