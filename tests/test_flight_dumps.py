"""`rerail explain` on dumps of the flight recorder, written here as NCCL would leave them."""

import os
import pickle
import random
import shutil
from pathlib import Path

import pytest
from flight_dumps import Call, dump, waiting, write
from guard import words
from support import rerail, rerail_json

FORWARD, BACKWARD = Call("broadcast", 10, 16), Call("all_reduce", None, 1000)
LOSS, ACCURACY = Call("all_reduce", 14, 1), Call("all_reduce", 15, 1)
BARRIER = Call("all_reduce_barrier", 30, 1)
STEP = [FORWARD, BACKWARD, LOSS, ACCURACY]
PAST = STEP * 5
TIMEOUT = (
    "[rank0]:[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: "
    "WorkNCCL(SeqNum=21, OpType=BROADCAST, Timeout(ms)=600000) ran for 600071 milliseconds\n"
)


def but(odd, usual, rank=2, size=4):
    return [odd if each == rank else usual for each in range(size)]


def cause(*paths):
    found = rerail_json("explain", *paths)["cause"]
    return found and (found["id"], found["rank"], found["facts"].get("sequence"))


def told(*paths):
    return words(rerail("explain", *paths).stdout)


# A GPU's calls return at once, so each rank has made some more after the one that hangs.
MISMATCHES = {
    "a skip": (
        but([*PAST, FORWARD, *waiting(*STEP)], [*PAST, FORWARD, *waiting(*STEP[1:])]),
        (2, 22),
        "rank 2 skipped a collective",
        "all_reduce a flag first",
    ),
    "a size": (
        but(PAST + waiting(FORWARD._replace(size=17), BACKWARD), PAST + waiting(*STEP)),
        (2, 21),
        "rank 2 called broadcast of float32 [17]",
        "pad it to the longest",
    ),
    "fewer batches": (
        but(PAST + waiting(BARRIER), PAST + waiting(*STEP), rank=3),
        (3, 21),
        "rank 3 called barrier while the other ranks continued",
        "1. Give every rank the same number of batches",
    ),
    "more batches": (
        but(PAST + waiting(*STEP), PAST + waiting(BARRIER), rank=1),
        (1, 21),
        "rank 1 stayed in the loop",
        "1. Give every rank the same number of batches",
    ),
    "rank 0 alone, of two": (
        but(PAST + waiting(Call("all_gather", 20)), PAST + waiting(*STEP), rank=0, size=2),
        (0, 21),
        "rank 0 called a collective that the other ranks did not",
        'out of "if rank == 0"',
    ),
    "two ranks that both do something new": (
        [PAST + waiting(BARRIER), PAST + waiting(Call("all_gather", 20))],
        (None, 21),
        "the ranks called different collectives",
        "in the same order",
    ),
}


@pytest.mark.parametrize("form", ["pickle", "json"])
@pytest.mark.parametrize("name", MISMATCHES)
def test_each_kind_has_its_rank_its_number_and_its_fix(name, form):
    ranks, truth, says, fix = MISMATCHES[name]
    folder = write(ranks, form=form)
    assert cause(folder) == ("dist.mismatch", *truth)
    assert says in told(folder) and fix in told(folder)
    assert rerail_json("explain", folder)["retry"] == "no"


def test_a_skip_between_like_calls_is_traced_back_to_its_line():
    pair = [LOSS, ACCURACY]
    odd = pair * 3 + [ACCURACY] + pair * 6 + waiting(BARRIER)
    folder = write(but(odd, pair * 9 + [LOSS] + waiting(ACCURACY)))
    assert cause(folder) == ("dist.mismatch", 2, 7)
    assert (
        "At collective 7, rank 2 called all_reduce at fit.py:15, "
        "and ranks 0, 1, 3 called all_reduce at fit.py:14."
    ) in told(folder)
    for form in ("markdown", "html"):
        assert "At collective 7, rank 2 called" in told("--format", form, folder)


