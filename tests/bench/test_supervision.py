"""A bot's streams, children, memory and time are its own."""

import itertools
import os
import re
import signal
from pathlib import Path

import psutil
import pytest
from bot_files import hangman_on, run, write
from commands import playout, rows, start, wait_until

from playout.bench.supervision import guard, pipes, usage
from playout.bench.supervision.faults import Forfeited
from playout.bench.supervision.printouts import MOST_KEPT, Printouts
from playout.bench.supervision.rooms import Meter
from playout.kernels.game import Deals
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.single_game import plain_games
from playout.reports.folder.bot_records import read_faults, read_output
from playout.reports.folder.chunks import list_chunks
from playout.reports.folder.manifest import read_manifest
from playout.strategies import player

pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|retired)")
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and the C library")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@on_posix
def test_each_bots_output_has_its_name_whatever_the_other_does_to_its_streams(capfd):
    write(
        "vandal.py",
        """
        import io, os, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
        print("rewrapped")

        def move(board):
            sys.stderr.close()
            sys.stderr = io.StringIO()
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            return board.get_move_list()[0]
        """,
    )
    write(
        "talker.py",
        r"""
        import ctypes, os, sys
        print("loading")

        def move(board):
            print("Python \x1b[2J", file=sys.stderr)
            ctypes.CDLL(None).puts(b"C")
            os.system("echo child")
            return board.get_move_list()[-1]
        """,
    )
    folder = run("connect_four", ["vandal.py", "talker.py"], games=2).folder
    assert rows(folder)["forfeit"].to_list() == [0, 0]
    said = ["loading", *[r"Python \x1b[2J", "C", "child"] * 7]
    out, err = capfd.readouterr()
    assert re.findall(r"\[talker.py:move] (.*)", err) == said and out == ""
    assert read_output(folder, "talker.py:move").splitlines() == said
    assert read_output(folder, "vandal.py:move") == "rewrapped\n"


def test_a_flood_is_cut_once_and_a_resumed_run_keeps_the_records(capfd):
    body = "print('chatter\\n' * 200_000)\n    return {}['key'] if b or 'e' in a else 'e'"
    write("bot.py", f"def guess(a, b, c):\n    {body}")
    folder = run("hangman", "bot.py", games=4, out="out").folder
    err, kept = capfd.readouterr().err, read_output(folder, "bot.py:guess")
    assert err.count("] chatter") == 100 and err.count("The rest of what it prints is cut") == 1
    assert kept[MOST_KEPT:] == "\n[The rest is cut.]\n" and kept.startswith("chatter\n")
    [fault] = read_faults(folder, "bot.py:guess")
    assert (fault.forfeit, fault.game_index) == (2, 0) and "KeyError: 'key'" in fault.detail
    run("hangman", "bot.py", games=8, out="out")
    assert read_output(folder, "bot.py:guess") == kept
    assert read_faults(folder, "bot.py:guess") == [fault]


def test_one_endless_line_is_cut_too(capsys):
    printouts = Printouts()
    for _ in range(3):
        printouts.hear("bot", b"x" * 70_000 + b"\n")
    assert capsys.readouterr().err.splitlines() == [
        "[bot] " + "x" * 10_000,
        "[bot] The rest of what it prints is cut.",
    ]


def test_without_named_pipes_a_file_carries_the_output_and_is_emptied(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "mkfifo", raising=False)
    heard = []
    pipe = pipes.Pipe(tmp_path, "bot", lambda _, lines: heard.append(lines))
    pipe.path.write_bytes(b"one\ntwo")
    pipe.close()
    assert heard == [b"one\n", b"two\n"] and pipe.path.stat().st_size == 0


def test_play_labels_what_a_bot_prints():
    write("bot.py", "def move(board):\n    print('hmm')\n    return 0")
    done = playout("play", "connect_four", "bot.py", input="1\nquit\n")
    assert "[bot.py:move] hmm" in done.stderr and "hmm" not in done.stdout


def test_answers_and_errors_that_cannot_be_shown_only_forfeit(capfd):
    write(
        "bot.py",
        """
        class Raises(Exception):
            def __repr__(self): raise RuntimeError
            __str__ = __repr__

        class Hangs(Exception):
            def __repr__(self):
                while True: pass
            __str__ = __repr__

        def guess(discovered, missed, lives):
            if len(discovered) in (2, 3):
                raise (Hangs, Raises)[len(discovered) - 2]
            return {1: "a", 4: Raises(), 5: 10**5000, 6: Hangs()}[len(discovered)]
        """,
    )
    game = hangman_on("a", "bb", "ccc", "dddd", "eeeee", "ffffff")
    games = rows(run(game, "bot.py", exact=True, move_time=0.3).folder)
    assert games["forfeit"].to_list() == [0, 2, 2, 1, 1, 3]
    assert not re.search(r"(bench|kernels).\w+.\w+\.py", capfd.readouterr().err)


