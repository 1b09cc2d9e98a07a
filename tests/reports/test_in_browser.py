"""The report as Chromium shows it."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

from playout.reports.analysis.run_analysis import analyse
from playout.reports.output.html import write_report

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason=f"none of {', '.join(NAMES)} is on PATH")

STRATEGY = "<script>console.error('strategy')</script>"
WORD = "<script>console.error('word')</script>"
# The report allows no script, so a page around it takes the measurements.
FRAME = """<!doctype html><iframe src="report.html" width="360" height="800"></iframe><pre></pre>
<script>onload = () => {
  const frame = frames[0], all = (selector) => [...frame.document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((each) => each.textContent);
  document.querySelector("pre").textContent = JSON.stringify({
    charts: all("svg").map((svg) => [svg.getBoundingClientRect().height, svg.getBBox().width]),
    strokes: all("svg path").map((path) => frame.getComputedStyle(path).stroke),
    fetching: all("script, [src], [href]:not([href^='#'], [href^='data:'])").length,
    fetched: frame.performance.getEntriesByType("resource").length,
    overflow: frame.document.documentElement.scrollWidth - frame.innerWidth,
    cells: texts("td"),
    labels: texts("svg text"),
  });
  console.log("measured");
}</script>"""


def open_in_chromium(page, profile):
    """The page's DOM, and what it wrote to the console."""
    flags = [
        "--headless",
        *(["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []),
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        f"--user-data-dir={profile}",
        "--enable-logging=stderr",
        "--dump-dom",
    ]
    done = subprocess.run(
        [CHROMIUM, *flags, page.as_uri()], capture_output=True, text=True, timeout=60, check=True
    )
    return done.stdout, re.findall(r':CONSOLE\b.*?\] "(.*)", source', done.stderr)


def test_charts_draw_offline_at_phone_width_and_names_stay_text(run, tmp_path):
    traits = run.words(["ab", WORD])
    for name, outcomes in ((STRATEGY, [1, -1]), ("plain", [-1, -1])):
        run.add(name, outcomes * 50, game="words", traits=traits, word_index=[0, 1] * 50)
    run.add(STRATEGY, [1, 1, 1, -1] * 50, "plain")
    frame = write_report(analyse(run.path)).with_name("frame.html")
    frame.write_text(FRAME, encoding="utf-8")

    dom, console = open_in_chromium(frame, tmp_path / "profile")
    assert console == ["measured"]
    seen = json.loads(unescape(re.search("<pre>(.*?)</pre>", dom)[1]))
    assert len(seen["charts"]) == 1
    assert all(height > 50 and drawn > 200 for height, drawn in seen["charts"])
    assert "rgb(0, 114, 178)" in seen["strokes"] or "rgb(74, 168, 236)" in seen["strokes"]
    assert (seen["fetching"], seen["fetched"]) == (0, 0)
    assert seen["overflow"] <= 0
    assert {STRATEGY, WORD} <= set(seen["cells"])
    assert STRATEGY in seen["labels"]