def test_groups_that_were_both_called_but_in_another_order():
    first, second = Call("all_reduce", 10, group="1"), Call("all_reduce", 11, group="2")
    past = [LOSS, first, second] * 4 + [LOSS]
    ranks = but(past + waiting(second, first), past + waiting(first, second), size=3)
    folder = write(ranks, {"1": range(3), "2": range(3)})
    assert cause(folder) == ("dist.mismatch", 2, 5)
    assert "Rank 2 waits for ranks 0, 1 in collective 5 of group 2" in told(folder)


def test_a_save_on_rank_0_in_a_cloned_framework_gives_the_users_line():
    def through_framework(entry):
        engine = {
            "name": "save_checkpoint",
            "filename": "/src/deepspeed/runtime/engine.py",
            "line": 5,
        }
        entry["frames"].insert(1, engine)

    loss = LOSS._replace(group="1")
    ranks = [[loss] * 4 + waiting(BARRIER), [loss] * 4 + waiting(loss)]
    folder = write(ranks, {"1": range(2)}, change=through_framework)
    assert cause(folder) == ("dist.mismatch", 0, 1)
    assert "barrier in save_checkpoint() at fit.py:30" in told(folder)
    assert "1. If only rank 0 makes this call" in told(folder)


def test_a_stuck_rank_is_found_behind_the_ranks_that_wait_for_it():
    pair = Call("all_reduce", 10, group="1")
    ranks = [[LOSS, *waiting(LOSS)]] * 2 + [[LOSS, *waiting(pair)], [LOSS]]
    folder = write(ranks, {"1": [2, 3]})
    assert cause(folder)[:2] == ("job.hang", 3)
    assert "num_workers" not in told(folder)


def test_what_healthy_ranks_may_do_differently_is_no_mismatch():
    def step(rank):
        sends = [Call("send 0->1", 9, paired=True, state="scheduled")] * (rank == 0)
        return [*sends, Call("all_to_all", 12, 5 + rank), Call("broadcast", 20 + (rank > 0))]

    ranks = [step(rank) * 4 + waiting(*step(rank)) * (rank != 1) for rank in range(4)]
    assert cause(write(ranks)) == ("job.hang", 1, 9)


def test_a_difference_that_every_rank_got_past_or_has_yet_to_reach_is_not_the_cause():
    past = [[Call("all_gather" if rank else "_all_gather_base", 5), *PAST] for rank in range(3)]
    ranks = [past[0] + waiting(FORWARD, BARRIER), past[1] + waiting(FORWARD, LOSS), past[2]]
    assert cause(write(ranks)) == ("job.hang", 2, 22)


def test_a_backend_that_miscounts_its_sends_is_not_judged():
    batch = [Call("send 0->1", 9, paired=True), Call("coalesced", 9)]
    assert cause(write([batch + PAST + waiting(FORWARD), PAST + waiting(*STEP)])) is None


@pytest.mark.parametrize("earlier", [PAST, [LOSS]], ids=["many calls", "one call"])
def test_a_rank_that_is_stuck_in_a_second_group_is_not_judged_by_its_first(earlier):
    def count_anew(entry):
        if entry["record_id"] == len(earlier):
            entry["collective_seq_id"] = 1

    assert cause(write(but(earlier, earlier + waiting(BARRIER)), change=count_anew)) is None


def test_a_backend_that_only_retires_its_calls():
    ranks = but(PAST + waiting(BARRIER), PAST + waiting(FORWARD))
    folder = write(ranks, {"0": []}, change=lambda entry: entry.update(state="scheduled"))
    assert cause(folder) == ("dist.mismatch", 2, 21)


def test_ranks_that_agree_name_no_rank_unless_one_left_no_dump():
    assert cause(write([PAST + waiting(FORWARD)] * 3, folder="all")) == ("job.hang", None, 21)
    assert cause(write(but(None, PAST + waiting(FORWARD)), folder="some")) == ("job.hang", 2, 21)
    done = rerail("explain", write([PAST] * 3))
    assert done.returncode == 0 and "recorders of 3 ranks did not show" in words(done.stdout)