@on_posix
@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_nothing_outlives_playout_though_a_worker_is_stuck_in_c(how):
    write(
        "bot.py",
        """
        import os, subprocess

        def move(board):
            subprocess.Popen(["sleep", "985"])
            subprocess.Popen(["sleep", "985"], start_new_session=True)
            if os.path.exists(os.environ["STARTED"]):
                print("IN")
                sum(range(10**13))
            return board.get_move_list()[0]
        """,
    )
    options = "--against", "random", "--move-time", 600, "--jobs", 1, "--out", "out"
    started = {"STARTED": str(Path("out/manifest.json").resolve())}
    with start("run", "connect_four", "bot.py", *options, env=os.environ | started) as process:
        try:
            assert any(line == "[bot.py:move] IN\n" for line in process.stderr)
            family = psutil.Process(process.pid).children(recursive=True)
            assert sum(each.name() == "sleep" for each in family) >= 2
            process.send_signal(getattr(signal, how))
            wait_until(lambda: all(usage.is_dead(each.pid) for each in family))
            if how != "SIGKILL":
                assert "resume with: playout run" in process.stderr.read()
                assert process.wait() == 130
        finally:
            process.kill()


def test_after_a_time_out_the_bot_is_loaded_afresh_without_its_children():
    write(
        "bot.py",
        """
        import subprocess, sys, psutil
        ECHO = "import time\\nwhile n := input(): time.sleep(900 * (n == '2')); print(n, flush=1)"
        PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        ENGINE = subprocess.Popen([sys.executable, "-S", "-c", ECHO], **PIPES)

        def ask(n):
            print(n, file=ENGINE.stdin)
            assert int(ENGINE.stdout.readline()) == n

        ask(0)

        def guess(discovered, missed, lives):
            ask(len(discovered))
            print("engines:", sum(c.status() != "zombie" for c in psutil.Process().children()))
            return "a"
        """,
    )
    folder = run(hangman_on("a", "aa", "aaa", "aaaa"), "bot.py", exact=True, move_time=1).folder
    assert rows(folder)["forfeit"].to_list() == [0, 3, 0, 0]
    assert read_output(folder, "bot.py:guess") == "engines: 1\n" * 3


def test_a_bot_that_eats_memory_in_any_way_forfeits_that_game():
    write(
        "bot.py",
        """
        import subprocess, sys
        HOARD = []
        EATER = "import time; x = b'x' * 400_000_000; time.sleep(900)"

        def guess(discovered, missed, lives):
            if len(discovered) == 2:
                HOARD.append(b"x" * 40_000_000)
                return "bcdefghijklmnop"[len(missed)]
            if len(discovered) == 4:
                len(b"x" * 400_000_000)
            if len(discovered) == 6:
                subprocess.run([sys.executable, "-S", "-c", EATER])
            return "a"
        """,
    )
    game = hangman_on(*("a" * length for length in range(1, 8)))
    folder = run(game, "bot.py", exact=True, memory="200MB", move_time=60).folder
    assert rows(folder)["forfeit"].to_list() == [0, 2, 0, 2, 0, 2, 0]
    [fault] = read_faults(folder, "bot.py:guess")
    assert "200MB" in fault.detail and "--memory" in fault.detail


def test_a_bot_is_not_charged_for_its_opponent_or_for_its_finished_games():
    write(
        "bots.py",
        """
        class Large:
            table = None

            def move(self, board):
                self.table = self.table or b"x" * 70_000_000
                return board.get_move_list()[0]

        class Other(Large): ...
        """,
    )
    folder = run("connect_four", ["bots.py:Large", "bots.py:Other"], games=6, memory="100MB").folder
    assert rows(folder)["forfeit"].to_list() == [0] * 6


@pytest.mark.parametrize(("waited", "is_late"), [(4.5, False), (0.5, True)])
def test_waiting_for_a_core_is_not_charged(monkeypatch, waited, is_late):
    clock = {"now": 100.0, "waited": 7.0}
    monkeypatch.setattr(guard, "perf_counter", lambda: clock["now"])
    monkeypatch.setattr(usage, "thread_times", lambda *_: {1: (0, clock["waited"])})
    keeper = guard.Guard()
    keeper.meter, keeper.due = Meter(keeper.rows), 0
    watch = guard.Watch(keeper, 0, 1, lambda: None)
    watch.begin(0, 1)
    try:
        watch.call(clock.update, {"now": 105.0, "waited": 7.0 + waited})
    except Forfeited:
        assert is_late
    assert (len(keeper.incidents.strikes), watch.seconds) == (is_late, 5 - waited)


