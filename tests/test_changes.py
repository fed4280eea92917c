"""What a run was made of, what differs from the job's last success, and the pin that goes back."""

import json
import os
import shlex
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest
from guard import PYTHON, UNTIL_NVML_IS_READ, events, latest, other_pythons, run, started, words
from support import PATIENCE, RERAIL, rerail, rerail_json, script, wait_until
from test_schema import check

# Python takes a folder of this name for a place of installed packages, and so does rerail.
SITE = Path("env/site-packages")
WORKS = "def load(name=''):\n    return 1\n"
FAILS = "def load(name=''):\n    raise RuntimeError('no good')\n"
JOB = "import trainlib\ntrainlib.load()\n"
PIP = f"{PYTHON} -m pip install"


@pytest.fixture(autouse=True)
def site(sandbox, monkeypatch):
    SITE.mkdir(parents=True)
    monkeypatch.setenv("PYTHONPATH", str(SITE.resolve()))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))


def uninstall(name):
    for info in SITE.glob(f"{name}-*.dist-info"):
        shutil.rmtree(SITE / (info / "RECORD").read_text().partition("/")[0])
        shutil.rmtree(info)


def install(name, version, source=WORKS, module=None, requires=(), **files):
    uninstall(name)
    module = module or name
    (SITE / module).mkdir()
    (SITE / module / "__init__.py").write_text(source)
    info = SITE / f"{name}-{version}.dist-info"
    info.mkdir()
    headers = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    (info / "METADATA").write_text("\n".join(headers) + "\n\nVersion: 0 is only prose\n")
    (info / "RECORD").write_text(f"{module}/__init__.py,,\n{info.name}/METADATA,,\n")
    for file, text in files.items():
        (info / file).write_text(text)
    return info


def succeed(*arguments, flags=(), job="job.py"):
    done = run(*flags, "--", PYTHON, job, *arguments)
    assert (done.returncode, done.stderr) == (0, "")


def fail(*arguments, flags=(), job="job.py"):
    assert run(*flags, "--", PYTHON, job, *arguments).returncode
    return latest()


def changes(verdict):
    return [tuple(change.values()) for change in verdict["changes"]]


def commands(verdict):
    return [fix["command"] for fix in verdict["fixes"]]


def imported():
    packages = {}
    for event in events("packages"):
        packages.update(event["packages"])
    return {name: it["version"] for name, it in packages.items() if it and "imported_from" in it}


