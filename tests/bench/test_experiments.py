import os
from pathlib import Path

import psutil
import pytest
from commands import chunk_files, playout, playout_json, rows, start, wait_until

from playout.bench import run
from playout.bench.planning.experiment import Contest, Experiment
from playout.bench.planning.experiment_file import BUILT_IN, read_experiment
from playout.bench.planning.plan import plan
from playout.bench.workers.backlog import Backlog, Pending
from playout.bench.workers.scheduler import Scheduler, Store
from playout.kernels import InputError
from playout.kernels.spec import parse_spec

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))
HUGE = "mcts(simulations=range(1, 1000000), exploration=linspace(0, 2, 1000))"


def titles(game, *strategies, seed=0, **options):
    contest = Contest(parse_spec(game), tuple(map(parse_spec, strategies)), **options)
    return [item.matchup.title for item in plan(Experiment((contest,), seed))]


@pytest.mark.parametrize("path", [BUILT_IN, *EXAMPLES], ids=lambda path: path.stem)
def test_each_experiment_file_plays(tmp_path, path):
    summary = playout_json("run", path, "--games", 4, "--out", tmp_path)
    assert len(summary) == len(plan(read_experiment(path))) > 1
    assert {(row["games"], row["forfeits"]) for row in summary} == {(4, 0)}
    assert (tmp_path / "report.html").is_file()


def test_paths_are_relative_to_the_file_and_a_run_inherits_from_the_top(tmp_path):
    (tmp_path / "a.txt").write_text("cat\ndog\nowl\n")
    (tmp_path / "e.toml").write_text(
        'games = "2k"\nstrategies = ["random"]\n'
        "[[run]]\ngame = 'hangman(words=glob(\"*.txt\"))'\nexact = true\n"
        "[[run]]\ngame = 'tic_tac_toe'\n"
    )
    assert [item.matchup.games for item in plan(read_experiment(tmp_path / "e.toml"))] == [3, 2000]


