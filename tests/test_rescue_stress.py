"""200 errors, kills and TERMs at random moments, five to a training. `-s` shows the counts.

A start of a framework costs more than all of its training here. So 150 of the attempts are forked
from one import, and the test chooses what they resume. The other 50 are rerail's own restarts.
"""

import collections
import os
import random
from pathlib import Path

import pytest
from guard import PYTHON, TORCHRUN, run
from rescuing import JOB, attempts_of, logged, variables

pytestmark = pytest.mark.slow

SEED = int(os.environ.get("RESCUE_SEED", 15))
OPTIONS = {"steps": 64, "save_every": 6}
FAULTS = 5
# How each kind of training is run, on how many ranks, and how often.
TRAININGS = [("forked", 1, 15), ("restarted", 1, 2), ("restarted", 2, 3)]


def random_faults(chance, ranks):
    """Each comes after a periodic checkpoint at the latest, so that a restart sees progress."""
    acts = [chance.choice(["raise", "kill", "term"]) for _ in range(FAULTS)]
    return [f"timer:{chance.uniform(7, 10):.3f}:{act}:{chance.randrange(ranks)}" for act in acts]


def forked(attempts, folder, faults):
    saved = []
    for number in range(1, FAULTS + 2):
        whole = [each for each in saved if Path(each["path"]).exists()]
        resume = max(reversed(whole), key=lambda each: each["step"])["path"] if whole else ""
        more = {"RERAIL_ATTEMPT": str(number)}
        done = attempts.run(" ".join(faults), resume, folder, environment=more, **OPTIONS)
        saved += [each for each in done.reports if each["kind"] != "resumed" and "path" in each]
    assert done.status == 0, done.errors


def restarted(framework, ranks, folder, faults):
    folder.mkdir()
    job = [*([*TORCHRUN, ranks] if ranks > 1 else [PYTHON]), JOB, framework]
    # Lightning turns a TERM into a success, which nothing would restart.
    fail_unless_ended = ["sh", "-c", """ "$@" && grep -q '"end"' log""", "sh"]
    flags = ["--rescue", "--grace", "2m", "--restarts", FAULTS, "--retry", "*=same"]
    # Under DDP, Lightning's own handler can deadlock after the save, if one rank alone got the TERM.
    flags += ["--hang-timeout", "1m"]
    environment = variables(" ".join(faults), **OPTIONS)
    done = run(*flags, "--", *fail_unless_ended, *job, cwd=folder, env=environment, timeout=3600)
    (folder / "errors").write_text(done.stderr)
    assert done.returncode == 0, done.stderr


def judge(folder, reference, ranks, counts):
    """Under DDP any rank may save, and its BatchNorm statistics are its own."""
    keys = ["step", "state", "buffers"][: 2 if ranks > 1 else 3]

    def states(where, event, **fields):
        lines = [
            line for rank in range(ranks) for line in logged(event, where, rank=rank, **fields)
        ]
        return [tuple(line[key] for key in keys) for line in lines]

    ever_held = {*states(folder, "step"), *states(reference, "step"), *states(reference, "begin")}
    for fault in (line for rank in range(ranks) for line in logged("fault", folder, rank=rank)):
        before, after = fault["attempt"], fault["attempt"] + 1
        begins = states(folder, "begin", attempt=after)
        assert len(set(begins)) == 1 and begins[0] in ever_held, f"a torn resume in {folder}"
        counts["faults"] += 1
        lost = max(states(folder, "step", attempt=before))[0] - begins[0][0]
        counts[f"{fault['act']}, {'at most 1 step' if lost <= 1 else 'more'} lost"] += 1

        # What the job last left of its own checkpoints, unless it died while it was writing one.
        own = [line for line in logged(None, folder, attempt=before) if line["event"][:3] == "sav"]
        left = own[-1] if own else logged("found", folder, attempt=before)[0]
        if "files" in left:
            assert logged("found", folder, attempt=after)[0]["files"] == left["files"], folder
            counts["checks of the user's files"] += 1
    is_same = states(folder, "end") == states(reference, "end")
    counts["trainings"] += 1
    counts["same final weights"] += is_same
    if not is_same:
        print("other final weights:", folder)


def test_200_faults_at_random_moments(tmp_path):
    chance, counts = random.Random(SEED), collections.Counter()
    for how, ranks, times in TRAININGS:
        for framework in ("trainer", "lightning"):
            folders = [tmp_path / f"{how}-{framework}-{ranks}-{each}" for each in range(times)]
            reference = tmp_path / f"{framework}-{ranks}"
            if how == "forked":
                (tmp_path / framework).mkdir()
                with attempts_of(framework, tmp_path / framework) as attempts:
                    attempts.run(folder=reference, **OPTIONS)
                    for folder in folders:
                        forked(attempts, folder, random_faults(chance, ranks))
            else:
                if not reference.exists():
                    restarted(framework, ranks, reference, [])
                for folder in folders:
                    restarted(framework, ranks, folder, random_faults(chance, ranks))
            for folder in folders:
                judge(folder, reference, ranks, counts)
            print(how, framework, ranks, dict(sorted(counts.items())), flush=True)
    assert counts["faults"] == 200
    assert counts["same final weights"] >= 0.95 * counts["trainings"]
