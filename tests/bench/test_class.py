"""A class's run folder over time: late work, changed code, other rules, and older readings."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands import chunk_files, rows

from playout.bench import run as run_with_report
from playout.bench.cli import playout
from playout.kernels import InputError
from playout.reports import ReportError
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.bot_records import FirstFault, read_faults, write_faults
from playout.reports.folder.manifest import Retirement, read_manifest
from playout.reports.output.summary import roster_frame

pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|Left out|partial|retired)")
OUT = Path("out")


def write(name, choice, function="choose_action", arguments=""):
    path = Path("class", name, "bot.py")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"def {function}(state{arguments}):\n"
        "    free = [c for c in range(9) if state['board'][c] == '-']\n"
        f"    return {choice}\n"
    )


@pytest.fixture(autouse=True)
def _a_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, choice in ("ann", "free[0]"), ("bo", "free[-1]"), ("cy", "free[len(free) // 2]"):
        write(name, choice)


def run(strategies="class", game="tic_tac_toe(opening=2)", **options):
    usual = {"games": 12, "jobs": 1, "out": OUT, "report": False, "keep_going": True}
    return run_with_report(game, strategies, **usual | options)


def command(*words):
    """In this process, which has the kernels loaded."""
    done = CliRunner().invoke(playout, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def roster(*keys, folder=OUT):
    frame = roster_frame(analyse(folder))
    return sorted(frame.select(keys or ("entry", "status", "games")).rows())


def contents(folder=OUT):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def games_by_players(folder=OUT):
    games = rows(folder)
    return {
        tuple(each.name for each in matchup.players): games.filter(matchup=matchup.number)
        .drop("matchup")
        .rows()
        for matchup in read_manifest(folder).matchups
    }


def amend(change):
    stored = read_manifest(OUT)
    amended = replace(stored, matchups=tuple(map(change, stored.matchups)))
    (OUT / "manifest.json").write_text(amended.to_json())


def forget_shapes(matchup):
    return matchup.with_players([replace(each, shape=None) for each in matchup.players])


def test_the_roster_follows_the_class_and_outlives_other_commands():
    write("di", "(")
    Path("class/ed").mkdir()
    Path("class/ed/notes.txt").touch()
    run(against="random")
    everyone = [(name, "played", 12) for name in ("ann", "bo", "cy")] + [("ed", "no bot", 0)]
    run("tactical", against="random")
    assert roster() == sorted([*everyone, ("di", "failed", 0)])
    assert list(read_manifest(OUT).unloaded) == ["class/di/bot.py"]

    write("di", "free[-1] + 0")
    run("class/di/bot.py", against="random")
    assert roster() == sorted([*everyone, ("di", "played", 12)])
    assert not read_manifest(OUT).unloaded and not any(
        x.failures for x in read_manifest(OUT).roster
    )

    Path("class").rename("moved")
    run("moved", against="random")
    shown = json.loads(command("summary", OUT, "--roster", "--format", "json"))
    assert sorted((row["entry"], row["games"]) for row in shown) == [
        *((name, 12) for name in ("ann", "bo", "cy", "di")),
        ("ed", 0),
    ]
    with pytest.raises(ReportError, match="one at a time"):
        command("summary", OUT, "--roster", "--ratings")


def test_replace_plays_all_of_a_changed_bots_matchups_and_only_those():
    run(judge=2, report=True)
    old, files = games_by_players(), chunk_files(OUT)
    amend(lambda m: replace(m, retirement=Retirement(0, 3, 3, 12)) if m.number == 0 else m)
    ann, bo = (f"class/{name}/bot.py:choose_action" for name in ("ann", "bo"))
    write_faults(OUT, ann, [FirstFault(2, 1, 0, "old")])
    write_faults(OUT, bo, [FirstFault(2, 0, 0, "against ann"), kept := FirstFault(1, 2, 0, "")])
    write("ann", "free[-1] if free[2:] else free[0]", arguments=", depth=2")
    before = contents()
    with pytest.raises(InputError, match=r"class/ann/bot\.py.* has changed.*--replace"):
        run()
    assert contents() == before

    asked = "tic_tac_toe(opening=2)", "class/ann/bot.py", "class/bo/bot.py", "--games", 12
    command("run", *asked, "--out", OUT, "--replace", "--no-report", "--jobs", 1)
    assert games_by_players() == games_by_players(run(out="fresh").folder) != old
    assert {path.parent.name for path in files if path.exists()} == {"0002"}
    assert not any(each.retirement for each in read_manifest(OUT).matchups)
    assert (read_faults(OUT, ann), read_faults(OUT, bo)) == ([], [kept])
    assert len(list(OUT.glob("judged/*"))) == 2  # bo's with cy, and ann's that was not named
    told = json.loads((OUT / "telling_games.json").read_text())["games"]
    assert {game["matchup"] for game in told} <= {2}

    aside = OUT / "replaced/1"
    assert games_by_players(aside) == {key: games for key, games in old.items() if ann in key}
    assert read_faults(aside, ann)[0].detail == "old"
    assert "matches the stored row" in command("replay", aside, "--index", 3)


@pytest.mark.parametrize("step", ["0001", ".parquet"])
def test_a_replace_that_is_stopped_loses_nothing_and_can_be_repeated(monkeypatch, step):
    """Between two matchups' moves, and at the first new chunk."""
    run()
    old = {path.read_bytes() for path in chunk_files(OUT)}
    write("ann", "free[-1] if free[2:] else free[0]")

    def stopping(move):
        def stop_or_move(path, target):
            if target.name.endswith(step) and target.name != "matchups.parquet":
                raise KeyboardInterrupt
            return move(path, target)

        return stop_or_move

    with monkeypatch.context() as patch:
        for name in "rename", "replace":
            patch.setattr(Path, name, stopping(getattr(Path, name)))
        with pytest.raises(KeyboardInterrupt, match="--replace"):
            run(["class/ann/bot.py", "class/bo/bot.py"], replace=True)
    assert any(result.is_partial for result in analyse(OUT).results)
    run(["class/ann/bot.py", "class/bo/bot.py"], replace=True)
    assert games_by_players() == games_by_players(run(out="fresh").folder)
    assert old <= {path.read_bytes() for path in OUT.glob("**/games/**/*.parquet")}


