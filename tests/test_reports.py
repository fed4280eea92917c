"""Markdown through a CommonMark parser, and HTML through Chromium.

With SCREENSHOTS set to a folder, each kind of page is saved there as a picture.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from browser import CHROMIUM, Browser
from markdown_it import MarkdownIt
from samples import ECC, FULL, MISSING, NEIGHBOR, TIMEOUT, many_ranks, traceback
from support import BUILD, rerail, script

FORMATS = ["markdown", "html"]
TOKEN = "hf_" + "a1B2c3D4" * 4
HOSTILE = (
    "</code></pre><script>document.title='x'</script><img src=x onerror=alert(1)> "
    "``` ` | a | \\| **b** [c](d) ![e](f) &lt; \"' <!-- @g"
)


def report(form, log, name="train.log"):
    Path(name).write_text(log)
    done = rerail("explain", "--format", form, name)
    assert done.returncode in (0, 1) and not done.stderr
    return done.stdout


def triage(form):
    Path("logs").mkdir(exist_ok=True)
    failures = [("node7", ECC)] * 5 + [(f"node{n % 4}", FULL) for n in range(7)]
    failures += [("node7", FULL), ("node2", MISSING), ("node12", MISSING)]
    logs = [traceback(message, f"{host}: ") for host, message in failures]
    logs += [NEIGHBOR] * 3 + ["step 10 | loss 2.0\n"] * 4
    for number, log in enumerate(logs):
        Path(f"logs/slurm-{4100 + number}.out").write_text(log)
    done = rerail("triage", "--format", form, "logs")
    assert done.returncode == 1
    return done.stdout


def recorded(form, gpus=2, name="finetune", **history):
    """A run that stalls, restarts from step 2000, and spills."""
    times = range(0, 7201, 40)
    steps = [[t, min(t, 2600) if t < 3200 else t - 1200] for t in times]
    memory = [
        [t, (0 if t in (0, 3200) else min(79, 52 + t / 200 + t % 7 / 3)) * 2**30] for t in times
    ]
    series = [
        {"name": f"GPU {n} on node1", "unit": "bytes", "limit": 80 << 30, "points": memory}
        for n in range(gpus)
    ]
    history = {
        "seconds": 7200,
        "series": [*series, {"name": "Steps", "unit": "steps", "limit": None, "points": steps}],
        "marks": [
            {"at": 3200, "kind": "attempt", "text": name},
            {"at": 2900, "kind": "stall", "text": "no step for 5m"},
            {"at": 5400, "kind": "spill", "text": "1.50 GiB in host memory"},
        ],
        **history,
    }
    run = {
        "id": "20260304-100000-1a2b",
        "name": name,
        "command": ["torchrun", "/home/u1/train.py", "--password", "two words"],
        "started": "2026-03-04T10:00:00Z",
        "attempt": 2,
        "exit_status": 0,
        "signal": None,
    }
    return subprocess.check_output(
        [BUILD / "tests/render_run", form],
        input=json.dumps({"run": run, "history": history}),
        text=True,
    )


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def tags(html):
    return re.findall(r"<(/?\w+|!--)", html)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def test_markdown_is_a_whole_bug_report():
    text = report("markdown", NEIGHBOR)
    assert text.startswith("### `gpu-memory.neighbor`: ")
    assert "\n> 11  torch.OutOfMemoryError: CUDA out of memory" in text
    assert "| process 5120 | 35.50 GiB |" in text
    assert "- **Torch:** 2.6.0+cu124" in text
    assert re.search(r'<li>[^<]+<pre><code class="language-sh">[^<]*5120', rendered(text))


def test_markdown_keeps_the_users_frame_of_a_long_traceback():
    frames = "".join(
        f'  File "/env/lib/python3.12/site-packages/a.py", line {n}, in f\n    inner{n}()\n'
        for n in range(1, 16)
    )
    text = report("markdown", traceback(frames + MISSING))
    assert "train(model)" in text and "inner15()" in text and "inner5()" not in text


def test_markdown_of_a_triage_counts_causes_and_hosts():
    text = triage("markdown")
    assert text.startswith("### 22 jobs: 18 failed, 4 undetermined\n")
    assert "| `host.disk-full` | 8 |" in text
    assert "| `node7` **keeps failing** | 6 |" in text
    assert rendered(text).count("<code>logs/slurm-") == 18


@pytest.mark.parametrize("form", FORMATS)
def test_a_healthy_log_is_reported_as_such(form):
    assert "no failure found" in report(form, "step 1\n")
    assert rerail("triage", "--format", form, "train.log").returncode == 0


@pytest.mark.parametrize("form", FORMATS)
def test_secrets_and_home_folders_are_masked_everywhere(form):
    log = traceback(
        f"ValueError: {TOKEN} refused by https://me:hunter2@example.org for /home/u1/data",
        source="login(password='hunter2')",
        file="/home/u1/tune/train.py",
    )
    Path("home/u1").mkdir(parents=True)
    name = str(Path("home/u1/train.log").resolve())
    texts = [report(form, log, name), rerail("triage", "--format", form, name).stdout]
    assert "~/tune/train.py" in texts[0] and "example.org" in texts[0]
    for text in [*texts, recorded(form, name=TOKEN)]:
        assert "train." in text
        assert not re.search(f"{TOKEN[:12]}|hunter2|u1/|words", text)


def hostile_pages(form, text):
    """Every place where text from outside enters a report."""
    name = text.replace("/", "") + ".log"
    log = traceback(f"ModuleNotFoundError: No module named 'x' {text}", source=f"f({text})")
    return [
        report(form, log + TIMEOUT.format(1).rstrip() + f" {text}\n", name),
        rerail("triage", "--format", form, name, "absent" + name).stdout,
        recorded(form, name=text),
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_hostile_text_changes_no_structure(form):
    to_html = rendered if form == "markdown" else str
    pages = hostile_pages(form, HOSTILE + "\x1b[31m\x1b]0;t\x07\u202e")
    for page, plain in zip(pages, hostile_pages(form, "plain")):
        assert "onerror" in page
        assert not re.search("[\x1b\x07\u202e]", page)
        assert tags(to_html(page)) == tags(to_html(plain))


def test_line_breaks_in_a_name_change_no_markdown():
    for name in ["a\n\n# b\n```\n| c |", "- a", "1. a", "=", "    a", "`"]:
        assert tags(rendered(recorded("markdown", name=name))) == tags(
            rendered(recorded("markdown"))
        )


@pytest.mark.parametrize("form", FORMATS)
def test_hostile_text_reads_as_it_was_written(browser, form):
    for page, shown in zip(
        hostile_pages(form, HOSTILE), [HOSTILE, HOSTILE.replace("/", ""), HOSTILE]
    ):
        browser.open("<meta charset=utf-8>" + rendered(page) if form == "markdown" else page)
        assert shown in browser.evaluate("document.body.textContent").replace("\u2060", "")
        assert browser.each("script, img") == []


def split(rank, loading, waiting, host=None):
    parts = {"loading": loading, "computing": 0.8 - loading - waiting, "waiting": waiting}
    return {"rank": rank, "host": host or f"node{rank // 8}", "split": {"seconds": 0.8, **parts}}


def trained(ranks=64, host=None):
    """A loss that falls and then becomes NaN, with one rank that computes and one that loads."""
    points = [[step, 0.3 + 90 / (step + 12) + step % 70 / 400] for step in range(0, 5000, 20)]
    odd = {13: (0.02, 0.02), 40: (0.26, 0.02)}
    splits = [split(rank, *odd.get(rank, (0.02, 0.26)), host) for rank in range(ranks)]
    return recorded("html", loss={"unit": "step", "points": points, "nan_from": 6225}, ranks=splits)


PAGES = {
    "training": trained,
    "memory": lambda: report("html", NEIGHBOR),
    "ranks": lambda: report("html", many_ranks(4096, 1337, silent=range(2048, 2080))),
    "few-ranks": lambda: report("html", many_ranks(16, 5, silent=[9])),
    "run": lambda: recorded("html"),
    "triage": lambda: triage("html"),
    "long-words": lambda: report("html", traceback("ValueError: " + "x" * 900), "y" * 200),
}
# The lowest contrast between any text and what is behind it, as WCAG defines it.
LOWEST_CONTRAST = """{
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = e => {
        const colour = getComputedStyle(e).backgroundColor;
        return colour.startsWith("rgba") ? behind(e.parentElement) : colour;
    };
    Math.min(...[...document.querySelectorAll("body *")]
        .filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
        .map(e => light(getComputedStyle(e).color) / light(behind(e)))
        .map(ratio => Math.max(ratio, 1 / ratio)));
}"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_readable_and_loads_nothing(browser, name):
    page = PAGES[name]()
    backgrounds = set()
    for width, scheme in [(1100, "light"), (1100, "dark"), (360, "light")]:
        browser.open(page, width, scheme)
        browser.each("#causes > details:first-of-type, #job5", "e.closest('details').open = true")
        if folder := os.environ.get("SCREENSHOTS"):
            browser.screenshot(f"{folder}/{name}-{width}-{scheme}.png")
        browser.each("details", "e.open = true")
        assert browser.evaluate("document.documentElement.scrollWidth") == width
        assert browser.evaluate(LOWEST_CONTRAST) >= 4
        assert len(browser.seen("Network.requestWillBeSent")) == 1
        backgrounds.update(browser.each("body", "getComputedStyle(e).backgroundColor"))
    assert len(backgrounds) == 2


