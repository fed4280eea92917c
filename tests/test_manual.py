"""What is generated: the man page, each shell's completion, and docs/causes.md."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, PATIENCE, RERAIL, ROOT, rerail, rerail_json

BASH_COMPLETION = "/usr/share/bash-completion/bash_completion"
# Each shell's command line, and what has it load the script as a user's set-up would.
SHELLS = {
    "bash": (["bash", "--norc"], 'eval "$(rerail completion bash)"'),
    "bash-completion": (["bash", "--norc"], f". {BASH_COMPLETION}; . {BUILD}/rerail.bash"),
    "zsh": (["zsh", "-f"], 'autoload compinit; compinit -uD; eval "$(rerail completion zsh)"'),
    "zsh-fpath": (["zsh", "-f"], f"fpath+=({BUILD}); autoload compinit; compinit -uD"),
    "fish": (["fish", "--no-config"], "rerail completion fish | source"),
}
# What is typed before Tab, and what the line must then be.
COMPLETIONS = {
    "tri": "triage",
    "--vers": "--version",
    "explain --form": "explain --format",
    "explain --format mark": "explain --format markdown",
    "explain --format=ht": "explain --format=html",
    "explain --format json my": "explain --format json my job.log",
    "triage --rules s": "triage --rules site",
    "causes --format json cuda.for": "causes --format json cuda.fork",
    "causes --format=json cuda.for": "causes --format=json cuda.fork",
    "run --name a --hang-t": "run --name a --hang-timeout",
    "run --spill --no-h": "run --spill --no-hook",
    "run --name a -- my-lau": "run --name a -- my-launcher",
    "run -- my-launcher --a so": "run -- my-launcher --a some.log",
    "completion fi": "completion fish",
}


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def helps():
    names = re.findall(r"^  (\w+)  +[A-Z]", rerail("--help").stdout, re.MULTILINE)
    assert "explain" in names
    return {name: rerail(name, "--help").stdout for name in names}


def test_the_man_page_says_all_that_help_does():
    need("man")
    done = subprocess.run(
        ["man", "--warnings", "-l", BUILD / "rerail.1"],
        capture_output=True,
        text=True,
        env={**os.environ, "MANWIDTH": "400", "LC_ALL": "C.UTF-8"},
    )
    assert (done.returncode, done.stderr) == (0, "")
    page = " ".join(done.stdout.split())
    for text in helps().values():
        for line in text.splitlines():
            if line not in ("Options:", "Examples:") and "--help" not in line:
                assert " ".join(re.sub("^Usage:|^  #", "", line).split()) in page


def test_help_fits_a_terminal_and_has_examples():
    for name, text in helps().items():
        assert max(map(len, text.splitlines())) <= 80, name
        assert f"rerail {name}" in text.partition("\nExamples:\n")[2]


def test_the_options_of_run_stand_in_small_groups():
    groups = [re.findall(r"^  (--[\w-]+)", part, re.M) for part in helps()["run"].split("\n\n")]
    assert max(map(len, groups)) <= 6
    for together in [{"--checkpoints", "--resume"}, {"--shrink", "--batch-arg"}]:
        assert any(together <= set(group) for group in groups)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_script_knows_every_option_and_cause(shell):
    words = set(re.findall(r"\w[\w.-]*", rerail("completion", shell).stdout))
    for name, text in helps().items():
        assert {name, *re.findall(r"^  --([\w-]+)", text, re.MULTILINE)} <= words
    assert {cause["id"] for cause in rerail_json("causes")["causes"]} <= words


def read_until(terminal, pattern):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 4096).decode(errors="replace")
    return found


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_a_real_shell(shell, tmp_path):
    command, set_up = SHELLS[shell]
    need(command[0])
    if shell == "bash-completion" and not os.path.exists(BASH_COMPLETION):
        pytest.skip("bash-completion is not installed")
    for folder in ["site", "bin"]:
        Path(folder).mkdir()
    for file in ["my job.log", "some.log"]:
        Path(file).touch()
    # In the real one's place, so that a completed line shows its words.
    Path("bin/rerail").write_text(
        f'#!/bin/sh\n[ -e ready ] || exec {RERAIL} "$@"\nprintf "<<%s>>\\n" "$*"\n'
    )
    Path("bin/rerail").chmod(0o755)
    Path("bin/my-launcher").touch(0o755)
    terminal, inner = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *command, "-i"],
        stdin=inner,
        stdout=inner,
        stderr=inner,
        env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "HOME": f"{tmp_path}/bin", "TERM": "dumb"},
    )
    try:
        os.write(terminal, f"{set_up}; touch ready; rerail ready\n".encode())
        read_until(terminal, "<<ready>>")
        for typed, expected in COMPLETIONS.items():
            os.write(terminal, f"rerail {typed}\t\n".encode())
            assert read_until(terminal, "<<(.*)>>")[1].rstrip("=/") == expected
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(inner)


@pytest.mark.parametrize("arguments", [[], ["csh"], ["bash", "zsh"]])
def test_completion_names_the_shells_that_it_knows(arguments):
    done = rerail("completion", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "bash zsh fish" in done.stderr


def test_the_page_of_causes_is_that_of_the_rules():
    page = subprocess.check_output([sys.executable, ROOT / "scripts/causes_page.py", RERAIL])
    current = page == (ROOT / "docs/causes.md").read_bytes()
    assert current, "docs/causes.md has drifted from the rules: run `make docs`"
