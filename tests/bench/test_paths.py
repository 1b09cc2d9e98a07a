"""An input is its content, whatever its name and whichever path reaches it."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from commands import chunk_files, playout, playout_json, refusal

from playout.bench import run as run_with_report
from playout.bench.training import train
from playout.reports import load

EXAMPLES = Path(__file__).parents[2] / "examples"
BOT = """
def guess(discovered, missed, lives, model=None):
    return min(set("abcdefghijklmnopqrstuvwxyz") - {*discovered, *missed})
"""


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1, "games": 4} | options)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Moves into a folder of inputs."""
    (folder := tmp_path / "lab").mkdir()
    monkeypatch.chdir(folder)
    Path("words.txt").write_text("cat\ndog\nowl\n")
    Path("bot.py").write_text(BOT)
    shutil.copy(EXAMPLES / "nim.py", folder)
    return folder


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        ("hangman(words={}words.txt)", "random"),
        ("hangman", "frequency(corpus={}words.txt)"),
        ("hangman", "{}bot.py:guess(model={}words.txt)"),
        ("{}nim.py", "random"),
    ],
)
def test_another_path_resumes_the_same_matchup(lab, tmp_path, monkeypatch, game, strategy):
    def play(where, games):
        specs = (spec.replace("{}", where) for spec in (game, strategy))
        return run(*specs, games=games, out=tmp_path / "run").summary

    play("", 2)
    first = chunk_files(tmp_path / "run")
    assert play(f"{lab}/", 4).select("matchup", "games").rows() == [(0, 4)]
    monkeypatch.chdir(tmp_path)
    lab.rename("moved")
    assert play("moved/", 6).select("matchup", "games").rows() == [(0, 6)]
    assert set(first) < set(chunk_files(tmp_path / "run"))


def test_an_experiment_resumes_from_another_folder_unless_its_input_has_changed(lab, tmp_path):
    Path("e.toml").write_text("game = 'hangman(words=words.txt)'\nstrategies = ['random']")
    options = "--out", tmp_path / "run", "--no-report", "--games"
    playout_json("run", "e.toml", *options, 10)
    [forecast] = playout_json("run", lab / "e.toml", "--dry-run", *options, 30)
    [row] = playout_json("run", "lab/e.toml", *options, 30, cwd=tmp_path)
    assert (forecast["games"], row["games"]) == (20, 30)
    Path("words.txt").write_text("bee\n")
    assert "words.txt has changed" in refusal("run", "e.toml", *options, 30)


def test_matchups_that_are_not_asked_for_follow_a_renamed_input(lab):
    run("hangman(words=words.txt)", ["random", "frequency"], out="run")
    Path("words.txt").rename("animals.txt")
    summary = run("hangman(words=animals.txt)", "random", out="run").summary
    assert summary["game.words"].to_list() == ["animals.txt"] * 2


def test_bots_with_the_same_code_stay_two_players(lab, capsys):
    for student in "ann", "bob", "cy":
        Path("class", student).mkdir(parents=True)
        Path("class", student, "bot.py").write_text(BOT)
    run("hangman", ["class/bob/bot.py", "class/cy/bot.py"], out="run")
    summary = run("hangman", f"{lab}/class", out="run").summary
    assert [Path(name).parent.name for name in summary["strategy"]] == ["ann", "bob", "cy"]
    assert "takes over its games" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        ("hangman(words=~words.txt)", "~bot.py:guess(model=~words.txt)"),
        ("hangman(words=glob('~w*.txt'))", "~bot.py:guess(model=~no file)"),
        ("hangman(words=~/~words.txt)", "~/~bot.py"),
        ("~nim.py", "random"),
    ],
)
def test_a_tilde_is_a_home_folder_only_where_there_is_one(lab, monkeypatch, game, strategy):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(lab))
    for path in list(lab.iterdir()):
        path.rename(f"~{path.name}")
    assert run(game, strategy).summary.select("games", "forfeits").rows() == [(4, 0)]


latin_1 = pytest.mark.skipif(sys.platform != "linux", reason="only there is a name any bytes")
CAFE = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else ""


@latin_1
def test_latin_1_names_play_and_reach_every_output(lab):
    words = ["the", "quick", "brown", "fox", "jumps", "over", "lazy", "dog"]
    Path(f"{CAFE}.txt").write_text("\n".join(words))
    Path("bot.py").rename(f"{CAFE}.py")
    specs = f"hangman(words={CAFE}.txt)", f"{CAFE}.py:guess(model=[{CAFE}.txt, 2])"
    rows = playout_json("run", *specs, "--games", 4, "--out", CAFE)
    assert [(row["game.words"], row["games"]) for row in rows] == [(r"caf\udce9.txt", 4)] * 2
    assert set(load(CAFE).collect()["word"]) <= set(words)
    assert "film" in Path(CAFE, "telling_games.json").read_text()
    assert "matches the stored row" in playout("replay", CAFE, "--index", 0).stdout
    assert playout("report", CAFE, "--figures", f"{CAFE} figures").stderr == ""
    assert list(Path(f"{CAFE} figures").glob("*.svg"))
    assert run(*specs, games=6, out=CAFE).summary["games"].to_list() == [6, 6]


@latin_1
def test_latin_1_names_compile_and_train(lab):
    shutil.copy(EXAMPLES / "compiled/tactical.py", f"{CAFE}.py")
    assert run("connect_four", f"{CAFE}.py", out=CAFE).summary["forfeits"].to_list() == [0]
    learner = f"learner(database={CAFE}.sqlite)"
    for against in None, learner:
        assert train("tic_tac_toe", learner, games=2, against=against).report.is_file()