def test_the_cause_is_marked_and_the_bar_is_to_scale(browser):
    browser.open(report("html", NEIGHBOR))
    assert browser.each(".log .cause span") == ["11"]
    assert browser.each(".log .own span") == ["7", "8"]
    shares = browser.each(".memory i", "e.offsetWidth / e.parentElement.offsetWidth")
    assert shares == pytest.approx([35.5 / 79.19, 43.28 / 79.19], abs=0.01)


@pytest.mark.parametrize("count", [100, 4096, 20000])
def test_every_rank_is_drawn_in_its_state(browser, count):
    page = report("html", many_ranks(count, 77, silent=range(20, 30)))
    browser.open(page, 360)
    for state, ranks in {"first": 1, "silent": 10, "fallout": count - 11}.items():
        assert sum(browser.each(f".blocks .{state}", "e.getTotalLength()")) == ranks
    assert browser.each(".blocks .found", "e.innerText") == ["77"]
    assert "ranks 20-29 (10)" in browser.each("#ranks .legend span")
    assert browser.each(".blocks", "e.offsetHeight")[0] < 1000
    assert len(page) < 100_000


def test_a_runs_events_stand_where_they_happened(browser):
    browser.open(recorded("html", gpus=47))
    assert browser.each("figcaption b")[:2] == ["Steps", "GPU 0 on node1"]
    assert len(browser.each(".plot")) == 48
    assert len(browser.each("#history > .charts .plot")) == 6
    places = browser.each(".steps .plot i", "e.offsetLeft / e.parentElement.offsetWidth")
    assert places == pytest.approx([2900 / 7200, 3200 / 7200, 0.75], abs=0.01)
    assert browser.each(".events em") == ["stall", "attempt", "spill"]
    assert len(browser.each(".steps .line")) == 2


