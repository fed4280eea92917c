"""Each way to install gives a rerail that works outside the checkout, in a bare environment."""

import functools
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import simulated
from guard import other_pythons
from samples import NEIGHBOR
from support import BUILD, CACHE, ROOT

slow = pytest.mark.slow
BARE = {"PATH": "/usr/bin:/bin"}
LIBRARIES = ["libpcre2-8", "libjansson", "libyaml", "libz"]
LOADED_INTO_JOBS = ["librerail-hook.so", "librerail-spill.so", "hook/_rerail_native.so"]
ELF_MACHINES = {"x86_64": "X86-64", "aarch64": "AArch64"}
CONDA = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
WHEEL_TOOLS = CACHE / "wheel"
# As on a machine with no -dev packages, and no conda environment.
NO_HEADERS = {"PKG_CONFIG_LIBDIR": "/nonexistent", "PKG_CONFIG_PATH": "", "CONDA_PREFIX": ""}
OTHER_PYTHONS = list(other_pythons().values())
JOB = """
import json, os, sys
print(json.dumps({
    "path": sys.path,
    "variable": os.environ.get("PYTHONPATH"),
    "hook": getattr(sys.modules.get("_rerail"), "__file__", None),
    "mapped": open("/proc/self/maps").read(),
}))
import no_such_module
"""
needs_apt = pytest.mark.skipif(not shutil.which("apt-get"), reason="this system has no apt-get")