def git(*arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


def commit(*files):
    git("init", "-q")
    git("add", *files)
    git("commit", "-qm", "work")
    return git("rev-parse", "HEAD")


def upgrade_and_break():
    install("trainlib", "1.0")
    script(JOB)
    succeed()
    install("trainlib", "2.0", FAILS)


def test_the_verdict_lists_what_differs_and_pins_the_package_in_the_traceback(monkeypatch):
    install("Train_Lib", "1.0", module="trainlib")
    install("aside", "1.0")
    install("unused", "1.0")
    script("import aside\n" + JOB)
    monkeypatch.setenv("NCCL_DEBUG", "WARN")
    succeed("--lr", "0.1", "--fast", "seed=1", "--master_port", "1")
    install("Train_Lib", "2.0", FAILS, module="trainlib")
    install("aside", "1.1")
    install("unused", "2.0")
    monkeypatch.setenv("NCCL_DEBUG", "INFO")
    verdict = check("verdict", fail("--lr=0.2", "seed=1", "--layers", "1", "2", "--master_port=2"))
    assert changes(verdict) == [
        ("package", "train-lib", "1.0", "2.0"),
        ("argument", "--fast", "", None),
        ("argument", "--layers", None, "1 2"),
        ("argument", "--lr", "0.1", "0.2"),
        ("package", "aside", "1.0", "1.1"),
        ("variable", "NCCL_DEBUG", "WARN", "INFO"),
    ]
    assert shlex.split(commands(verdict)[0]) == [*PIP.split(), "train-lib==1.0"]


def test_explain_gives_the_printed_verdict_even_once_the_success_is_gone():
    upgrade_and_break()
    success = latest()["run"]["path"]
    printed = run("--", PYTHON, "job.py").stderr
    assert "package trainlib: 1.0 -> 2.0" in printed and Path(success).name in printed
    shutil.rmtree(success)
    assert printed[printed.index("error[") :] == rerail("explain").stdout


def test_changes_are_empty_for_a_log_a_first_run_and_a_success():
    install("trainlib", "1.0", FAILS)
    script(JOB)
    assert fail()["changes"] == []
    assert rerail_json("explain", "job.py")["changes"] == []
    for version in ("2.0", "3.0"):
        install("trainlib", version)
        succeed()
    assert latest()["changes"] == []


def test_the_same_job_has_the_same_name_or_else_folder_and_script():
    install("trainlib", "1.0")
    for name in ("job.py", "other.py"):
        script("import sys\nif '--help' in sys.argv: sys.exit()\n" + JOB, name)
    succeed(flags=["--name", "first"])
    install("trainlib", "2.0", FAILS)
    succeed("--help")
    upgraded = ("package", "trainlib", "1.0", "2.0")
    assert upgraded in changes(fail(job="./job.py"))
    assert upgraded in changes(fail(flags=["--name", "first"], job="other.py"))
    assert not changes(fail(job="other.py"))
    assert not changes(fail(flags=["--name", "second"]))
    Path("elsewhere").mkdir()
    shutil.copy("job.py", "elsewhere")
    os.chdir("elsewhere")
    assert not changes(fail())


def test_a_cause_of_versions_has_the_pin_in_place_of_general_advice():
    install("hub", "0.9")
    install("trainlib", "1.0", "from hub import load\n")
    script(JOB)
    succeed()
    install("hub", "1.0", "")
    verdict = fail()
    assert verdict["cause"]["id"] == "setup.version-mismatch"
    assert shlex.split(commands(verdict)[0])[-1] == "hub==0.9"
    assert "python -m pip check" not in commands(verdict)


def test_a_package_that_was_removed_or_added():
    install("trainlib", "1.0", "try:\n    import faster\nexcept ImportError:\n    pass\n" + WORKS)
    script(JOB)
    succeed()
    install("faster", "3.0", "raise RuntimeError('no good')")
    verdict = fail()
    assert changes(verdict) == [("package", "faster", None, "3.0")]
    assert commands(verdict)[0] == f"{PYTHON} -m pip uninstall faster"
    uninstall("trainlib")
    verdict = fail()
    assert changes(verdict) == [("package", "trainlib", "1.0", None)]
    assert shlex.split(commands(verdict)[0])[-1] == "trainlib==1.0"


@pytest.mark.parametrize("typo", ["pritn(1)", "trainlib.call(lambda: pritn(1))"])
def test_a_typo_in_changed_code_is_not_blamed_on_a_package(typo):
    library = WORKS + "def call(function):\n    function()\n"
    install("trainlib", "1.0", library)
    script(JOB)
    before = commit("job.py")
    succeed()
    install("trainlib", "2.0", library)
    script(JOB + typo)
    verdict = fail()
    assert {"job.py", "trainlib", "commit"} == {change["name"] for change in verdict["changes"]}
    assert ("code", "commit", before[:10], f"{before[:10]}-dirty") in changes(verdict)
    assert "pip" not in json.dumps(verdict["fixes"])
    assert typo in subprocess.check_output(commands(verdict)[0], shell=True, text=True)


@pytest.mark.parametrize("typo", ["trainlib.laod()", "from trainlib import laod"])
def test_a_typo_that_looks_like_a_version_puts_the_code_before_the_pin(typo):
    install("trainlib", "1.0")
    script(JOB)
    succeed()
    install("trainlib", "2.0")
    script(JOB + typo)
    first, second = fail()["fixes"][:2]
    assert "line 3 of job.py" in first["text"] and "trainlib==1.0" in second["command"]


def test_a_package_outside_the_traceback_is_pinned_last_and_never_for_a_full_disk():
    install("trainlib", "1.0")
    script(
        "import os, trainlib\nif trainlib.load() == 3: raise OSError(28, os.strerror(28))\nassert trainlib.load() == 1, 'mat1 and mat2 shapes cannot be multiplied (2x3 and 4x5)'"
    )
    succeed()
    install("trainlib", "2.0", WORKS.replace("1", "2"))
    *others, last = commands(fail())
    assert others and "pip" not in str(others) and "trainlib==1.0" in last
    install("trainlib", "3.0", WORKS.replace("1", "3"))
    verdict = fail()
    assert verdict["changes"] and "pip install" not in json.dumps(verdict["fixes"])


@pytest.mark.parametrize(
    ("name", "version", "files", "pin"),
    [
        ("trainlib", "1.0", {"INSTALLER": "uv"}, f"uv pip install --python {PYTHON} trainlib==1.0"),
        ("trainlib", "1.0.dev0", {"direct_url.json": "{}"}, None),
        ("torchlib", "1.0+cu124", {}, None),
        (
            "torchlib",
            "1.0+cu124",
            {"INSTALLER": "uv"},
            f"uv pip install --python {PYTHON} torchlib==1.0+cu124 --torch-backend cu124",
        ),
    ],
)
def test_the_pin_fits_how_the_package_was_installed(name, version, files, pin):
    install(name, version, module="trainlib", **files)
    script(JOB)
    succeed()
    install(name, "2.0", FAILS, module="trainlib")
    verdict = fail()
    pins = [shlex.split(line) for line in commands(verdict) if line and "pip" in line]
    assert pins == ([pin.split()] if pin else [])
    assert ("torchlib==1.0+cu124" in json.dumps(verdict["fixes"])) == (name == "torchlib")


@pytest.mark.parametrize(
    ("requirement", "version", "broken"),
    [
        ("hub>=0.20,<0.21", "0.21.0", True),
        ("Hub[fast] (>=0.20)", "0.3", True),
        ("hub~=1.4.2", "1.5", True),
        ("hub~=1.4", "1.5", False),
        ("hub==1.*", "2.0", True),
        ("hub==1.*", "1.9", False),
        ("hub!=1.5", "1.5.0", True),
        ("hub==1.5", "1.5+cu124", False),
        ("hub>1.5rc1", "1.5", False),
        ("hub<1; extra == 'all'", "2.0", False),
        ("hub<1; python_version < '3.8'", "2.0", False),
        (
            'hub<1; python_version >= "3.8" and (os_name == "nt" or sys_platform == "linux")',
            "2",
            True,
        ),
        ("hub<1; platform_release == '1'", "2.0", False),
        ("hub<1; ((python_version", "2.0", False),
        ("hub @ https://example.org/hub<1", "2.0", False),
        ("absent<1", "2.0", False),
    ],
)
def test_a_requirement_that_is_not_met(requirement, version, broken):
    install("hub", version, "")
    install("trainlib", "1.0", "from hub import load\n", requires=[requirement])
    script(JOB)
    verdict = fail()
    said = f"but hub {version} is installed" in " ".join(verdict["notes"])
    assert said == broken
    if broken:
        *program, pin = shlex.split(commands(verdict)[0])
        assert program == PIP.split() and pin.startswith("hub") and pin[3:] in requirement


def test_an_unmet_requirement_outside_the_traceback_is_not_mentioned():
    install("hub", "2.0")
    install("trainlib", "1.0", requires=["hub<1"])
    script(JOB + "1 / 0")
    assert "hub" not in json.dumps([fail()[key] for key in ("notes", "fixes")])


@pytest.mark.parametrize("version", [None, *other_pythons()])
def test_a_job_that_is_killed_during_an_import(version):
    install("trainlib", "1.0", "import os\nos.kill(os.getpid(), 9)\n")
    install("hidden", "1.0")
    script("", "hidden.py")
    python = other_pythons()[version] if version else PYTHON
    assert run("--", python, script("import hidden\n" + JOB)).returncode == -9
    assert imported() == {"trainlib": "1.0"}


def test_the_version_is_the_one_imported_and_outlives_a_kill_of_rerail():
    upgrade_and_break()
    install("late", "1.0")
    job = script("import trainlib\nprint(flush=True)\ninput()\nimport late\ninput()")
    with started("--", PYTHON, job, stdin=subprocess.PIPE) as process:
        process.stdout.readline()
        wait_until(lambda: imported() and events("last-success"))
        install("trainlib", "3.0")
        print(file=process.stdin, flush=True)
        wait_until(lambda: "late" in imported())
    assert imported() == {"trainlib": "2.0", "late": "1.0"}


def test_names_that_met_a_full_socket_are_sent_later():
    install("trainlib", "1.0")
    job = script("""
        import importlib.util, os, signal
        os.kill(os.getppid(), signal.SIGSTOP)
        for number in range(1000):
            importlib.util.find_spec(f"absent_{number}")
        import trainlib
        os.kill(os.getppid(), signal.SIGCONT)
        print(flush=True)
        input()
    """)
    with started("--", PYTHON, job, stdin=subprocess.PIPE) as process:
        process.stdout.readline()
        wait_until(lambda: events("packages"))
        process.communicate("\n", PATIENCE)
    assert imported() == {"trainlib": "1.0"}


def test_the_python_of_another_environment_is_named_before_the_pin():
    upgrade_and_break()
    other = Path("other/python").absolute()
    other.parent.mkdir()
    other.symlink_to(Path(PYTHON).resolve())
    run("--", other, "job.py")
    verdict = latest()
    assert ("package", "python's path", PYTHON, str(other)) in changes(verdict)
    assert PYTHON in verdict["fixes"][0]["text"] and commands(verdict)[1].startswith(str(other))


def test_a_folder_that_hangs_holds_up_neither_the_job_nor_its_verdict():
    info = install("trainlib", "1.0", FAILS)
    (info / "METADATA").unlink()
    os.mkfifo(info / "METADATA")
    script(JOB)
    assert fail()["cause"]["id"] == "python.exception"
    assert not events("packages")


def test_a_git_that_hangs_leaves_the_commit_and_no_process(monkeypatch):
    script("")
    head = commit("job.py")
    Path("bin").mkdir()
    slow = f'case "$*" in *status*) exec cat {Path.cwd()}/fifo;; esac'
    script(f'#!/bin/sh\n{slow}\nexec {shutil.which("git")} "$@"\n', "bin/git")
    Path("bin/git").chmod(0o755)
    os.mkfifo("fifo")
    monkeypatch.setenv("PATH", f"{Path.cwd()}/bin:{os.environ['PATH']}")
    job = started("--", PYTHON, script("input()"), stdin=subprocess.PIPE)
    with job as process, open("fifo", "wb", buffering=0) as fifo:
        assert process.communicate("\n", PATIENCE) == ("", "")
        with pytest.raises(BrokenPipeError):
            wait_until(lambda: not fifo.write(b"."))
    code = events("code")[-1]["code"]
    assert code["commit"] == head and "dirty" not in code


def test_git_takes_no_lock_and_runs_nothing_that_the_repository_names():
    script("")
    script("* filter=mine\n", ".gitattributes")
    script("one", "notes.txt")
    head = commit("job.py", "notes.txt", ".gitattributes")
    for key in ("core.fsmonitor", "filter.mine.clean", "filter.mine.process", "core.pager"):
        git("config", key, f"touch {Path.cwd()}/ran")
    git("config", "filter.mine.required", "true")
    os.utime("job.py", (1, 1))
    index = Path(".git/index").stat()
    succeed()
    assert (events("code")[-1]["code"]["commit"], events("code")[-1]["code"]["dirty"]) == (
        head,
        False,
    )
    script("two", "notes.txt")
    succeed()
    assert (
        events("code")[-1]["code"]["dirty"] and "notes.txt" in events("code")[-1]["code"]["files"]
    )
    assert not Path("ran").exists()
    assert Path(".git/index").stat().st_mtime_ns == index.st_mtime_ns


def test_variables_are_masked_and_none_differs_on_every_run():
    chosen = {"HF_HOME": "/data/hf", "LD_LIBRARY_PATH": "/opt/lib", "XLA_FLAGS": "--fast"}
    left_out = {
        "NCCL_COMM_ID": "node1:4000",
        "VLLM_PORT": "4000",
        "CUDA_VISIBLE_DEVICES": "2,3",
        "TRITON_CACHE_DIR": "/tmp/48151/triton",
        "SLURM_JOB_ID": "48151",
        "MY_OWN": "1",
    }
    secret = {"HF_TOKEN": "my-secret", "HF_ENDPOINT": "https://me:my-secret@example.org"}
    run("--", "true", env={**os.environ, **chosen, **left_out, **secret})
    variables = events("attempt")[0]["variables"]
    assert chosen.items() <= variables.items() and not left_out.keys() & variables.keys()
    assert variables["HF_TOKEN"] == "***" and "my-secret" not in str(variables)


def test_a_secret_under_a_frameworks_prefix_is_not_recorded():
    names = ["TF_VAR_db", "TF_TOKEN_example_org", "HF_PAT", "HF_TOKEN2", "HF_HUB_PASS", "DS_DB_PWD"]
    plain = {"TF_CPP_MIN_LOG_LEVEL": "2", "TOKENIZERS_PARALLELISM": "false", "NCCL_IB_PKEY": "1"}
    run("--", "true", env={**os.environ, **plain, **dict.fromkeys(names, "my-secret")})
    variables = events("attempt")[0]["variables"]
    assert plain.items() <= variables.items() and "my-secret" not in str(variables)


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("torch", "2.6.0a0+ecf3bae40a.nv25.1"),
        ("torch", "2.7.0.dev20250101+cu124"),
        ("torch_scatter", "2.1.2+pt21cu121"),
        ("trainlib", "1.0.dev0"),
    ],
)
def test_a_build_that_no_index_has_gets_no_pin(name, version):
    install(name, version, module="trainlib")
    script(JOB)
    succeed()
    install(name, "3.0", FAILS, module="trainlib")
    verdict = fail()
    assert changes(verdict) and "pip install" not in str(commands(verdict))