def test_a_matchup_that_is_asked_for_twice_gets_the_larger_counts(tmp_path):
    def planned(game, *runs):
        top = f"game = '{game}'\nstrategies = ['random']"
        (tmp_path / "e.toml").write_text("\n[[run]]\n".join([top, *runs]))
        return plan(read_experiment(tmp_path / "e.toml"))

    [item] = planned("tic_tac_toe", "games = 10", "games = 50", "games = 20\njudge = 8")
    assert (item.matchup.games, item.judged) == (50, 8)
    with pytest.raises(InputError, match="with and without exact"):
        planned("hangman", "games = 10", "exact = true")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game = ", "not valid TOML"),
        ("gmaes = 5", "did you mean games"),
        ("strategies = ['random']", "game: give one spec"),
        ("game = 'hangman'\nstrategies = [3]", "strategies: give a list"),
        ("game = 'hangman'\nstrategies = ['randon']", "strategies: Unknown"),
        ("game = 'hangman'\nstrategies = ['random']\nseed = 'x'", "seed must be"),
        (
            "[[run]]\ngame = 'hangman'\nstrategies = ['random']\ngames = 0",
            r"\[\[run\]\] 1: games must",
        ),
        ("[run]\ngame = 'hangman'", "double brackets"),
    ],
)
def test_a_fault_in_a_file_is_named_by_its_key(tmp_path, text, cause):
    (tmp_path / "e.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_experiment(tmp_path / "e.toml")


def test_a_sweep_too_large_is_refused_before_it_is_expanded():
    with pytest.raises(InputError, match=r"limit is 20,000.*--sample"):
        titles("connect_four", HUGE)


def test_a_sample_is_seeded_extendable_and_keeps_the_unswept():
    def drawn(sample, seed=0):
        return set(
            titles(
                "connect_four",
                HUGE,
                "tactical",
                seed=seed,
                sample=sample,
                against=(parse_spec("random"),),
            )
        )

    assert len(drawn(5)) == 6
    assert drawn(5) < drawn(9)
    assert drawn(5) & drawn(5, seed=1) == {"connect_four: tactical against random"}
    assert (
        len(titles("hangman(lives=range(1, 9))", "random", "fixed(order=[a, b])", sample=99)) == 24
    )
    assert len(titles("hangman(lives=range(1, 9))", "fixed(order=[a, b])", sample=5)) == 5


def test_a_dry_run_stores_nothing_and_a_large_round_robin_gets_a_hint(tmp_path):
    done = playout(
        "run", "tic_tac_toe", "mcts(simulations=range(1, 13))", "--dry-run", cwd=tmp_path
    )
    assert "--against" in done.stderr
    assert (
        done.stdout.count("tic_tac_toe: mcts") == 66 and "66 matchups and 660k games" in done.stdout
    )
    assert not list(tmp_path.iterdir())


def test_a_dry_run_foresees_the_disk_and_counts_only_what_is_missing(tmp_path):
    command = "run", "connect_four", "random", "--out", tmp_path, "--dry-run", "--games"
    [forecast] = playout_json(*command, "3M")
    run("connect_four", "random", games="3M", out=tmp_path, report=False)
    assert forecast["bytes"] == pytest.approx(
        sum(p.stat().st_size for p in chunk_files(tmp_path)), rel=0.3
    )
    assert playout_json(*command, "4M")[0]["games"] == 1_000_000


@pytest.mark.parametrize("costs", [[1e-6] * 1000, [1e-6] * 20 + [0.05]], ids=["tiny", "one slow"])
def test_on_a_simulated_clock_all_workers_end_together(costs):
    lineup = plan(Experiment((Contest(parse_spec("hangman"), (parse_spec("random"),)),)))[0].lineup
    backlog = Backlog(Pending(number, lineup, False, [(0, 10_000)]) for number in range(len(costs)))
    now, busy, played = 0.0, [], 0
    while backlog.left:
        while len(busy) < 8 and (taken := backlog.take(8, 0.5)):
            pending, first, stop = taken
            games = min(stop - first, int(0.5 / costs[pending.number]))
            seconds = games * costs[pending.number]
            busy.append((now + seconds, pending.number, first, first + games, stop, seconds))
        busy.remove(task := min(busy))
        now, played = task[0], played + task[3] - task[2]
        backlog.record(*task[1:])
    assert played == 10_000 * len(costs)
    assert now <= 1.03 * sum(costs) * 10_000 / 8


def test_the_time_left_waits_for_a_sample_of_each_game_and_counts_the_time_between_tasks(tmp_path):
    contests = (
        Contest(parse_spec(game), (parse_spec("random"),)) for game in ("hangman", "tic_tac_toe")
    )
    lineups = [item.lineup for item in plan(Experiment(tuple(contests)))]
    backlog = Backlog(Pending(k, lineups[k == 20], False, [(0, 100)]) for k in range(21))
    scheduler = Scheduler(Store(0, "outcomes", print, tmp_path), backlog, lambda _: [1, 2], 1.0)
    for number in range(10):
        assert backlog.seconds_left() is None
        backlog.record(number, 0, 100, 100, 0.5)
    assert backlog.seconds_left() is None  # hangman says nothing of tic-tac-toe
    backlog.record(20, 0, 10, 10, 1.0)
    assert backlog.seconds_left() == pytest.approx([0.5] * 10 + [9])
    scheduler._overheads += [0.1, 5.0, 0.1]  # one task had to compile
    assert scheduler._seconds_left() == pytest.approx((14 + 19 * 0.1) / 2)


@pytest.mark.skipif(os.name != "posix", reason="finds the worker by its command line")
def test_a_dead_worker_changes_no_row(tmp_path):
    arguments = "connect_four", "mcts", "--games", 10_000, "--no-report"
    process = start("run", *arguments, "--jobs", 2, "--out", tmp_path / "broken")

    def workers():
        return [
            c for c in psutil.Process(process.pid).children() if "LokyProcess" in str(c.cmdline())
        ]

    wait_until(lambda: workers() and len(chunk_files(tmp_path / "broken")) >= 4)
    workers()[0].kill()
    assert process.communicate()[1] == "" and process.returncode == 0
    run("connect_four", "mcts", games=10_000, out=tmp_path / "whole", report=False)
    assert rows(tmp_path / "broken").equals(rows(tmp_path / "whole"))
