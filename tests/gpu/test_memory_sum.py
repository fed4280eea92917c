"""What holds the memory, against sums that are known in advance. A layer has 16 MiB of weights."""

import re

import pytest
from gpu.memory_cases import MIB, SIZED, advises_smaller_batch, parts, run_cases, verdict_on
from guard import latest, run, words

pytestmark = pytest.mark.usefixtures("card")

# Each has its batch in place of the braces, and fails with one of 64.
TOO_LARGE_A_BATCH = ["adam 8 {} 128", "backward {}", "adapted {}"]
CASES = [
    *("adam 14 1 8", "fused 14 1 8", "moved", "long_batch", "swallowed"),
    *(case.format(64) for case in TOO_LARGE_A_BATCH),
]
_endings = {}


@pytest.fixture
def endings(card):
    if not _endings:
        _endings.update(run_cases(CASES))
    return _endings


def test_state_that_is_still_to_come_is_counted_and_shrink_does_not_try(note):
    done = run("--restarts", 2, "--shrink", "--", *SIZED, "adam", 20, 64, 128)
    note(done.stderr[done.stderr.index("error[") :])
    verdict = latest()
    facts = verdict["cause"]["facts"]
    assert (done.returncode, verdict["run"]["attempt"], verdict["retry"]) == (1, 1, "no")
    assert parts(verdict) == ("forward", 320, 0, 0)
    assert facts["other_bytes"] == pytest.approx(facts["allocated_bytes"] - 320 * MIB, rel=0.01)
    assert (facts["fixed_bytes"], facts["no_batch_fits"]) == (4 * 320 * MIB, True)
    assert re.search(r"do not fit in the \S+ [MG]iB that it may use", words(done.stderr))
    assert "640.00 MiB of AdamW state (not allocated yet)" in words(done.stderr)
    assert (facts["with_8bit_optimizer_bytes"], facts["shards"]) == (2.5 * 320 * MIB, 4)
    assert ["8 bits" in fix["text"] for fix in verdict["fixes"][:2]] == [True, False]
    assert "batch_fits" not in facts and not advises_smaller_batch(verdict)


def test_the_copy_that_adam_steps_with_is_counted_and_its_fix_works(endings):
    verdict, _ = verdict_on(endings["adam 14 1 8"])
    assert parts(verdict) == ("optimizer", 224, 224, 448)
    assert verdict["retry"] == "no" and not advises_smaller_batch(verdict)
    assert "fused=True" in verdict["fixes"][0]["text"]
    assert endings["fused 14 1 8"].status == 0


def test_weights_that_are_not_moved_yet_are_counted(endings):
    verdict, text = verdict_on(endings["moved"])
    assert (verdict["cause"]["facts"]["phase"], verdict["retry"]) == ("loading", "no")
    assert "The weights alone need 1.25 GiB" in text
    assert "in 16 bits, where they take 640.00 MiB" in verdict["fixes"][0]["text"]


def test_the_estimated_batch_fits_and_is_not_needlessly_small(endings):
    fits = {}
    for case, phase in zip(TOO_LARGE_A_BATCH, ["forward", "backward", "forward"], strict=True):
        verdict, _ = verdict_on(endings[case.format(64)])
        facts = verdict["cause"]["facts"]
        assert (facts["phase"], facts["batch_size"], verdict["retry"]) == (phase, 64, "smaller")
        assert f"from 64 to {facts['batch_fits']}," in verdict["fixes"][0]["text"]
        fits[case.format(facts["batch_fits"])] = facts["batch_fits"]
    assert min(fits.values()) >= 8
    assert {ending.status for ending in run_cases(list(fits)).values()} == {0}


def test_a_batch_that_is_much_longer_is_pointed_out(endings):
    verdict, text = verdict_on(endings["long_batch"])
    assert "much longer than any of the 6 before it: its shape is [4, 4096]" in text
    assert "up to the shape [4, 64]" in verdict["fixes"][0]["text"]


def test_an_error_that_is_swallowed_is_seen_before_the_model_is_moved_away(endings):
    verdict, _ = verdict_on(endings["swallowed"])
    assert parts(verdict) == ("forward", 320, 0, 0)
    assert (verdict["cause"]["id"], verdict["retry"]) == ("gpu-memory.exhausted", "no")