def call(*command, status=0, bare=False, **variables):
    done = subprocess.run(
        [str(word) for word in command],
        env={**(BARE if bare else os.environ), **{k: str(v) for k, v in variables.items()}},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def environment(name="env"):
    call(sys.executable, "-m", "venv", name)
    return Path(name).resolve()


def needed(binary):
    return set(re.findall(r"\(NEEDED\).*\[(lib[\w-]+?)(?:-0)?\.so", call("readelf", "-d", binary)))


def check_guards(command, python):
    shipped = Path(command).resolve().parent.parent / "share/rerail"
    Path("job.py").write_text(JOB)
    alone = call(python, "job.py", status=1, bare=True)
    # The spill library is preloaded only where there is a GPU.
    simulated.describe(simulated.CARD, "card")
    gpu = simulated.variables("card")
    run = [command, "run", "--dir", "runs", "--spill", "--", python, "job.py"]
    said = call(*run, status=1, bare=True, **gpu)
    before, seen = (json.loads(re.search("^{.*", text, re.MULTILINE)[0]) for text in (alone, said))
    assert seen["path"] == before["path"]
    assert (seen["variable"], seen["hook"]) == (None, f"{shipped}/hook/_rerail/__init__.py")
    for library in LOADED_INTO_JOBS:
        assert f"{shipped}/{library}" in seen["mapped"]
    assert "error[setup.missing-module]" in said


def check_installed(command):
    binary = Path(command).resolve()
    assert binary.read_bytes()[:4] == b"\x7fELF"
    Path("job.log").write_text(NEIGHBOR)
    assert "gpu-memory.neighbor" in call(command, "explain", "job.log", status=1, bare=True)
    share = binary.parent.parent / "share"
    for file in [
        "man/man1/rerail.1",
        "bash-completion/completions/rerail.bash",
        "zsh/site-functions/_rerail",
        "fish/vendor_completions.d/rerail.fish",
        "rerail/try_torch.py",
    ]:
        assert (share / file).stat().st_size
    check_guards(command, sys.executable)
    for other in OTHER_PYTHONS[:1]:
        check_guards(command, other)


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """Of a repository that holds the working tree, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", folder]
    call(*git, "init")
    call(*git, f"--work-tree={ROOT}", "add", "--all")
    call(*git, "commit", "--no-gpg-sign", "--message=Everything")
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def wheel_for(tmp_path_factory):
    """Builds each machine's wheel once. TEST_WHEELS names a folder that has them already."""

    @functools.lru_cache
    def build(machine):
        if "TEST_WHEELS" in os.environ:
            folder = ROOT / os.environ["TEST_WHEELS"]
        elif not CONDA or not shutil.which("apt-get"):
            pytest.skip("the wheel is built with micromamba, mamba or conda, and apt-get")
        else:
            folder = tmp_path_factory.mktemp("dist")
            call(ROOT / "packaging/wheel", folder, ARCH=machine)
        (built,) = folder.glob(f"*_{machine}.whl")
        return built

    return build


@pytest.fixture
def wheel(wheel_for):
    return wheel_for(platform.machine())


def unpacked(wheel):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("wheel")
    (data,) = Path("wheel").glob("*.data")
    return data.resolve()


@pytest.fixture
def staged():
    if "sanitized" in BUILD.name:
        pytest.skip("a sanitized build is not for installing")
    call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", Path("stage").resolve())
    (binary,) = Path("stage").glob("**/bin/rerail")
    return binary.resolve()


def test_meson_install(staged):
    check_installed(staged)


@pytest.mark.skipif(not OTHER_PYTHONS, reason="no other Python of 3.8 or later is installed")
def test_an_installed_rerail_guards_other_pythons(staged):
    for python in OTHER_PYTHONS:
        check_guards(staged, python)


def test_a_build_without_headers_says_what_to_do():
    said = call("meson", "setup", "--wrap-mode=nodownload", "out", ROOT, status=1, **NO_HEADERS)
    assert "without the headers of " + ", ".join(LIBRARIES) in said
    assert "Install the rerail wheel" in said


@slow
def test_pip_from_a_git_url(git_url):
    env = environment()
    call(env / "bin/pip", "install", git_url)
    check_installed(env / "bin/rerail")
    call(env / "bin/pip", "uninstall", "--yes", "rerail")
    left = [path for path in env.rglob("*") if "rerail" in str(path.relative_to(env))]
    # pip does not know of the bytecode that other Pythons cached for the hook.
    assert {path.suffix for path in left if path.is_file()} <= {".pyc"}


@slow
@needs_apt
def test_pip_from_a_git_url_with_no_dev_packages(git_url):
    env = environment()
    call(env / "bin/pip", "install", git_url, **NO_HEADERS)
    check_installed(env / "bin/rerail")
    assert not needed(env / "bin/rerail") & set(LIBRARIES)


@slow
@pytest.mark.skipif(not CONDA, reason="neither micromamba, mamba nor conda is installed")
def test_pip_from_a_git_url_with_condas_libraries(git_url):
    conda = Path("conda").resolve()
    packages = ["pcre2", "jansson", "yaml", "zlib"]
    call(CONDA, "create", "-y", "-p", conda, "--override-channels", "-c", "conda-forge", *packages)
    env = environment()
    # Its pkg-config knows of some of them.
    (conda / "lib/pkgconfig/jansson.pc").unlink()
    variables = {**NO_HEADERS, "CONDA_PREFIX": conda, "PKG_CONFIG_LIBDIR": conda / "lib/pkgconfig"}
    call(env / "bin/pip", "install", git_url, **variables)
    check_installed(env / "bin/rerail")
    assert call("ldd", env / "bin/rerail", bare=True).count(f"=> {conda}/lib/") == len(packages)


@slow
@pytest.mark.parametrize("machine", sorted({platform.machine(), "aarch64"}))
def test_the_wheel_needs_only_glibc(wheel_for, machine):
    wheel = wheel_for(machine)
    assert wheel.name.endswith(f"-py3-none-manylinux_2_28_{machine}.whl")
    assert wheel.stat().st_size < 3_000_000
    data = unpacked(wheel)
    for binary in [
        data / "scripts/rerail",
        *(data / "data/share/rerail" / name for name in LOADED_INTO_JOBS),
    ]:
        assert needed(binary) <= {"libc", "libm", "libdl", "libpthread", "librt"}
        assert ELF_MACHINES[machine] in call("readelf", "-h", binary)
        assert "PATH)" not in call("readelf", "-d", binary)
        versions = re.findall(r"GLIBC_2\.(\d+)", call("readelf", "-V", binary))
        assert max(map(int, versions)) <= 28
    for library in LIBRARIES:
        licence = (data / f"data/share/doc/rerail/licenses/{library}.txt").read_text()
        assert "copyright" in licence.lower() and "warrant" in licence.lower()


@slow
def test_the_wheel_with_pip(wheel):
    env = environment()
    call(env / "bin/pip", "install", "--no-index", wheel)
    check_installed(env / "bin/rerail")


@slow
def test_the_wheel_on_glibc_2_28(wheel):
    loaders = list(WHEEL_TOOLS.glob("compiler/*/sysroot/lib64/ld-2.28.so"))
    if not loaders:
        pytest.skip("the sysroot comes with `make wheel`")
    env = environment()
    call(env / "bin/pip", "install", "--no-index", wheel)
    Path("job.log").write_text(NEIGHBOR)
    old = [loaders[0], "--library-path", loaders[0].parent, env / "bin/rerail"]
    preload = ":".join(str(env / "share/rerail" / name) for name in LOADED_INTO_JOBS[:2])
    said = call(*old, "explain", "job.log", status=1, bare=True, LD_BIND_NOW=1, LD_PRELOAD=preload)
    assert said.startswith("error[gpu-memory.neighbor]")


@slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the cross build is for x86-64 hosts")
def test_the_wheel_for_arm_is_whole_and_runs_on_glibc_2_28(wheel_for, wheel):
    def files(path):
        with zipfile.ZipFile(path) as archive:
            return set(archive.namelist())

    assert files(wheel_for("aarch64")) == files(wheel)
    data = unpacked(wheel_for("aarch64"))
    binary, shipped = data / "scripts/rerail", data / "data/share/rerail"
    # GH200 and GB200 have pages of 64 KiB.
    for file in [binary, *(shipped / name for name in LOADED_INTO_JOBS)]:
        assert set(re.findall(r"LOAD .* (\w+)", call("readelf", "-lW", file))) == {"0x10000"}
    binary.chmod(0o755)
    Path("job.log").write_text(NEIGHBOR)
    old = [CACHE / "aarch64/qemu", "-L", CACHE / "aarch64/glibc", binary]
    preload = ":".join(str(shipped / name) for name in LOADED_INTO_JOBS[:2])
    said = call(*old, "explain", "job.log", status=1, bare=True, LD_BIND_NOW=1, LD_PRELOAD=preload)
    assert said.startswith("error[gpu-memory.neighbor]")


@slow
@pytest.mark.parametrize("tool", ["pipx", "uv"])
def test_the_wheel_with_a_tool_installer(wheel, tool, tmp_path):
    env = environment()
    call(env / "bin/pip", "install", tool)
    places = {name: tmp_path / "links" for name in ["PIPX_BIN_DIR", "UV_TOOL_BIN_DIR"]}
    for name in ["PIPX_HOME", "PIPX_MAN_DIR", "UV_TOOL_DIR", "UV_CACHE_DIR", "XDG_DATA_HOME"]:
        places[name] = tmp_path / name.lower()
    install = ["tool", "install", "--offline"] if tool == "uv" else ["install"]
    call(env / "bin" / tool, *install, "--python", sys.executable, wheel, **places)
    check_installed(tmp_path / "links/rerail")
