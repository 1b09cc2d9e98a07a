"""--think and --clock. The clocks here are made up, so that no test depends on the machine."""

import itertools
import json
import shlex
from dataclasses import replace

import pytest
from commands import playout, playout_json, refusal, rows
from hypothesis import given
from hypothesis import strategies as st
from rule_files import AGAIN, game_from, move_lists, play

from playout.bench import run
from playout.bench.planning.catalog import make_built_in, make_game
from playout.bench.supervision import guard, usage
from playout.bench.supervision.faults import Forfeited
from playout.bench.supervision.waiting import Stopwatch
from playout.kernels import InputError
from playout.kernels.game import Deals
from playout.kernels.single_game import plain_games
from playout.kernels.spec import parse_spec
from playout.reports.folder.manifest import Entry, Matchup, Time, read_manifest
from playout.reports.wording.timing import Timing, unfair_time
from playout.strategies import player
from playout.strategies.clock import Clock, TimeControl
from playout.strategies.objects import mcts
from playout.strategies.search import _budget


@given(st.integers(1, 10**7), st.integers(0, 10**5), st.booleans())
def test_a_time_is_read_back_from_its_option(first, increment, is_bank):
    time = Time(None, first / 1000, increment / 1000) if is_bank else Time(first / 1000)
    flag, text = time.option
    read = TimeControl.of(*((text, None) if flag == "--think" else (None, text)))
    assert vars(read) == vars(time)


@given(st.text("0123456789.+ mshe-", max_size=8))
def test_any_text_is_a_time_or_gets_one_line(text):
    try:
        assert TimeControl.of(None, text).bank >= 0.001
    except InputError as error:
        assert "--clock" in str(error) and "\n" not in str(error)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--think", "fast"], "such as 10ms"),
        (["--think", "0"], "1ms or more"),
        (["--think", "1s", "--clock", "1s"], "give only one"),
        (["--think", "2s", "--move-time", "1"], "longer than --think"),
        (["mcts(simulations=None)"], "give it simulations, or use --think"),
    ],
)
def test_a_time_that_cannot_be_is_refused(options, words, tmp_path):
    assert words in refusal("run", "tic_tac_toe", "random", *options, cwd=tmp_path)


@pytest.mark.parametrize(
    ("own", "theirs", "charged"),
    [
        ((0.020, 0.070), {}, 0.030),  # it computed, slept, and waited
        ((0, 0.010), {1: (0.020, 0.070)}, 0.020),
        ((0, 0), {1: (0.050, 0.050), 2: (0.050, 0.050)}, 0.050),  # two threads on one core
        ((0, 0.060), {1: (0.090, 0.010)}, 0.090),  # the worker waited while the program worked
        ((0, 0), {1: (0, 0)}, 0.100),  # asleep
    ],
)
def test_a_move_is_charged_its_wall_time_less_its_waits(monkeypatch, own, theirs, charged):
    times = {7: {7: (5, 5)}, 8: dict.fromkeys(theirs, (1, 1))}
    monkeypatch.setattr(usage, "thread_times", lambda pid, *_: dict(times[pid]))
    monkeypatch.setattr(usage, "with_descendants", list)
    stopwatch = Stopwatch(7, [8], in_full=True)
    times[7][7], times[8] = (
        (5 + own[0], 5 + own[1]),
        {k: (1 + a, 1 + b) for k, (a, b) in theirs.items()},
    )
    assert stopwatch.charged(0.100) == pytest.approx(charged)


@pytest.mark.parametrize(
    ("control", "allowance", "moves", "in_time"),
    [
        (TimeControl(0.020), 0, [0.020, 0.029, 0.1], 2),
        (TimeControl(0.020), 1, [1.020, 1.020], 1),
        (TimeControl(None, 1, 0.1), 0, [0.5, 0.6, 0.19, 0.19], 3),  # its grace is for the game
    ],
)
def test_a_late_move_forfeits_and_is_no_strike(monkeypatch, control, allowance, moves, in_time):
    now = [0.0]
    monkeypatch.setattr(guard, "perf_counter", lambda: now[0])
    monkeypatch.setattr(usage, "thread_times", lambda *_: {})
    monkeypatch.setattr(usage, "seconds_stolen", list)
    keeper, clock = guard.Guard(), Clock(control)
    watch, clock.allowance = guard.Watch(keeper, 0, 10, lambda: None), allowance
    watch.begin(0, 1)
    ask = watch.on_clock(lambda seconds: now.insert(0, now[0] + seconds), clock)
    for seconds in moves[:in_time]:
        ask(seconds)
    with pytest.raises(Forfeited):
        ask(moves[in_time])
    assert not keeper.incidents.strikes