def test_the_loss_and_the_split_of_a_step_are_to_scale(browser):
    browser.open(trained(4096))
    assert browser.each("#loss .limit", "e.getAttribute('d')") == ["M100.00 0v100"]
    (line,) = browser.each("#loss .line", "e.getAttribute('d')")
    assert line.startswith("M0.00 0.0L") and line.rpartition("L")[2].startswith("80.00 9")
    assert "not finite from step 6225" in browser.each("#loss b")[0]
    assert browser.each(".splits b") == ["ranks 0-12, 14-39, 41-4095", "rank 13", "rank 40"]
    assert browser.each(".splits .computing", "e.style.width") == ["65%", "95%", "65%"]
    assert tags(trained(host=HOSTILE)) == tags(trained())


def test_a_log_and_a_run_both_get_their_loss_drawn():
    log = "".join(f"step {step} loss {8 / step}\n" for step in range(1, 41))
    assert "<b>From 8 to 0.2</b>" in report("html", log)
    rerail("run", "--", "cat", "train.log")
    assert "<b>From 8 to 0.2</b>" in rerail("explain", "--format", "html").stdout


def test_a_real_run_is_charted(browser):
    job = script(f"""
        import time, torch
        optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)])
        for _ in range(30):
            optimizer.step()
            time.sleep(0.1)
        raise {ECC.replace(": ", '("', 1)}")
    """)
    retry = ["--restarts", "1", "--retry", "hardware.ecc=same"]
    assert rerail("run", *retry, "--", "python", job, "--token", TOKEN).returncode == 1
    browser.open(rerail("explain", "--format", "html").stdout)
    if folder := os.environ.get("SCREENSHOTS"):
        browser.screenshot(f"{folder}/real-run.png")
    assert browser.each("mark") == [ECC]
    assert {"Steps", "Host memory"} <= set(browser.each("figcaption b"))
    assert browser.each(".events em") == ["attempt", "attempt"]
    assert "python job.py --token '***'" in browser.each("dd")
    assert "- **Torch:** 2." in rerail("explain", "--format", "markdown").stdout


def test_an_odd_history_still_makes_a_page():
    series = [{"name": "a", "points": points} for points in ([], [[0, 0]], [[-1, 1e300], "x"])]
    page = recorded("html", seconds=0, series=series, marks=[{"kind": "a b=c"}] * 100)
    assert page.count("<figure") == 2 and "40 earlier events" in page
    assert not re.search(r"\b(nan|inf|b=c)\b", page)


def test_a_triage_leads_from_a_host_to_each_jobs_verdict(browser):
    browser.open(triage("html"))
    assert browser.each("#causes .group > summary b") == ["8", "5", "3", "2"]
    assert browser.each(".suspect > summary code") == ["node7"]
    assert len(browser.each(".entry")) == 18
    assert browser.each("#job0", "e.checkVisibility()") == [False]
    browser.each(".suspect a[href='#job0']", "e.click()")
    assert browser.each("#job0", "e.checkVisibility()") == [True]
    assert browser.each("#job0 mark") == [ECC]
