"""Outside programs as strategies, in the protocol `lines`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from commands import playout, refusal, rows

from playout.bench import ask, run
from playout.kernels import InputError
from playout.reports.folder.manifest import read_manifest
from playout.reports.folder.short_labels import with_short_labels
from playout.strategies.engines.commands import read_command

pytestmark = pytest.mark.skipif(os.name != "posix", reason="its engines are shell scripts")
ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/engines"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

# It plays its first legal move, after `fault` has had its say about the line.
SHELL = """\
#!/bin/sh
{start}
echo ready
while read -r game seat key ms bank increment count move rest; do
    {fault}
    echo "$move"
done
"""
# So it passes its trial, and fails in each game in which it moves first.
AT_THE_START = 'case "$rest" in *".... 0") {};; esac'


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    folder = tmp_path_factory.mktemp("engines")
    for name in "preference", "any_move":
        subprocess.run(["cc", "-O1", "-o", folder / name, EXAMPLES / f"{name}.c"], check=True)
    return folder


@pytest.fixture
def here(built, write, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def shell(write):
    def write_engine(name="bot", start="", fault=""):
        write(name, SHELL.format(start=start, fault=fault)).chmod(0o755)
        return f"./{name}"

    return write_engine


def play(game, *strategies, out="out", games=4, **options):
    run(game, list(strategies), games=games, out=out, report=False, **{"jobs": 1, **options})
    return rows(Path(out))


def moves_by_matchup(played):
    return [each["moves"].to_list() for each in played.partition_by("matchup")]


def logged(path, arrow=">"):
    lines = (line.split(" ", 3) for line in Path(path).read_text().splitlines())
    return [line[3].split() for line in lines if line[2] == arrow]


def running_in(folder):
    def is_there(process):
        try:
            return Path(process.cwd()).is_relative_to(folder) and process.pid != os.getpid()
        except psutil.Error:
            return False

    return [each.name() for each in psutil.process_iter() if is_there(each)]


def fault_text(folder="out"):
    return "".join(path.read_text() for path in Path(folder, "bots").iterdir())


@needs_node
def test_one_policy_plays_the_same_games_in_c_javascript_and_python(here):
    node = f'engine(command="node {EXAMPLES}/preference.js")'
    bots = "./preference", node, EXAMPLES / "preference.py"
    game = "connect_four(columns=6, rows=5, opening=2, steal=True)"
    c, javascript, python = moves_by_matchup(
        play(game, *bots, against="random", games=40, record="moves")
    )
    assert c == javascript == python
    assert len(set(map(tuple, c))) > 30


def test_the_seed_fixes_the_games_for_any_jobs(here):
    one, two = (play("connect_four", "./any_move", out=f"o{n}", games=300, jobs=n) for n in (1, 2))
    assert one.equals(two)
    assert one["moves"].n_unique() > 290
    other = play("connect_four", "./any_move", games=300, seed=1)
    assert not other["moves"].equals(one["moves"])


@pytest.mark.parametrize(
    "game", ["tic_tac_toe", "hangman", "words", "scrabble", f"{ROOT}/examples/nim.py"]
)
def test_ten_lines_of_c_play_every_game(here, game):
    played = play(game, "./any_move", games=2)
    assert played["forfeit"].to_list() == [0, 0]
    assert played["turns"].min() > 2


def test_a_plain_class_keeps_its_secrets_and_its_moves_are_words(here, write):
    game = """
        class Cups:
            def __init__(self):
                self.ball, self.turns = "under the left cup", 0
            def legal_moves(self):
                return [] if self.turns == 4 else [(0, "a b"), (1, "c")]
            def play(self, move):
                self.turns += 1
            def winner(self):
                return None
            def hide(self, seat):
                self.ball = "?"
            def __str__(self):
                return f"{self.ball} 100%\\n{self.turns}"
    """
    write("cups.py", game)
    assert play("cups.py", "./any_move(log=log)")["forfeit"].sum() == 0
    assert logged("log")[-1][6:] == ["2", "(0,'a%20b')", "(1,'c')", "?%20100%25%0A3"]


def test_rules_show_only_the_hidden_copy(here):
    play(f"{ROOT}/examples/games/kuhn_poker.py", "./any_move(log=log)", games=20)
    cards = [(int(line[1]), line[11:13]) for line in logged("log")]
    assert {held[1 - seat] for seat, held in cards} == {"0"}
    assert {held[seat] for seat, held in cards} == {"1", "2", "3"}


def test_the_line_for_a_board_under_a_clock(shell):
    play("connect_four(columns=4, rows=4, steal=True)", shell() + "(log=log)", clock="9s+30ms")
    first = [line for line in logged("log") if line[4] == "9000"]
    assert " ".join(first[0][:2] + first[0][3:]) == (
        "connect_four 0 630 9000 30 4 0 1 2 3 4 4 4 1 ................ 0"
    )
    assert " ".join(first[1][6:]) == "5 0 1 2 3 4 4 4 4 1 ............0... 1 0"


def test_options_make_players_with_mirrored_luck_and_short_labels(here):
    spec = 'engine(command="./preference", chance=[100, 101], log=log)'
    games = play("connect_four", spec, games=20)["moves"].to_list()
    [matchup] = with_short_labels(read_manifest(Path("out"))).matchups
    assert matchup.title.endswith(": preference(chance=100) against preference(chance=101)")
    assert games[::2] == games[1::2]
    assert len(set(map(tuple, games))) == 10


@pytest.mark.parametrize(
    ("fault", "forfeit", "said"),
    [
        ("exit 3", 2, "It exited with code 3."),
        ("kill -SEGV $$", 2, "It was killed by SIGSEGV."),
        ("sleep 600 >/dev/null & exit 1", 2, "It exited with code 1."),
        ("yes | tr -d '\\n'", 2, "It wrote over 8 MB without an answer."),
        ("yes 0", 2, "It answered with more than one line."),
        ("move=thinking", 2, "It answered 'thinking', which is not a move."),
        ("move=7", 1, "< 7"),
        ("sleep 600", 3, "> connect_four 0 "),
    ],
)
def test_a_fault_costs_one_game_and_leaves_no_process(shell, tmp_path, fault, forfeit, said):
    bot = shell(fault=AT_THE_START.format(fault))
    played = play("connect_four", bot, against="random", think="200ms")
    assert played["forfeit"].to_list() == [forfeit, 0, forfeit, 0]
    text = fault_text()
    assert said in text
    assert "> connect_four 0 " in text
    assert "Traceback" not in text
    assert running_in(tmp_path / "out") == []
    assert list(tmp_path.rglob("core*")) == []


def test_standard_error_never_blocks_it_and_is_kept(shell):
    bot = shell(fault="yes musing | head -n 3000 >&2")
    assert play("tic_tac_toe", bot)["forfeit"].sum() == 0
    assert "musing\n" * 3000 in fault_text()


def test_the_trial_refuses_with_the_lines_each_way(shell):
    with pytest.raises(InputError, match="answered 9, which is no legal move") as refused:
        play("connect_four", shell(fault="move=9"))
    assert [note[:16] for note in refused.value.__notes__] == [
        "  < ready",
        "  > connect_four",
        "  < 9",
    ]
    with pytest.raises(InputError, match=r"exited with code 9.*files=") as refused:
        play("hangman", shell(start="echo no book >&2; exit 9"))
    assert refused.value.__notes__ == ["  [./bot] no book"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a process waits for")
def test_the_trial_soon_refuses_one_that_never_says_ready(shell):
    with pytest.raises(InputError, match=r'waits for input.*print "ready"'):
        play("connect_four", shell(start="read -r line"))


def test_the_trial_warns_of_one_that_misses_wins_and_blocks(here, capsys):
    play("connect_four", "./any_move", "./preference")
    said = capsys.readouterr().err
    assert "./preference is read as an engine that speaks lines; it took 6 of 6 wins" in said
    assert said.count("misreads the board") == 1
    assert "\n  > connect_four " in said


def test_it_runs_from_its_copy_and_a_change_is_refused(here, shell, write):
    write("my engines/go.sh", '#!/bin/sh\ncat data/* >&2 && exec "$(dirname "$0")/inner"\n')
    write("my engines/data/book", "first")
    Path("my engines/go.sh").chmod(0o755)
    shutil.copy("preference", "my engines/inner")
    spec = """engine(command="'my engines/go.sh'", files="'my engines/data'")"""
    before = play("connect_four", spec, against="random")
    [copy] = Path("out/inputs").iterdir()
    assert sorted(path.name for path in copy.rglob("*")) == ["book", "data", "go.sh", "inner"]
    assert play("connect_four", spec, against="random", games=6).head(4).equals(before)
    shutil.copy("any_move", "my engines/inner")
    with pytest.raises(InputError, match=r"go\.sh has changed"):
        play("connect_four", spec, against="random")
    after = play("connect_four", spec, against="random", replace=True)
    assert not after["moves"].head(4).equals(before["moves"])
    shutil.rmtree("my engines")
    assert playout("replay", "out", "--index", 1).returncode == 0


def test_another_command_for_one_program_joins_a_run(here, write):
    write("notes.txt", "")
    play("tic_tac_toe", "./any_move", against="random")
    both = play("tic_tac_toe", 'engine(command="./any_move notes.txt")', against="random")
    assert both["matchup"].n_unique() == 2


def test_a_sweep_of_commands_goes_on_past_one_that_fails(here, shell):
    shell("any_crash", start="exit 1")
    played = play("hangman", "engine(command=glob('any_*'))", keep_going=True)
    assert played["matchup"].n_unique() == 1
    assert "any_crash did not pass" in Path("out/manifest.json").read_text()


def test_a_class_of_programs(here, shell, write):
    write("class/ann/notes.txt", "")
    write("class/ann/build.sh", "#!/bin/sh\nexit 1").chmod(0o755)
    shutil.copy("preference", "class/ann/a.out")
    shell("class/bob/src/mine.sh")
    write("class/bob/engine.txt", 'engine(command="sh src/mine.sh")\n')
    write("class/cat/notes.txt", "")
    shutil.copyfile("preference", "class/cat/bot")
    play("connect_four", "class", against="random")
    marks = playout("summary", "out", "--roster").stdout
    assert [line.split()[:2] for line in marks.splitlines() if line[:3] in ("ann", "bob")][:2] == [
        ["ann", "played"],
        ["bob", "played"],
    ]
    assert "bot has no run bit" in marks


def test_ask_and_play(here):
    assert ask("connect_four", "./preference", ["112233", "17171"]) == [4, 1]
    done = playout("play", "tic_tac_toe", "./preference", "--hints", "./any_move", input="hint\n")
    assert "Hint from ./any_move" in done.stdout, done.stderr
    assert "Traceback" not in done.stderr


def test_an_experiment_file_finds_it_from_its_own_folder(here, write):
    write("there/e.toml", "game='hangman'\ngames=2\nstrategies=['engine(command=\"../any_move\")']")
    assert playout("run", "there/e.toml", "--out", "out", "--no-report").returncode == 0
    assert len(rows(Path("out"))) == 2


def test_few_idle_engines_are_kept(shell, tmp_path):
    count = "for p in $(cat pids); do kill -0 $p 2>/dev/null && echo; done | wc -l >>counts"
    bot = shell(start=f"cd '{tmp_path}'; echo $$ >>pids; {count}")
    play("connect_four(columns=[4, 5])", f"{bot}(n=range(4))", against="random", games=2)
    counts = list(map(int, Path("counts").read_text().split()))
    assert len(counts) > 8
    assert max(counts) == 3


def test_a_source_file_gets_one_line(write):
    write("bot.c", "int main() {}")
    assert "bot.c is source code: compile it" in refusal("run", "connect_four", "bot.c")


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("./bot.js", 'command="node ./bot.js"'),
        ("./plain", "has no run bit"),
        ("engine", "needs a command"),
        ("engine(command=3)", "needs a command"),
        ('engine(command="./gone")', "There is no file"),
        ('engine(command="no-such-program")', "There is no program"),
        ('engine(command="./bot \'a")', "closing quote"),
        ('engine(command="./bot | tee")', "No shell"),
        ("./bot(protocol=uci)", "did you mean ugi"),
        ("./bot(files=none.bin)", "matches no file"),
        ("./bot(log=no/log)", "Cannot write the log"),
        ("./bot(size=(1, 2))", "give a number"),
    ],
)
def test_bad_specs(shell, write, spec, said):
    shell()
    write("bot.js", "console.log('ready');")
    write("plain", "#!/bin/sh\necho ready")
    with pytest.raises(InputError, match=said):
        play("connect_four", spec)


@pytest.fixture
def on_path(shell, tmp_path, monkeypatch):
    """Programs in `tools` are on PATH, for commands run from here on."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'tools'}{os.pathsep}{os.environ['PATH']}")
    return lambda name, **parts: shell(f"tools/{name}", **parts)