def test_time_a_move_counts_the_moves_asked_and_not_the_setting_up():
    write(
        "bot.py",
        """
        from playout.bench.supervision import guard, usage
        real, skipped = guard.perf_counter, [0]
        guard.perf_counter = lambda: real() + skipped[0]

        class Player:
            def new_game(self):
                skipped[0] += 50_000

            def move(self, board):
                skipped[0] += 1000
                return board.get_move_list()[0]
        """,
    )
    folder = run("connect_four", ["bot.py", "random"], games=10, move_time=1e5).folder
    notes = [c.notes() for c in list_chunks(folder, read_manifest(folder).matchups[0])]
    games = rows(folder)
    mine = ((games["turns"] + games["strategy_first"]) // 2).sum()
    assert [sum(n.moves[side] for n in notes) for side in (0, 1)] == [
        mine,
        games["turns"].sum() - mine,
    ]
    assert round(sum(n.thinking[0] for n in notes) / 1000) == mine


def test_a_built_in_beside_a_plain_bot_is_charged_only_for_its_lane(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(player, "own_time", lambda: now[0])

    def policy(turn):
        now[0] += 60 + 4 * len(turn.moves)

    game, deals, built_in = TicTacToe(), Deals(0, 0, 1), player.Player(policy)
    [plain] = plain_games(game, deals)
    ask = built_in.new_game(player.Seating(game, deals, 0), plain)
    assert [ask(plain) for _ in range(20)] == [0] * 20
    assert (built_in.seconds, built_in.moves) == (80, 20)


BATCHES = """
import os, time

def crash():
    os._exit(1)

def answer(cells, legal, fault):
    moves = legal.argmax(axis=1).tolist()
    is_bad = (cells != 0).reshape(-1, 9)[:, [5, 8]].all(axis=1)
    is_bad &= (cells != 0).sum(axis=(1, 2)) == 2
    if is_bad.any() and fault != "move":
        {"error": lambda: 1 / 0, "hang": lambda: time.sleep(900), "crash": crash}[fault]()
    return [None if bad else move for move, bad in zip(moves, is_bad)]

def choose_moves(view, live, keys, fault):
    return answer(view.cells, view.legal, fault)

def move_batch(boards, legal, fault):
    return answer(boards, legal, fault)
"""


@pytest.mark.parametrize("shape", ["choose_moves", "move_batch"])
def test_one_lanes_fault_forfeits_only_its_game(shape):
    write("bot.py", BATCHES)
    bot = f"bot.py:{shape}(fault=[move, error, hang, crash])"
    options = {"games": 64, "move_time": 0.2, "record": "moves", "against": "random"}
    games = rows(run("tic_tac_toe(opening=2)", bot, **options).folder)
    kinds = [2 if shape == "choose_moves" else 1, 2, 3, 2]
    expected = [
        kinds[row["matchup"]] * (row["strategy_first"] and set(row["moves"][:2]) == {5, 8})
        for row in games.iter_rows(named=True)
    ]
    assert games["forfeit"].to_list() == expected and len(games) == 256 and any(expected)


def test_the_limit_is_for_each_move_of_a_batch():
    write(
        "bot.py",
        """
        import time

        def move_batch(boards, legal):
            time.sleep(900 * (len(boards) > 50))
            return legal.argmax(axis=1)
        """,
    )
    games = rows(run("tic_tac_toe", ["bot.py", "random"], games=200, move_time=0.5).folder)
    assert games["forfeit"].to_list() == [0] * 200


@pytest.mark.parametrize(
    ("fault", "forfeit"), [("1 / 0", 2), ("[]", 1), ("os._exit(1)", 2), ("time.sleep(60)", 3)]
)
def test_a_quick_bots_late_fault_costs_only_that_game_at_that_move(fault, forfeit):
    write(
        "bot.py",
        f"""
        import os, time
        def guess(discovered, missed, lives):
            if len(discovered) == 4 and len(missed) == 2:
                return {fault}
            return next(c for c in "zyabcdefgh" if c not in discovered and c not in missed)
        """,
    )
    words = sorted(["gaga", *map("".join, itertools.product("abcdefgh", repeat=3))])
    folder = run(hangman_on(*words), "bot.py", exact=True, move_time=0.3).folder
    games, index = rows(folder), words.index("gaga")
    assert games.filter(forfeit=0)["outcome"].to_list() == [1] * 512
    assert games.select("forfeit", "turns").row(index) == (forfeit, 2)
    assert [each.game_index for each in read_faults(folder, "bot.py:guess")] == [index]
