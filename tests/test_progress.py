"""What --hang-timeout takes for progress, and what it sees through.

The jobs of a table run side by side, since each mostly waits.
"""

import os
import subprocess
import textwrap
from pathlib import Path

import pytest
from guard import PYTHON, bare, started
from support import PATIENCE, RERAIL, rerail_json, script

PRELUDE = """
import concurrent.futures, logging, logging.handlers, multiprocessing, os, queue, socket
import subprocess, sys, threading, time

A_WHILE = float(os.environ["A_WHILE"])
COUNT = "for i in $(seq %d); do" % (4 * A_WHILE)
def for_a_while(pause=0.25):
    end = time.monotonic() + A_WHILE
    for number in range(10**9):
        if time.monotonic() > end:
            return
        yield number
        time.sleep(pause)

def in_thread(function):
    thread = threading.Thread(target=function, daemon=True)
    thread.start()
    return thread

def evaluate(_=None):
    for number in for_a_while():
        print(f"scored {number} of the samples")

def chatter(say=print):
    for number in range(10**9):
        say(f"alive for {number} beats, at step 5, memory {number % 7} GB")
        time.sleep(0.1)

def stuck():
    threading.Event().wait()
"""
# What the probe sends at a step. A dozen imports of PyTorch at once would take too long.
STEP = """
from _rerail import link
def step():
    link.send("steps", count=5, thread=threading.get_ident(), task=threading.get_native_id())
"""

HEALTHY = {
    "lines that wait in the buffer": "evaluate()",
    "a word of waiting in each line": """
        for number in for_a_while():
            print(f"still waiting for heartbeat {number}, idle, will retry")
    """,
    "a child that is waited for": "subprocess.run([sys.executable, '-c', PRELUDE + 'evaluate()'])",
    "a child that is not": """
        subprocess.Popen([sys.executable, '-c', PRELUDE + 'for n in for_a_while(): print("batch", n)'])
        time.sleep(A_WHILE)
    """,
    "a shell command": "os.system(COUNT + ' echo $i; sleep 0.25; done')",
    "a child that is polled": """
        child = subprocess.Popen(COUNT + ' echo file$i; sleep 0.25; done', shell=True)
        while child.poll() is None: time.sleep(0.3)
    """,
    "a thread that asyncio waits for": "import asyncio; asyncio.run(asyncio.to_thread(evaluate))",
    "a queue that is joined": """
        work = queue.Queue()
        work.put(1), in_thread(lambda: (evaluate(), work.task_done())), work.join()
    """,
    "a row of dots": "for _ in for_a_while(): print(end='.', flush=True)",
    "a forked child": "child = multiprocessing.Process(target=evaluate); child.start(); child.join()",
    "a pool": "multiprocessing.Pool(1).map(evaluate, [0])",
    "a future": "concurrent.futures.ThreadPoolExecutor().submit(evaluate).result()",
    "a file that grows": """
        for number in for_a_while():
            with open("metrics.csv", "a") as metrics:
                print(number, file=metrics)
    """,
    "a child's file that grows": "subprocess.run(COUNT + ' echo $i >>f; sleep .25; done', shell=True)",
    "logging through a queue": """
        lines = queue.Queue()
        logging.handlers.QueueListener(lines, logging.StreamHandler(sys.stdout)).start()
        logging.basicConfig(handlers=[logging.handlers.QueueHandler(lines)], level=logging.INFO)
        for number in for_a_while():
            logging.info("batch %d", number)
    """,
    **{
        f"a slow download with a time-out of {timeout}": f"""
            ours, theirs = socket.socketpair()
            ours.settimeout({timeout})
            in_thread(lambda: ([theirs.send(b"x") for _ in for_a_while()], theirs.close()))
            while ours.recv(100): pass
        """
        for timeout in (None, 60)
    },
    "short native calls, as in JAX": """
        done = threading.Lock()
        worker = in_thread(lambda: [done.locked() and done.release() for _ in for_a_while()] + [os._exit(0)])
        while True: done.acquire()
    """,
}
# These need the processor, so they run apart.
BUSY = {
    "one line of native code": """
        import hashlib
        data, end = bytes(50 << 20), time.monotonic() + A_WHILE
        while time.monotonic() < end: hashlib.sha256(data)
    """,
    # It must get a quarter of a CPU, even where it waits for one.
    "a native child that nothing waits for": """
        child = subprocess.Popen(["nice", "-n", "-20", "awk", "BEGIN { while (1) sum++ }"])
        threading.Event().wait(A_WHILE), child.kill()
    """,
    "Python that computes": """
        import difflib
        for _ in for_a_while(0):
            difflib.SequenceMatcher(None, "abc" * 50, "bca" * 50).ratio()
    """,
}
# Each with the function at which it is stuck, and the verdict's confidence.
DEAD = {
    "silent": ("stuck()", "stuck", "certain"),
    "a thread that chatters": ("in_thread(chatter); stuck()", "stuck", "likely"),
    "one that chatters into a file": (
        "log = open('log', 'w', 1); in_thread(lambda: chatter(log.write)); stuck()",
        "stuck",
        "certain",
    ),
    "a process that chatters": (
        "multiprocessing.Process(target=chatter, daemon=True).start(); stuck()",
        "stuck",
        "likely",
    ),
    "a loop that polls, and chatter": (
        "in_thread(chatter)\nwhile True: time.sleep(0.2)",
        "<module>",
        "likely",
    ),
    "the same line with a new time": (
        "while True: print(time.strftime('%F %T'), 'no data', time.time(), flush=True); time.sleep(0.2)",
        "<module>",
        "likely",
    ),
    "a loop that spins": ("while True: pass", "<module>", "likely"),
}
# Before any step, output counts from any main thread, and from any thread beside one that polls.
UNDECIDED = [
    "a process that chatters",
    "the same line with a new time",
    "a loop that polls, and chatter",
]