@pytest.mark.parametrize(
    ("change", "cause", "status"),
    [
        (("free[0]", "pick"), "choose_action is not its bot", "played"),
        (("(",), "fails to load", "failed"),
    ],
)
def test_a_bot_that_is_renamed_or_broken_does_not_linger(change, cause, status):
    run(against="random")
    write("ann", *change)
    with pytest.raises(InputError, match=f"{cause}: add --replace"):
        run(against="random")
    run(against="random", replace=True)
    assert roster("entry", "status") == [("ann", status), ("bo", "played"), ("cy", "played")]
    assert "ann/bot.py:choose_action" not in (OUT / "manifest.json").read_text()
    assert roster(folder=OUT / "replaced/1") == [("ann", "played", 12)]


def test_a_bot_that_has_gone_is_noted_until_it_is_set_aside(capsys):
    run()
    shutil.rmtree("class/ann")
    run()
    assert "class/ann/bot.py has gone" in capsys.readouterr().err
    assert "has gone" in dict(roster("entry", "problem"))["ann"]
    run(replace=True)
    assert "no longer has 2 matchups" in capsys.readouterr().err
    write("di", "free[0] + 0")
    run()
    assert roster() == [(name, "played", 24) for name in ("bo", "cy", "di")]
    assert sorted(each.number for each in read_manifest(OUT).matchups) == [2, 3, 4]


def test_changed_code_is_noticed_by_another_path(tmp_path):
    run(against="random")
    write("ann", "free[-1] + 0")
    Path("class").rename("moved")
    with pytest.raises(InputError, match=r"ann/bot\.py.* has changed"):
        run("moved", against="random")
    run(str(tmp_path / "moved"), against="random", replace=True)
    assert roster() == [(name, "played", 12) for name in ("ann", "bo", "cy")]


@pytest.mark.parametrize(
    ("rule", "way_back"),
    [({"move_time": 5}, "use --move-time 10"), ({"memory": "2GB"}, "leave out --memory")],
)
def test_other_limits_are_other_rules_for_bots_only(rule, way_back):
    players = ["class/ann/bot.py", "tactical"]
    run(players, against="random")
    run("tactical", against="random", **rule)
    with pytest.raises(InputError, match=f"--replace.*{way_back}"):
        run(players, against="random", **rule)
    run(players, against="random", replace=True, **rule)
    assert len(read_manifest(OUT / "replaced/1").matchups) == 1
    assert run(players, against="random", **rule).summary["games"].to_list() == [12, 12]


def test_a_changed_argument_replaces_only_the_setting_that_reads_it():
    write("ann", "free[int(open(model).read())]", arguments=", model")
    for name in "a.txt", "b.txt":
        Path(name).write_text("0")
    sweep = "class/ann/bot.py:choose_action(model=[a.txt, b.txt])"
    run(sweep, against="random")
    Path("b.txt").write_text("-1")
    with pytest.raises(InputError, match=r"b\.txt has changed.*--replace"):
        run(sweep, against="random")
    run(sweep, against="random", replace=True)
    assert [each.number for each in read_manifest(OUT / "replaced/1").matchups] == [1]


def test_a_bot_from_python_is_replaced_by_its_label():
    def bot(place):
        def choose_action(state):
            return [c for c in range(9) if state["board"][c] == "-"][place]

        return {"mine": choose_action}

    run(bot(0), against="random")
    with pytest.raises(InputError, match=r"mine has changed.*--replace"):
        run(bot(-1), against="random")
    assert run(bot(-1), against="random", replace=True).summary["strategy"].to_list() == ["mine"]
    assert roster(folder=OUT / "replaced/1") == [("mine", "played", 12)]


def test_an_older_reading_is_extended_only_if_it_plays_the_stored_games():
    def shapes():
        return [each.strategy.shape is not None for each in read_manifest(OUT).matchups]

    switch = Path("switch").absolute()
    write("ann", f"free[-__import__('os').path.isdir({str(switch)!r})]")
    options = {"against": "random", "record": "moves"}  # which must not stand in for playing
    run(**options)
    amend(forget_shapes)
    switch.mkdir()
    run(**options)
    assert shapes() == [False] * 3

    before = contents()
    for more in {"games": 14}, {"against": "tactical"}:
        with pytest.raises(InputError, match=r"ann/bot.* no longer plays.*generators.*--replace"):
            run(**options | more)
    assert contents() == before
    run(**options, games=14, replace=True)
    assert shapes() == [True] * 3
    assert roster(folder=OUT / "replaced/1") == [("ann", "played", 12)]
