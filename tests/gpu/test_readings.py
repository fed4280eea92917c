"""What rerail reads of the card, by itself and in `doctor`."""

import pytest
import simulated
from guard import PYTHON, UNTIL_NVML_IS_READ, events, neighbor, nvidia_smi, run
from support import rerail_json

pytestmark = pytest.mark.usefixtures("card")
MIB = 1 << 20


def doctor():
    return {check["name"]: check for check in rerail_json("doctor", "--python", PYTHON)["checks"]}


def test_doctor_finds_a_sound_card_sound(note):
    checks = doctor()
    for check in checks.values():
        note(f"{check['status']} {check['name']}: {check['detail']}")
    for name in ("gpu.driver", "gpu.memory", "python.torch", "python.cuda", "python.kernels"):
        assert checks[name]["status"] == "pass", checks[name]
    compute = checks["python.compute"]
    if simulated.is_on():
        # Its kernels do nothing, which a check of the result must notice.
        assert (compute["status"], "came out wrong" in compute["detail"]) == ("fail", True)
    else:
        assert compute["status"] == "pass", compute


def test_doctor_names_a_neighbor():
    with neighbor(0.4) as other:
        check = doctor()["gpu.memory"]
    assert (check["status"], check["cause_id"]) == ("warn", "gpu-memory.neighbor")
    assert not other.is_listed or f"process {other.pid}" in check["detail"]


def test_the_readings_are_those_of_nvidia_smi(note):
    with neighbor(0.25):
        run("--", "sh", "-c", f"{UNTIL_NVML_IS_READ}; exit 1")
        query = "--query-gpu=name,driver_version,memory.total,memory.reserved,memory.used"
        name, driver, total, reserved, used = nvidia_smi(query)[0]
        listed = nvidia_smi("--query-compute-apps=pid,used_memory")
    note(f"nvidia-smi: {name}, {driver}, {total} - {reserved} MiB, {used} MiB used by {listed}")
    facts = next(event["facts"] for event in events("sighting") if event["what"] == "noted")
    assert (facts["version_gpu"], facts["version_driver"]) == (name, driver)
    ours = events("sample")[-1]["gpus"][0]
    assert ours["total"] / MIB == pytest.approx(int(total) - int(reserved), abs=2)
    assert ours["used"] / MIB == pytest.approx(int(used), abs=2)
    seen = {process["pid"]: process.get("bytes") for process in facts.get("gpu_processes", [])}
    assert seen.keys() == {int(pid) for pid, _ in listed}
    for pid, size in listed:
        assert not size.isdigit() or seen[int(pid)] / MIB == pytest.approx(int(size), abs=1)