def test_random_jobs_with_a_stuck_rank_and_with_a_planted_call():
    chance = random.Random(14)
    for _ in range(60):
        size = chance.randrange(3, 10)
        odd = chance.randrange(size)
        step = [
            chance.choice(STEP)._replace(line=line) for line in range(1, chance.randrange(2, 9))
        ]
        at = chance.randrange(3 * len(step), 9 * len(step))
        calls = step * 20
        ranks = [
            calls[:at] + waiting(*calls[at : at + chance.randrange(1, 9)]) for _ in range(size)
        ]
        for own, truth in (([], "job.hang"), (waiting(Call("gather", 40)), "dist.mismatch")):
            ranks[odd] = calls[:at] + own
            assert cause(write(ranks, form=chance.choice(["pickle", "json"]))) == (
                truth,
                odd,
                at + 1,
            )
            shutil.rmtree("dumps")


def test_4096_ranks():
    Path("dumps").mkdir()
    for name, last in (("usual", FORWARD), ("odd", BARRIER)):
        Path(name).write_bytes(pickle.dumps(dump(PAST + waiting(last), {"0": range(4096)})))
    for rank in range(4096):
        os.link("odd" if rank == 2741 else "usual", f"dumps/trace_{rank}")
    assert cause("dumps") == ("dist.mismatch", 2741, 21)
    assert "ranks 0-2740, 2742-4095 called broadcast" in told("dumps")


def test_beside_logs():
    stuck = write(but(PAST, PAST + waiting(FORWARD)), folder="stuck")
    parted = write(but(PAST + waiting(BARRIER), PAST + waiting(FORWARD)), folder="parted")
    Path("timeout.log").write_text(TIMEOUT)
    Path("memory.log").write_text(
        "[rank2]: torch.OutOfMemoryError: CUDA out of memory.\n" + TIMEOUT
    )
    assert cause(stuck, "timeout.log")[:2] == ("dist.timeout", 2)
    assert "Rank 2 has not called it." in told(stuck, "timeout.log")
    assert cause(parted, "timeout.log") == ("dist.mismatch", 2, 21)
    for folder in (stuck, parted):
        assert cause(folder, "memory.log")[0] == "gpu-memory.exhausted"


def test_what_an_earlier_job_left_is_passed_over():
    folder = write(but(None, PAST + waiting(FORWARD)))
    old = dump(PAST + waiting(BARRIER), {"0": range(4)}, began=10**17)
    Path(folder, "nccl_trace_rank_2").write_bytes(pickle.dumps(old))
    assert cause(folder)[0] == "job.hang"
    assert "Passed over 1 dump of an earlier job." in told(folder)


class Touches:
    def __reduce__(self):
        return open, ("touched", "w")


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (pickle.dumps({"pg_config": {}, "entries": [Touches()]}), "more than plain data"),
        (pickle.dumps(dump(PAST, {"0": [0]}))[:-40], "cut short"),
        (b'{"version": "2.4", "pg_config": {}, "entries": [' + b"[" * 100_000, "cut short"),
        (pickle.dumps({"version": "2.4", "pg_config": {}, "entries": []}), "recorder was off"),
    ],
    ids=["code", "cut", "deep", "off"],
)
def test_a_dump_that_cannot_be_used_is_refused_and_nothing_in_it_runs(data, says):
    Path("trace_0").write_bytes(data)
    done = rerail("explain", "trace_0")
    assert (done.returncode, says in done.stderr) == (2, True), done.stderr
    assert not Path("touched").exists()


def test_text_in_a_dump_stays_text():
    ranks = but(PAST + waiting(Call("\x1b[2J\t<b>{rank}", 7)), PAST + waiting(FORWARD))
    assert cause(write(ranks)) == ("dist.mismatch", 2, 21)
    assert "\x1b" not in told("dumps") and "<b>{rank}" in told("dumps")
    assert "<b>{rank}" not in told("--format", "html", "dumps")
