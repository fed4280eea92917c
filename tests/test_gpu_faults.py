"""Which of the GPU faults in the kernel's log are this job's."""

from pathlib import Path

import pytest
import simulated
from guard import PYTHON, events, latest, run_hung, run_python, until_recorded
from support import script

pytestmark = pytest.mark.usefixtures("simulated_card")

UNKNOWN_ERROR = "raise RuntimeError('CUDA error: unknown error')"
ECC_ERROR = "raise RuntimeError('CUDA error: uncorrectable ECC error encountered')"
SXID = "nvidia-nvswitch0: SXid (PCI:0000:c4:00.0): 20034, Fatal, Link 11"
AMD_RESET = "amdgpu 0000:41:00.0: amdgpu: GPU reset begin!"


def xid(card, text="79, pid=0, GPU has fallen off the bus."):
    return f"NVRM: Xid (PCI:0000:{card:02x}:00): {text}"


@pytest.fixture(autouse=True)
def kernel_log(simulated_card, monkeypatch):
    Path("kmsg").write_text(xid(0, "48, from before the job\n"))
    monkeypatch.setenv("RERAIL_KERNEL_LOG", "kmsg")


def fail_after(*lines, end=UNKNOWN_ERROR, pids="local", cards=1, flags=(), hangs=False):
    """Runs a job on some of two cards while the kernel logs lines. PID stands for the job's."""
    simulated.describe(f"pids {pids}\n{simulated.CARD * 2}")
    # A reading of NVML must show the job on its cards.
    on_cards = until_recorded('"used":[1-9].*' * cards) if "--no-gpu-watch" not in flags else ""
    source = f"""
        import ctypes, os, time
        cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
        assert not cuda.cuInit(0)
        for card in range({cards}):
            assert not cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), card)
        os.system({on_cards!r})
        with open("kmsg", "a") as log:
            for line in {lines!r}:
                print(line.replace("PID", str(os.getpid())), file=log)
        {end}
    """
    if hangs:
        run_hung(2, "--", PYTHON, script(source))
    else:
        run_python(source, *flags)
    return latest()


@pytest.mark.parametrize(
    ("pids", "visible", "line", "cause", "confidence"),
    [
        ("local", None, xid(0), "hardware.gpu-lost", "certain"),
        ("local", None, xid(0, "46, pid=1"), "hardware.gpu-lost", "likely"),
        ("local", None, xid(1, "119, pid=PID"), "hardware.gpu-lost", "likely"),
        ("hidden", "1", xid(1), "hardware.gpu-lost", "certain"),
        ("hidden", None, xid(1), "hardware.gpu-lost", "likely"),
        ("hidden", None, AMD_RESET, "hardware.gpu-lost", "likely"),
    ],
)
def test_a_fault_that_may_be_the_jobs_explains_an_unknown_error(
    monkeypatch, pids, visible, line, cause, confidence
):
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    found = fail_after(line, pids=pids)["cause"]
    assert (found["id"], found["confidence"]) == (cause, confidence)


@pytest.mark.parametrize(
    ("pids", "visible", "lines"),
    [
        ("local", None, [xid(1), SXID, AMD_RESET]),
        ("local", None, [xid(0, f"{number}, pid=1, name=other") for number in (31, 69, 94)]),
        ("hidden", "1", [xid(0), SXID, xid(1, "31, pid=1, name=other")]),
        ("hidden", None, [xid(0x3B)]),
    ],
)
def test_a_fault_of_another_job_is_not_even_recorded(monkeypatch, pids, visible, lines):
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert fail_after(*lines, pids=pids)["cause"]["id"] == "cuda.context-lost"
    assert events("message") + events("unclaimed-fault") == []


def test_a_switch_can_fail_a_job_on_two_cards():
    assert fail_after(SXID, cards=2)["cause"]["id"] == "hardware.nvlink"


@pytest.mark.parametrize("flags", [[], ["--no-gpu-watch"]])
def test_a_fault_of_unknown_owner_does_not_explain_a_bug(flags):
    lines = [xid(1), xid(0, "94, pid=3999999, name=other"), SXID, AMD_RESET]
    verdict = fail_after(*lines, end="{}['label']", pids="hidden", flags=flags)
    assert (verdict["cause"]["id"], verdict["retry"]) == ("python.exception", "no")
    assert any(lines[0] in note for note in verdict["notes"])


@pytest.mark.parametrize(
    ("pids", "card", "cause"),
    [
        ("local", 0, "hardware.gpu-lost"),
        ("local", 1, "job.hang"),
        ("hidden", 1, "hardware.gpu-lost"),
    ],
)
def test_a_lost_card_explains_a_hang(pids, card, cause):
    stuck = "open('stuck', 'w'); time.sleep(600)"
    verdict = fail_after(xid(card), end=stuck, pids=pids, hangs=True)
    assert verdict["cause"]["id"] == cause


def test_a_flood_from_a_neighbor_hides_nothing():
    flood = [xid(1, f"13, pid={pid}, name=other") for pid in range(3999000, 3999300)]
    assert fail_after(*flood, xid(0), *flood)["cause"]["id"] == "hardware.gpu-lost"


@pytest.mark.parametrize(
    ("pids", "texts", "retry"),
    [
        ("local", ["94, pid=PID", "63, pid=PID"], "same"),
        ("hidden", ["94, pid=3999999"], "same"),
        ("local", ["94, pid=PID", "48, pid=PID"], "elsewhere"),
        ("local", ["95, pid=PID", "94, pid=PID"], "elsewhere"),
    ],
)
def test_a_contained_memory_error_needs_only_a_restart(pids, texts, retry):
    verdict = fail_after(*(xid(0, text) for text in texts), pids=pids)
    assert (verdict["cause"]["id"], verdict["retry"]) == ("hardware.ecc", retry)


@pytest.mark.parametrize(
    ("numbers", "retry"), [([94], "same"), ([94, 48], "elsewhere"), ([48, 94], "elsewhere")]
)
def test_the_xid_gives_the_advice_where_the_job_reports_the_same_error(numbers, retry):
    verdict = fail_after(*(xid(0, f"{number}, pid=PID") for number in numbers), end=ECC_ERROR)
    assert (verdict["cause"]["id"], verdict["retry"]) == ("hardware.ecc", retry)
    assert ("same GPU" in verdict["fixes"][0]["text"]) == (retry == "same")