def run_words(*strategies, games=2):
    options = "--against", "random", "--games", games, "--jobs", 1, "--out", "out", "--no-report"
    return "run", "tic_tac_toe", *strategies, *options


def test_a_program_on_path_is_not_copied_and_a_rebuild_is_refused(on_path):
    on_path("shrewd")
    spec = 'engine(command="shrewd")'
    assert playout(*run_words(spec)).returncode == 0
    assert playout(*run_words(spec, games=4)).returncode == 0
    assert not Path("out/inputs").exists()
    assert read_manifest(Path("out")).matchups[0].strategy.parameters["command"] == "shrewd"
    on_path("shrewd", start=": rebuilt")
    assert "shrewd has changed since out was played: add --replace" in refusal(*run_words(spec))
    assert "but its games still count" in playout(*run_words("random")).stderr
    assert "old games of 1 matchup" in playout(*run_words(spec), "--replace").stderr
    assert playout(*run_words(spec, games=6)).returncode == 0


@pytest.mark.parametrize(
    ("command", "hashed"),
    [
        ("shrewd --book=book.bin", ["shrewd"]),
        ("env A=1 nice -n 5 shrewd", ["shrewd"]),
        ("{tools}/shrewd", ["{tools}/shrewd"]),
        ("node book.bin", []),
        ("nice python3.12 -m shrewd", []),
        ("tools/shrewd", []),
    ],
)
def test_which_programs_are_hashed_in_place(on_path, write, tmp_path, command, hashed):
    write("book.bin", "")
    for name in "shrewd", "node", "python3.12":
        on_path(name)
    found = read_command(command.format(tools=tmp_path / "tools"), Path())
    assert [*found.installed] == [each.format(tools=tmp_path / "tools") for each in hashed]