def run_together(jobs, timeout, wrap):
    """The status and the verdict of each."""
    command = [RERAIL, "run", "--hang-timeout", f"{timeout}s", "--", "sh", "-c"]
    variables = {**os.environ, "A_WHILE": str(1.75 * timeout)}
    running = {}
    for name, source in jobs.items():
        Path(name).mkdir(exist_ok=True)
        Path(name, "job.py").write_text(f"PRELUDE = {PRELUDE!r}{PRELUDE}{STEP}{source}")
        with open(Path(name, "output"), "w") as output:
            running[name] = subprocess.Popen(
                [*command, wrap.format(f"{PYTHON} job.py")],
                cwd=name,
                env=variables,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
    statuses = {name: process.wait(PATIENCE) for name, process in running.items()}
    return {name: (status, rerail_json("explain", cwd=name)) for name, status in statuses.items()}


def run_all(jobs, had_no_chance, wrap="exec {}"):
    """A loaded machine may keep a job from the CPU for all of a short time-out.

    Such a job runs again with a longer one, and then also works for that much longer.
    """
    ends = {}
    for timeout in (4, 16, 64):
        ends.update(run_together(jobs, timeout, wrap))
        jobs = {name: source for name, source in jobs.items() if had_no_chance(name, ends[name][0])}
    return ends


def was_ended(name, status):
    return status == 124


def never_began(name, status):
    return not Path(name, "began").exists()


@pytest.mark.parametrize("before", ["", "step()"], ids=["no steps", "after steps"])
@pytest.mark.parametrize("jobs", [HEALTHY, BUSY], ids=["waiting", "busy"])
def test_healthy_work_is_left_alone(jobs, before):
    sources = {name: f"{before}\n{textwrap.dedent(source)}" for name, source in jobs.items()}
    assert [name for name, (status, _) in run_all(sources, was_ended).items() if status] == []


def test_a_job_that_is_not_python_is_judged_by_its_output():
    counts = "for i in $(seq $(printf %.0f $A_WHILE)); do echo $i; sleep 1; done"
    ((status, _),) = run_all({"a shell": ""}, was_ended, counts).values()
    assert status == 0


# No real load is steady enough, so this library makes up two figures of every process in /proc:
# it has used 6% of a CPU, and has waited for one for the share QUEUED of the time.
LOADED_MACHINE = r"""
#define _GNU_SOURCE
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
int open64(const char *path, int flags, ...)
{
    int real = openat(AT_FDCWD, path, flags, 0666), is_stat = !fnmatch("/proc/*/stat", path, 0);
    if (real < 0 || (!is_stat && fnmatch("/proc/*/schedstat", path, 0)))
        return real;
    char text[4096] = "";
    read(real, text, sizeof text - 1);
    close(real);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double seconds = now.tv_sec + now.tv_nsec / 1e9;
    int made_up = memfd_create("figures", MFD_CLOEXEC);
    char *user_time = strrchr(text, ')');
    for (int field = 2; user_time && field < 14; field++)
        user_time = strchr(user_time + 1, ' ');
    if (user_time)
        dprintf(made_up, "%.*s %.0f%s", (int)(user_time - text), text,
                0.06 * seconds * sysconf(_SC_CLK_TCK), strchr(user_time + 1, ' '));
    if (!is_stat)
        dprintf(made_up, "0 %.0f 0", QUEUED * seconds * 1e9);
    lseek(made_up, 0, SEEK_SET);
    return made_up;
}
"""


def test_time_spent_waiting_for_a_cpu_is_not_held_against_a_job():
    """The same silent work is too little on an idle machine, and enough on a loaded one."""

    def sleeps(seconds, queued):
        library = Path(f"queued-{queued}.so").resolve()
        source = script(LOADED_MACHINE, "loaded.c")
        bare("cc", "-shared", "-fPIC", f"-DQUEUED={queued}", source, "-o", library, check=True)
        preload = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
        return started("--hang-timeout", "12s", "--", "sleep", seconds, env=os.environ | preload)

    with sleeps(600, queued=0) as idle, sleeps(15, queued=0.9) as loaded:
        assert (idle.wait(PATIENCE), loaded.wait(PATIENCE)) == (124, 0)


@pytest.mark.parametrize(
    ("before", "wrap"),
    [("step()", "exec {}"), ("step()", "{} 2>&1 | tee copy"), ("", "exec {}")],
    ids=["after steps", "behind tee", "no steps"],
)
def test_a_dead_trainer_is_caught(before, wrap):
    dead = {name: each for name, each in DEAD.items() if before or name not in UNDECIDED}
    jobs = {name: f"{before}\nopen('began', 'w')\n{source}" for name, (source, *_) in dead.items()}
    ends = run_all(jobs, never_began, wrap)
    assert {
        name: (status, verdict["cause"]["frame"]["function"], verdict["cause"]["confidence"])
        for name, (status, verdict) in ends.items()
    } == {name: (124, *expected) for name, (_, *expected) in dead.items()}


def test_the_stuck_line_is_found_in_the_thread_that_trains():
    source = """
import torch
def train():
    torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.1).step()
    open('began', 'w')
    stuck()
results = queue.Queue()
in_thread(chatter), in_thread(train)
while True:
    try: results.get(timeout=0.2)
    except queue.Empty: pass
"""
    ((status, verdict),) = run_all({"as under Ray": source}, never_began).values()
    assert (status, verdict["cause"]["frame"]["function"]) == (124, "stuck")