@pytest.mark.parametrize(
    ("name", "kind"),
    [*itertools.product(["mcts", "alphabeta"], ["board", "rules"]), ("mcts", "class")],
)
def test_a_searcher_thinks_until_its_time_is_up(monkeypatch, tmp_path, name, kind):
    """On a clock that goes on by an eighth of the budget at each look."""
    ticks = itertools.count()
    for module in player, _budget, mcts:
        monkeypatch.setattr(module, "own_time", lambda: next(ticks) / 8)
    game = {
        "board": lambda: make_game(parse_spec("connect_four")),
        "rules": lambda: game_from(tmp_path, AGAIN, "stones=300"),
        "class": lambda: make_game(parse_spec("open_spiel(name=tic_tac_toe)")),
    }[kind]()
    searcher = make_built_in(game, parse_spec(name), is_timed=True).load(game)
    [plain], clock = plain_games(game, deals := Deals(0, 0, 1)), Clock(TimeControl(None, 15, 0))
    plain.make_move(searcher.new_game(player.Seating(game, deals, 0, clock=clock), plain)(plain))
    assert 0.9 <= searcher.seconds <= 1.4 and clock.left == 15 - searcher.seconds


def test_a_size_in_the_spec_comes_before_the_time():
    game = make_game(parse_spec("connect_four"))
    specs = "mcts", "mcts(simulations=100)", "alphabeta", "alphabeta(depth=4)", "alphabeta(nodes=9)"
    made = [make_built_in(game, parse_spec(spec), is_timed=True) for spec in specs]
    assert [each.uses_time for each in made] == [True, False, True, False, False]
    assert made[-1].depth is None


def test_a_budget_of_nodes_repeats_exactly_and_more_is_stronger():
    game = make_game(parse_spec("connect_four(opening=4)"))
    played = [
        play(game, "alphabeta(nodes=5000)", "alphabeta(nodes=60)", games=n) for n in (200, 50)
    ]
    assert move_lists(played[0])[:50] == move_lists(played[1])
    assert (played[0].columns["status"] == 1).mean() > 0.7
    deep, capped = (
        play(game, f"alphabeta(depth=3{more})", "random") for more in ("", ", nodes=1e9")
    )
    assert (deep.columns["status"] == 1).mean() == pytest.approx(
        (capped.columns["status"] == 1).mean(), abs=0.03
    )


TOLD = """
import json, pathlib, time

def note(*told):
    with open(pathlib.Path({folder!r}) / "told", "a") as file:
        print(json.dumps(told), file=file)

def move(board, seconds):
    note("move", len(board.moves), seconds)
    return board.get_move_list()[0]

class Built:
    def __init__(self, seconds=99):
        self.seconds = seconds
    def move(self, board):
        note("built", len(board.moves), self.seconds)
        return board.get_move_list()[0]

def agent(obs, config):
    note("agent", obs.step, config.actTimeout, obs.remainingOverageTime)
    return obs.board.index(0)

def sleeper(board):
    time.sleep(0.1 if len(board.moves) < 2 else 60)
    return board.get_move_list()[0]
"""


def test_bots_are_told_their_time_and_their_moves_are_kept(write, tmp_path):
    write("bots.py", TOLD.format(folder=str(tmp_path)))
    bots = [f"bots.py:{name}" for name in ("move", "Built", "agent")]
    write("timed.toml", f'clock = "150s+1s"\ngame = "connect_four"\nstrategies = {bots}\ngames = 2')
    assert playout("run", "timed.toml", "--out", "run", "--no-report", "--jobs", 1).returncode == 0
    told = [json.loads(line) for line in (tmp_path / "told").read_text().splitlines()]
    assert {each[2] for each in told if each[0] == "built"} == {11}
    for name, turn, *times in told[-30:]:  # the trial's come first
        bank = 150 + turn // 2
        expected = {"move": [bank / 15 + 1], "built": [11], "agent": [1, bank - 1]}[name]
        assert times == pytest.approx(expected, rel=0.01)
    assert rows(tmp_path / "run").columns[-1] == "moves"
    line = refusal("run", "timed.toml", "--out", "run", "--think", "1s")
    assert "another time for moves: use --clock 150s+1s" in line