UGI = """\
#!/usr/bin/env python3
import sys

def main():
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "position":
            free = [cell for cell in "012345678" if cell not in rest]
        answers = {"ugi": "option name Hash type spin\\nugiok", "isready": "readyok"}
        print("bestmove " + free[0] if word == "go" else answers.get(word, ""), flush=True)

main()
"""


def test_a_python_file_with_a_protocol_is_an_engine_whose_options_are_checked(write):
    write("x.py", UGI).chmod(0o755)
    assert play("tic_tac_toe", "./x.py(protocol=ugi, Hash=1)")["forfeit"].to_list() == [0] * 4
    with pytest.raises(InputError, match=r"\(it has no option Hsh\): write Hash, or leave"):
        play("tic_tac_toe", "./x.py(protocol=ugi, Hsh=1)")


@pytest.mark.parametrize(("mode", "command"), [(0o755, "./x.py"), (0o644, "python3 ./x.py")])
def test_a_python_engine_that_is_read_as_a_bot_gets_a_hint(write, mode, command):
    write("x.py", UGI).chmod(mode)
    with pytest.raises(InputError) as refused:
        play("tic_tac_toe", "./x.py")
    assert str(refused.value).endswith(f"""an engine, write 'engine(command="{command}")'.""")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a process waits for")
