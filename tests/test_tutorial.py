"""Follows docs/tutorial.md as a reader would."""

import re
import shlex
from pathlib import Path

from commands import playout

from playout.reports import summarize

ROOT = Path(__file__).resolve().parents[1]
BEFORE_TUNING, TUNING = (ROOT / "docs/tutorial.md").read_text().split("## 5. Tune it")


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)


def test_the_tutorial_does_what_it_says(tmp_path):
    for language, text in blocks(BEFORE_TUNING):
        if language == "python":
            (tmp_path / text.split()[1]).write_text(text)
        else:
            done = playout(*shlex.split(text)[1:], "--jobs", 1, cwd=tmp_path)
            assert done.returncode == 0, done.stdout + done.stderr  # from compare, "better"
    (plain,) = summarize(tmp_path / "first").to_dicts()
    compiled, blocking = summarize(tmp_path / "second").sort("matchup").to_dicts()
    assert plain["forfeits"] == compiled["forfeits"] == blocking["forfeits"] == 0
    assert plain["low"] < compiled["score"] < plain["high"] < blocking["score"]


def test_the_tuned_weights_gain_on_another_seed(tmp_path):
    bot, tune, compare = (text for _, text in blocks(TUNING))
    (tmp_path / bot.split()[1]).write_text(bot)
    example = (ROOT / "examples/bots/connect_four_alphabeta.py").read_text()
    assert example.endswith(bot.partition("\n")[2])

    words = shlex.split(tune.replace("10k", "4k"))[1:]
    tuned = playout(*words, "--jobs", 1, "--no-report", cwd=tmp_path)
    assert tuned.returncode == 0 and "The best setting gains" in tuned.stdout, tuned.stderr
    words = shlex.split(compare)[1:]
    words[2:3] = shlex.split(tuned.stdout.splitlines()[-1])
    done = playout(*words, "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 0 and "is better than deep_bot.py" in done.stdout, done.stderr


def test_the_page_on_games_of_your_own_goes_from_rules_to_a_verdict(write):
    page = (Path(__file__).parents[1] / "docs/own-games.md").read_text(encoding="utf-8")
    write("race.py", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    done = playout("compare", "race.py", "race.py:bold", "random")
    assert done.returncode == 0 and "is better than random" in done.stdout