def test_torch_goes_back_together_with_torchvision():
    install("torch", "2.5.1+cu121", module="trainlib")
    install("torchvision", "0.20.1+cu121", module="pictures")
    script("import pictures\n" + JOB)
    succeed()
    install("torch", "2.6.0", FAILS, module="trainlib")
    install("torchvision", "0.21.0", module="pictures")
    assert "torch==2.5.1+cu121, torchvision==0.20.1+cu121" in fail()["fixes"][0]["text"]


def test_a_class_is_not_of_a_package_that_the_job_never_imported():
    install("transformers", "5.0.0", "class TrainingArguments:\n    def __init__(self): ...\n")
    install("trainlib", "1.0")
    call = "TrainingArguments(evaluation_strategy=1)\n"
    script("from transformers import TrainingArguments\n" + call)
    assert "pip install 'transformers<4.51'" in commands(fail())
    script("import trainlib\nclass TrainingArguments:\n    def __init__(self): ...\n" + call)
    verdict = fail()
    assert "transformers" not in str(verdict["fixes"])
    assert verdict["cause"]["confidence"] == "possible"


def test_another_driver(simulated_card):
    script(f"import os, sys\nos.system({UNTIL_NVML_IS_READ!r})\nsys.exit(os.path.exists('bad'))")
    succeed()
    record = Path(latest()["run"]["path"], "run.jsonl")
    driver = next(
        it["facts"]["version_driver"]
        for it in events("sighting")
        if "version_driver" in it["facts"]
    )
    record.write_text(record.read_text().replace(driver, "470.1"))
    Path("bad").touch()
    assert changes(fail()) == [("driver", "NVIDIA", "470.1", driver)]