@pytest.mark.parametrize(
    ("parts", "more", "said"),
    [
        ({}, "(protocol=ugi)", "as in the protocol lines, so leave out protocol"),
        ({}, "(protocol=riddles)", "as in the protocol lines, so leave out protocol"),
        ({"start": "cat >/dev/null"}, "(protocol=ugi)", 'printed "ugiok"): have it answer ugi'),
        ({"start": "cat >/dev/null"}, "", 'has not printed "ready"): have it print "ready"'),
        ({"fault": "move='thinking hard'"}, "", "and all else to standard error."),
        ({"fault": 'move="3 nodes\n$move"'}, "", "and all else to standard error."),
        ({"fault": "move=9"}, "", "one of the moves that its line lists after COUNT."),
        ({"fault": "continue"}, "", "with a newline, and flush it."),
        ({"fault": "move=9"}, "(n=[3, 4])", "It was tried with n=3."),
    ],
)
def test_the_trial_gives_the_advice_that_fits(shell, parts, more, said):
    with pytest.raises(InputError) as refused:
        play("connect_four", shell(**parts) + more)
    line = str(refused.value)
    assert said in line
    assert "FEN" not in line
    assert ("flush" in line) == ("flush" in said or "have it" in said)


def test_the_trial_names_the_setting_of_a_sweep_that_it_tried(shell, write, capsys):
    write("first.py", "def move(board, k=0):\n    return board.get_move_list()[k]\n")
    play("connect_four", shell() + "(n=[3, 4], m=1)", "first.py(k=[-1, 0])", against="random")
    engine, bot = (each for each in capsys.readouterr().err.splitlines() if "is read as" in each)
    assert engine.endswith("; it was tried with n=3.")
    assert bot.endswith("; it was tried with k=-1.")
