"""`open_spiel(name=...)`."""

import sys
from pathlib import Path

import numpy as np
import pytest
from commands import chunk_files, playout, rows
from object_games import first_play, play

from playout.bench import run
from playout.bench.planning.catalog import make_game
from playout.kernels import InputError
from playout.kernels.games.objects.luck import Luck
from playout.kernels.spec import parse_spec
from playout.strategies.objects.mcts import Mcts

pyspiel = pytest.importorskip("pyspiel", reason="needs the extra `openspiel`")
KUHN, PASS, BET = "open_spiel(name=kuhn_poker)", 0, 1
THEIR_MCTS = Path(__file__).parents[2] / "examples/bots/open_spiel_mcts.py"
TRACKER = """
import pyspiel

class Tracker(pyspiel.Bot):
    def __init__(self, game):
        pyspiel.Bot.__init__(self)
        self.game = game
    def restart(self): self.state = self.game.new_initial_state()
    def inform_action(self, state, player, action):
        assert player == self.state.current_player()
        self.state.apply_action(action)
    def step(self, state):
        assert state.history() == self.state.history()
        self.state.apply_action(1)
        return 1
"""


def test_fixed_kuhn_policies_give_the_computed_values():
    """At random the first seat wins 1/8 of a chip a hand."""
    games = play(KUHN, "random", "random", deals=3000)
    firsts = np.concatenate([games["points"][::2], games["opponent_points"][1::2]])
    assert firsts.mean() == pytest.approx(1 / 8, abs=0.07)
    assert (games["points"] == -games["opponent_points"]).all()
    assert (np.sign(games["points"]) == games["outcome"]).all()


def test_games_agree_with_open_spiel_on_extra_turns_and_parameters():
    games = play("open_spiel(name=dots_and_boxes, num_rows=3)", "random", "random")
    for index, moves in enumerate(games["moves"]):
        state = pyspiel.load_game("dots_and_boxes(num_rows=3)").new_initial_state()
        for move in moves:
            state.apply_action(move)
        assert state.is_terminal() and state.returns()[index % 2] == games["points"][index]
    as_text = play('open_spiel(name="dots_and_boxes(num_rows=3)")', "random", "random")
    assert (as_text["moves"] == games["moves"]).all()


def test_a_name_may_be_a_number():
    assert play("open_spiel(name=2048)", "random", deals=1)["points"][0] > 0


def test_returns_keep_their_fractions_and_a_solo_search_plays_for_them():
    assert set(play("open_spiel(name=catch)", "mcts", deals=5)["outcome"]) == {1}
    points = play("open_spiel(name=deep_sea)", "random")["points"]
    assert points.dtype == np.float64 and (points % 1 > 0).any()


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "pig"])
def test_a_search_is_the_same_whatever_the_other_card_and_the_coming_dice(name):
    chosen, spec = {}, f"open_spiel(name={name})"
    for deal in range(30):
        real = first_play(spec, deal)
        if name == "pig":  # at the start, nothing is at stake
            real.make_move(0)
        moves = [Mcts(simulations=3).choose(real.game, real, Luck(k), None) for k in range(8)]
        assert chosen.setdefault(real.state.text(real.seat_to_move, Luck(0)), moves) == moves
    assert len(chosen) <= 6


def test_their_perfect_information_bot_gains_nothing_from_the_other_card(write, tmp_path):
    """With the queen against a bet it would call the jack and fold to the king, if it knew."""
    write("bets.py", "def move(game): return 1")
    run(KUHN, str(THEIR_MCTS), against="bets.py", games=600, record="moves", out="run", jobs=1)
    calls = {0: [], 2: []}
    for row in rows(tmp_path / "run").filter(strategy_first=False).iter_rows(named=True):
        theirs, own = first_play(KUHN, row["game_index"] // 2).state.theirs.history()
        if own == 1:
            calls[theirs].append(row["moves"][1] == BET)
    assert all(0.25 < np.mean(each) < 0.75 for each in calls.values())


def test_rows_are_the_same_for_any_jobs_and_after_a_resume(write, tmp_path):
    write("tracker.py", TRACKER)
    given = "open_spiel(name=leduc_poker)", ["mcts(simulations=5)", "tracker.py", "random"]
    run(*given, games=40, jobs=1, out="one")
    run(*given, games=10, jobs=2, out="two")
    chunk_files(tmp_path / "two")[0].unlink()
    run(*given, games=40, jobs=2, out="two")
    stored = rows(tmp_path / "one")
    assert stored.equals(rows(tmp_path / "two")) and set(stored["forfeit"]) == {0}
    assert "matches the stored row" in playout("replay", "one", "--index", 3).stdout


def test_a_game_that_rolls_its_own_dice_follows_the_deal():
    spec = "open_spiel(name=negotiation)"
    deals = [str(first_play(spec, deal).state.theirs) for deal in (0, 1, 0)]
    assert deals[0] == deals[2] != deals[1]
    assert "coming dice" in first_play(spec).game.notes()[-1]


def test_a_plain_bots_game_must_be_imagined():
    game = first_play(KUHN).look(lambda state, luck: state.for_bot(luck))
    with pytest.raises(ValueError, match="imagined"):
        game.after(BET)
    end = game.imagined().after(BET).after(PASS)
    assert (game.seat, end.result, end.winner(), end.points(0)) == (0, 2, 0, 1)


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("", "needs a game's name"),
        ("name=otello", "did you mean othello"),
        ("name=go, boardsize=5", "did you mean board_size"),
        ("name=go, board_size=big", "board_size must be a whole number"),
        ("name=go, board_size=99", "OpenSpiel cannot"),
        ('name="go(board_size=5"', "cannot read"),
        ("name=goofspiel", "move at once"),
        ("name=mfg_garnet", "mean-field"),
        ("name=kuhn_poker, players=3", "3 players.*not yet"),
        ("name=crossword", "cannot play"),
        ("name=liars_dice", "mcts: OpenSpiel cannot deal the secrets"),
        ("name=stones_and_gems", "mcts: .*keeps its dice"),
    ],
)
def test_refusals_are_one_line_with_no_noise(arguments, line, capfd):
    with pytest.raises(InputError, match=line) as refused:
        play(f"open_spiel({arguments})", "mcts")
    assert "\n" not in str(refused.value) and capfd.readouterr().err == ""


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match="pip install open_spiel"):
        make_game(parse_spec(KUHN))
