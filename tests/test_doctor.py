"""The real probes, on this machine and on the simulated card. unit/test_doctor.c has the checks."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import simulated
from support import ROOT, ever_longer, rerail, rerail_json, wait_until


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    simulated.plug_in(monkeypatch)
    monkeypatch.setenv("RERAIL_KERNEL_LOG", "kmsg")


def doctor(*arguments):
    report = rerail_json("doctor", *arguments)
    assert report["schema"] == 1
    for check in report["checks"]:
        assert list(check) == ["name", "status", "detail", "cause_id", "fixes"]
    return {check["name"]: check for check in report["checks"]}


def without_python():
    return doctor("--python", "true")


def outcome(check):
    return check["status"], check["cause_id"]


def break_torch(monkeypatch, source):
    Path("torch.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", os.getcwd())


def test_no_gpu_is_one_statement(monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH")
    monkeypatch.delenv("LD_PRELOAD")
    if Path("/dev/nvidiactl").exists():
        pytest.skip("this machine has a GPU")
    checks = doctor()
    assert [name for name in checks if name.startswith(("gpu.", "python."))] == [
        "gpu.driver",
        "python.torch",
    ]
    assert outcome(checks["gpu.driver"]) == ("warn", "setup.no-gpu")
    assert checks["python.torch"]["status"] == "pass"


def test_real_torch_is_held_against_the_card():
    simulated.describe("cuda 11040\ngpu\nmemory 12G\ncapability 3 5")
    checks = doctor("--python", sys.executable)
    if "without CUDA" in checks["python.torch"]["detail"]:
        pytest.skip("this torch is a CPU build")
    assert outcome(checks["python.cuda"]) == ("fail", "setup.driver-mismatch")
    assert outcome(checks["python.kernels"]) == ("fail", "setup.arch-mismatch")
    assert outcome(checks["python.nccl"]) == ("pass", None)
    assert "python.compute" not in checks


def test_the_computation_is_real():
    source = "import torch, try_torch as t; print([t.compute(torch, d) for d in ('cpu', 'meta')])"
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "src/doctor")}
    printed = subprocess.check_output([sys.executable, "-B", "-c", source], env=environment)
    assert printed.startswith(b"['', '") and b"Error: " in printed


def test_a_sticky_error_in_the_computation_and_then_a_lost_card(simulated_card):
    simulated.plant("ecc", loses_card=True)
    assert outcome(doctor("--python", sys.executable)["python.compute"]) == ("fail", "hardware.ecc")
    assert outcome(without_python()["gpu.driver"]) == ("fail", "hardware.gpu-lost")


def test_what_the_driver_keeps_of_a_small_card_is_no_neighbor():
    simulated.describe("gpu\nmemory 2G\nreserved 400M")
    assert outcome(without_python()["gpu.memory"]) == ("pass", None)


def test_an_xid():
    assert without_python()["gpu.xid"]["status"] == "unknown"
    Path("kmsg").write_text("NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.\n")
    assert outcome(without_python()["gpu.xid"]) == ("warn", "hardware.gpu-lost")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("NVRM: Xid (PCI:0000:3b:00): 140, pid=7", "hardware.ecc"),
        ("NVRM: Xid (PCI:0000:3b:00): 143, pid=7", "hardware.gpu-lost"),
        ("NVRM: Xid (PCI:0000:3b:00): 154, changed to 0x1 (GPU Reset)", "hardware.gpu-lost"),
        ("NVRM: Xid (PCI:0000:3b:00): 154, changed to 0x0 (None)", None),
        ("NVRM: Xid (PCI:0000:3b:00): 149, NETIR Nonfatal", None),
        ("NVRM: Xid (PCI:0000:3b:00): 13, pid=7", None),
        ("nvidia-nvswitch2: SXid (PCI:0000:c4:00.0): 20034, Fatal, Link 11", "hardware.nvlink"),
        ("amdgpu 0000:41:00.0: amdgpu: GPU reset begin!", "hardware.gpu-lost"),
        ("amdgpu 0000:41:00.0: amdgpu: SMU is initialized", None),
    ],
)
def test_doctor_and_explain_agree_on_the_kernels_log(line, cause):
    simulated.describe(simulated.CARD)
    Path("kmsg").write_text(line + "\n")
    assert outcome(without_python()["gpu.xid"]) == ("warn" if cause else "pass", cause)
    if cause:
        assert rerail_json("explain", "kmsg")["cause"]["id"] == cause


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("hang nvmlDeviceGetMemoryInfo", "hardware.gpu-lost"),
        ("hang cuInit", "hardware.gpu-lost"),
        ("fail cuInit 803", "setup.driver-mismatch"),
    ],
)
def test_a_sick_driver_fails_once_and_cannot_hang_it(trouble, cause):
    simulated.describe(f"{trouble}\n{simulated.CARD}")
    done = rerail("doctor", "--python", "true", "--timeout", "2s" if "hang" in trouble else "2m")
    assert done.returncode == 1
    assert done.stdout.startswith("fail    gpu.driver")
    assert f"rerail causes {cause}" in done.stdout
    assert "gpu.memory" not in done.stdout


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import ctypes; ctypes.CDLL('libabsent.so.9')", ("fail", "setup.missing-library")),
        ("import absent_dependency", ("fail", "setup.missing-module")),
        ("print('{}' * 99999); import os; os.abort()", ("fail", "host.native-crash")),
        ("raise OSError('\\x1b[2J\\udc80')", ("fail", "setup.version-mismatch")),
    ],
)
def test_a_broken_installation(monkeypatch, source, expected):
    break_torch(monkeypatch, source)
    check = doctor()["python.torch"]
    assert outcome(check) == expected
    assert "\x1b" not in check["detail"]


def test_a_python_with_no_torch():
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    check = doctor("--python", "bare/bin/python")["python.torch"]
    assert outcome(check) == ("warn", "setup.missing-module")


def test_a_python_that_hangs_is_ended(monkeypatch):
    break_torch(
        monkeypatch, "import os, time; os.symlink(str(os.getpid()), 'pid'); time.sleep(999)"
    )
    for timeout in ever_longer(3):
        check = doctor("--timeout", f"{timeout}s")["python.torch"]
        if Path("pid").is_symlink():
            break
    assert check["status"] == "unknown"

    def ended():
        try:
            return "(zombie)" in Path(f"/proc/{os.readlink('pid')}/status").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return True

    wait_until(ended)


def test_real_interfaces_and_ports(monkeypatch):
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "=lo")
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("MASTER_PORT", str(server.getsockname()[1]))
        checks = without_python()
    assert outcome(checks["dist.port"]) == ("fail", "dist.port-in-use")
    assert checks["dist.interface"]["status"] == "pass"
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "absent7")
    checks = without_python()
    assert checks["dist.port"]["status"] == "pass"
    assert outcome(checks["dist.interface"]) == ("fail", "dist.network")
    assert "'absent7'" in checks["dist.interface"]["detail"]


@pytest.mark.parametrize("option", ["--python=./absent", "--timeout=5", "--timeout=0s"])
def test_bad_usage(option):
    done = rerail("doctor", option)
    assert (done.returncode, done.stdout) == (2, "")
    assert option.split("=")[1] in done.stderr