@pytest.mark.filterwarnings("ignore:.*(budget|forfeit)")
def test_a_bot_that_is_late_or_hangs_forfeits_every_game_and_is_not_retired(write, tmp_path):
    write(
        "bots.py",
        TOLD.format(folder=str(tmp_path)).replace("else 60", "else 60 * (len(board.moves) < 4)"),
    )
    for game in "connect_four", "connect_four(opening=2)":
        options = {"against": "random", "think": "5ms", "games": 6, "report": False, "jobs": 1}
        [row] = run(game, "bots.py:sleeper", **options).summary.to_dicts()
        assert (row["games"], row["forfeits"]) == (6, 6)


def test_a_bot_that_goes_by_the_clock_is_replayed_and_judged_from_its_stored_moves(write, tmp_path):
    bot = """
    import time

    def move(board):
        legal = board.get_move_list()
        return legal[time.perf_counter_ns() // 1000 % len(legal)]
    """
    write("bot.py", bot)
    options = "--against", "mcts", "--games", 10, "--judge", "--out", "run"
    [row] = playout_json("run", "connect_four(opening=12)", "bot.py", *options)
    stored = rows(tmp_path / "run")
    assert read_manifest(tmp_path / "run").record == "outcomes" and "board_id" not in stored.columns
    assert row["judged_moves"] == ((stored["turns"] - 12 + stored["strategy_first"]) // 2).sum()
    assert "This matches the stored row" in playout("replay", "run", "--index", 3).stdout


def test_the_summary_says_when_a_match_was_not_fair():
    bot = Entry("bot.py:move", "bot.py", "bot", {}, move_time=10)
    timed = Matchup(0, bot, bot, replace(bot, name="other"), 10, time=Time(0.01))
    assert unfair_time([Timing(timed, (1, 0.001), (0.05, 0.05), (100, 100), 10)]) == []
    assert unfair_time([Timing(replace(timed, time=None), (9, 9), (9, 9), (9, 9), 10)]) == []
    busy, over = unfair_time([Timing(timed, (1, 2), (0.5, 0), (100, 100), 10)])
    assert "too busy for a fair match" in busy and "50%" in busy
    assert "one that sleeps is charged too little" in busy
    assert over.startswith("bot took 20 ms a move, on a budget of 10 ms")


@pytest.mark.parametrize(
    ("time", "said"),
    [
        (Time(0.01), "took 50 ms a move, on a budget of 10 ms, and a built-in"),
        (Time(None, 0.1, 0.01), "took 500 ms a game, on a budget of 200 ms, and a built-in"),
    ],
)
def test_a_built_in_of_a_fixed_size_that_overruns_gets_a_warning(time, said):
    big, quick = (Entry("mcts", label, label, {"size": label}) for label in ("big", "quick"))
    timed = Matchup(0, quick, big, quick, 1000, time=time)
    [line] = unfair_time([Timing(timed, (5, 1.1), (0, 0), (100, 100), 10)])
    assert line.startswith(f"big {said}")


SKILL = """
def move(board, skill=0, seconds=99):
    return board.get_move_list()[skill]
"""


@pytest.mark.parametrize(
    "rules", [["--think", "2s"], ["--clock", "4s+10ms", "--move-time", "30", "--memory", "4000MB"]]
)
def test_the_command_that_confirms_a_sweep_keeps_its_time_and_limits(write, rules):
    write("bot.py", SKILL)
    options = "--against", "random", "--games", 20, "--jobs", 1, "--no-report"
    done = playout("run", "connect_four", "bot.py(skill=[0, -1])", *options, *rules)
    [line] = [each for each in done.stdout.splitlines() if each.startswith("  playout run ")]
    assert shlex.split(line)[-len(rules) - 4 :] == ["--games", "20", *rules, "--seed", "1"]


def test_seconds_is_listed_only_if_the_bot_was_not_told_it(write):
    write("bot.py", SKILL)

    def listed(spec, **time):
        result = run("connect_four", spec, against="random", games=2, jobs=1, report=False, **time)
        return read_manifest(result.folder).matchups[0].strategy.parameters

    assert listed("bot.py", think="2s") == {"skill": 0}
    assert listed("bot.py(seconds=1)", think="2s") == {"skill": 0, "seconds": 1}
    assert listed("bot.py") == {"skill": 0, "seconds": 99}
