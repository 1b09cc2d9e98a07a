"""Follows docs/tutorial.md as a reader would."""

import re
import shlex
from pathlib import Path

from commands import playout

from playout.reports import summarize

TUTORIAL = Path(__file__).resolve().parents[1] / "docs/tutorial.md"


def test_the_tutorial_does_what_it_says(tmp_path):
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        if language == "python":
            (tmp_path / text.split()[1]).write_text(text)
        else:
            done = playout(*shlex.split(text)[1:], "--jobs", 1, cwd=tmp_path)
            assert done.returncode == 0, done.stdout + done.stderr  # from compare, "better"
    (plain,) = summarize(tmp_path / "first").to_dicts()
    compiled, blocking = summarize(tmp_path / "second").sort("matchup").to_dicts()
    assert plain["forfeits"] == compiled["forfeits"] == blocking["forfeits"] == 0
    assert plain["low"] < compiled["score"] < plain["high"] < blocking["score"]


def test_the_page_on_games_of_your_own_goes_from_rules_to_a_verdict(write):
    page = (Path(__file__).parents[1] / "docs/own-games.md").read_text(encoding="utf-8")
    write("race.py", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    done = playout("compare", "race.py", "race.py:bold", "random")
    assert done.returncode == 0 and "is better than random" in done.stdout