def test_the_packages_of_a_node_that_joined():
    install("trainlib", "1.0")
    nested = ["--", RERAIL, "run", "--no-hook", "--", RERAIL, "run", "--", PYTHON, script(JOB)]
    assert run(*nested).returncode == 0
    install("trainlib", "2.0", FAILS)
    assert "trainlib==1.0" in run(*nested).stderr
    assert changes(latest()) == [("package", "trainlib", "1.0", "2.0")]


def test_a_success_that_an_older_release_recorded_is_compared_only_in_what_it_has():
    upgrade_and_break()
    record = Path(latest()["run"]["path"], "run.jsonl")
    old = [
        it
        for it in map(json.loads, record.read_text().splitlines())
        if it["event"] not in ("packages", "code")
    ]
    for event in old:
        event.pop("variables", None)
    record.write_text("".join(json.dumps(event) + "\n" for event in old))
    assert changes(fail("--lr", "1")) == [("argument", "--lr", None, "1")]


def test_versions_variables_and_options_choose_between_fixes(monkeypatch):
    Path("rules").mkdir()
    rules = """
        incidents:
          - text: "RuntimeError: no good"
            cause: python.exception
            fixes:
              - {text: for old, when: yamlish<6}
              - {text: for new, when: yamlish>=6+trainlib==2}
              - {text: set already, command: export NCCL_DEBUG=INFO}
              - {text: given already, rerail_options: --hang-timeout 1h}
              - {text: not given, rerail_options: --restarts 1}
            match: "RuntimeError: no good"
    """
    script(rules, "rules/own.yaml")
    install("trainlib", "2.0", FAILS)
    install("PyYamlish", "6.1", module="yamlish")
    script(JOB)
    monkeypatch.setenv("NCCL_DEBUG", "INFO")
    fail(flags=["--hang-timeout", "2h"])
    fixes = rerail_json("explain", "--rules", "rules")["fixes"]
    assert [fix["text"] for fix in fixes] == ["for new", "not given"]
    assert "yamlish" not in rerail("explain", "--format", "markdown").stdout


