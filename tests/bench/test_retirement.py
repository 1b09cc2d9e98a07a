"""Strikes end a matchup at the same game, whatever the order of play."""

import itertools
from pathlib import Path

import pytest
from bot_files import hangman_on, run, write
from commands import chunk_files, playout, refusal, rows

from playout.bench.supervision.retirement import Standing
from playout.bench.workers import scheduler
from playout.reports.folder.bot_records import read_faults
from playout.reports.folder.manifest import Retirement, read_manifest

pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|retired)")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def retirements(folder):
    return [matchup.retirement for matchup in read_manifest(folder).matchups]


@pytest.mark.parametrize(
    ("kind", "games", "expected"),
    [
        (3, [0, 1, 2], Retirement(1, 3, 2, 2)),
        (3, [5, 40, 149, 151], Retirement(1, 3, 3, 150)),
        (3, [5, 40, 151, 400], None),
        (2, [0, 1, 3, 6, 9, 10], Retirement(1, 2, 5, 10)),
        (2, [0, 1, 3, 6, 11], None),
    ],
)
def test_the_order_in_which_stretches_come_changes_nothing(kind, games, expected):
    ends = sorted({game // 2 * 2 + 2 for game in games})
    for stretches in itertools.permutations(itertools.pairwise([0, *ends])):
        standing = Standing()
        for start, stop in stretches:
            standing.add(start, stop, [(game, 1, kind) for game in games if start <= game < stop])
        assert standing.retirement == expected


def test_any_jobs_and_any_breaks_give_the_same_games(monkeypatch):
    write(
        "bot.py",
        """
        import time

        def choose_action(state):
            if state["board"][4] != "-" and state["board"].count("-") == 8:
                time.sleep(900)
            return state["board"].index("-")
        """,
    )

    def play(out, games, jobs=1):
        options = {"games": games, "jobs": jobs, "move_time": 0.2, "out": out}
        return run("tic_tac_toe", ["bot.py", "random"], **options).folder

    whole = play("whole", 400)
    [retirement], forfeits = retirements(whole), rows(whole)["forfeit"].to_list()
    assert retirement == Retirement(0, 3, 3, len(forfeits))
    assert forfeits.count(3) == 3 and forfeits[-1] == 3

    assert retirements(play("resumed", retirement.games - 2)) == [None]
    chunks = chunk_files(play("resumed", 400))
    assert chunk_files(play("resumed", 800)) == chunks
    monkeypatch.setattr(scheduler, "_ALONE_FOR", -1)
    for folder in Path("resumed"), play("shared", 400, jobs=3):
        assert rows(folder).equals(rows(whole)) and retirements(folder) == [retirement]
        assert [f.game_index for f in read_faults(folder, "bot.py:choose_action")] == [
            forfeits.index(3)
        ]
    assert "was never played" in refusal("replay", whole, "--index", retirement.games)


def test_a_bot_that_keeps_crashing_is_retired(capsys):
    write(
        "bot.py", "import os\ndef guess(word, b, c):\n    return os._exit(0) if word[20:] else 'a'"
    )
    game = hangman_on("a", *("a" * length for length in range(21, 30)))
    folder = run(game, "bot.py", exact=True).folder
    assert rows(folder)["forfeit"].to_list() == [0, 2, 2, 2, 2, 2]
    assert retirements(folder) == [Retirement(0, 2, 5, 6)]
    assert "is retired from a matchup after 5 crashes in 6 games" in capsys.readouterr().err


def test_compare_gives_no_verdict_on_a_retired_bot():
    write("bot.py", "import time\ndef move(board):\n    return time.sleep(900)")
    done = playout("compare", "connect_four", "random", "bot.py", "--move-time", 0.1)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no verdict, since bot.py:move was retired after 2 time-outs" in done.stderr