def test_reports_show_the_changes_briefly_and_as_text(monkeypatch):
    upgrade_and_break()
    monkeypatch.setenv("NCCL_A", "<script>`x`\x1b[2J")
    for number in range(30):
        monkeypatch.setenv(f"NCCL_B{number}", "1")
    assert len(fail()["changes"]) == 32
    text, markdown, html = (
        rerail("explain", "--format", it).stdout for it in ("text", "markdown", "html")
    )
    assert "and 26 more" in words(text) and "\x1b" not in text
    assert "- `package trainlib: 1.0 -> 2.0`" in markdown and "and 12 more" in markdown
    assert "``variable NCCL_A: not set -> <script>`x`" in markdown.replace("`` ", "``")
    assert "package trainlib: 1.0 -> 2.0" in unescape(html) and "<script>" not in html


@pytest.mark.parametrize("tracked", [False, True])
def test_an_edited_config_that_the_command_names_is_listed_once(tracked):
    script("import sys\nsys.exit('four' in open('conf/sft.yaml').read())")
    Path("conf").mkdir()
    files = ["conf/sft.yaml", "same.toml", "zero.json", "results.json"]
    for name in files:
        Path(name).write_text("4")
    if tracked:
        commit("job.py", files[0])
    arguments = ["--config=conf/sft.yaml", "same.toml", "--deepspeed", "zero.json", "results.json"]
    succeed(*arguments)
    for name in set(files) - {"same.toml"}:
        Path(name).write_text("four")
    names = [change["name"] for change in fail(*arguments)["changes"]]
    assert sorted(set(names) - {"commit"}) == ["conf/sft.yaml", "zero.json"]
    assert names.count("conf/sft.yaml") == 1
    assert "code conf/sft.yaml: edited" in rerail("explain").stdout


def test_another_config_is_a_change_of_the_command_and_no_edit():
    script("import sys\nsys.exit('b' in open(sys.argv[1]).read())")
    for name in "ab":
        Path(name).mkdir()
        Path(name, "train.yaml").write_text(name)
    commit("job.py", "a", "b")
    succeed("a/train.yaml")
    assert [change["name"] for change in fail("b/train.yaml")["changes"]] == ["command"]
