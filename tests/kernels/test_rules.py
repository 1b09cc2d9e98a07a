"""The optional members of `Rules`, and what a mistake in them is told as."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rule_files import AGAIN, HEAD, HIDDEN, TOSSED, game_from, move_lists, play

from playout.kernels import InputError
from playout.kernels.game import LOST, WON, Deals
from playout.kernels.games.custom.notation import frame_for
from playout.kernels.single_game import SingleGame


@pytest.mark.parametrize("spread", [1, 20, 100, 32767])
def test_extra_turns_and_fractions_go_as_in_plain_python_at_any_width(tmp_path, spread):
    played = play(game_from(tmp_path, AGAIN, f"{spread=}"), "random", "random")
    for index, moves in enumerate(move_lists(played)):
        taken, seat = [0, 0], 0
        for move in moves:
            taken[last := seat] += move // spread + 1
            seat ^= move // spread != 1
        row = {name: values[index] for name, values in played.columns.items()}
        assert sum(taken) == 12 and row["status"] == (WON, LOST)[last]
        assert [row["points"], row["opponent_points"]] == [each / 4 - 1 for each in taken]
    narrow = move_lists(play(game_from(tmp_path, AGAIN), "random", "random"))
    assert [[move // spread for move in moves] for moves in move_lists(played)] == narrow


def test_a_batch_that_drops_finished_lanes_gives_the_same_rows(tmp_path):
    game = game_from(tmp_path, AGAIN, "stones=60")
    whole, shrunk = (
        play(game, "random", "tactical", games=5000, keep_moves=keep).columns
        for keep in (True, False)
    )
    assert all((whole[name] == shrunk[name]).all() for name in whole)


def test_an_opening_is_random_legal_and_leaves_the_game_open(tmp_path):
    game = game_from(tmp_path, AGAIN, "stones=7, opening=3")
    batch = game.start(Deals(0, 0, 500))
    assert (batch.view().states[:, 0] == 7 - (batch.opening + 1).sum(axis=1)).all()
    assert not batch.status.any() and len(np.unique(batch.opening, axis=0)) == 17
    assert SingleGame(game, Deals(0, 7, 1)).moves == batch.opening[7].tolist()
    with pytest.raises(InputError, match="lower opening"):
        game_from(tmp_path, AGAIN, "stones=3, opening=3").start(Deals(0, 0, 1))


def test_dice_belong_to_the_deal(tmp_path):
    game = game_from(tmp_path, TOSSED)
    heads, tails = (game.start(Deals(0, 0, 2000)) for _ in range(2))
    heads.step(np.zeros(2000, np.int32))
    tails.step(np.ones(2000, np.int32))
    assert (heads.status != tails.status).all() and 900 < (heads.status == WON).sum() < 1100
    assert SingleGame(game, Deals(0, 5, 1), [0]).status == heads.status[5]


def test_a_view_has_no_secret(tmp_path):
    batch = game_from(tmp_path, HIDDEN).start(Deals(0, 0, 50))
    assert set(batch.view().states[:, 0]) == {-1} and set(batch.frames[:, -1]) == {0, 1}


OLD_NAMES = """
class Old(Rules):
    points: int = parameter(default=5, help="to reach")
    opening: str = parameter(default="slow", help="its own")
    state_size, move_count = 1, 2

    @njit
    def start(self, state, chance):
        state[0] = 0 if self.opening == "slow" else 4

    @njit
    def is_legal(self, state, move):
        return True

    @njit
    def apply(self, state, move):
        state[0] += 1
        return self.WIN if state[0] == self.points else self.PLAY_ON

    def to_move(self, state):
        raise AssertionError

    @njit
    def hide(self, state):
        state[0] = 99

    @staticmethod
    def show(rows):
        raise AssertionError
"""


@pytest.mark.parametrize(("arguments", "turns"), [("", 5), ("opening=quick", 1)])
def test_a_released_game_may_use_the_new_names_for_other_things(tmp_path, arguments, turns):
    game = game_from(tmp_path, OLD_NAMES, arguments)
    columns = play(game, "random", "mcts").columns
    assert set(columns) == {"status", "turns"} and set(columns["turns"]) == {turns}
    assert [note.split()[3] for note in game.notes()] == ["hide", "to_move"]


TABLES = """
from functools import cached_property

class Tables(Rules):
    step: float = parameter(default=0.5, help="between weights")
    players, state_size, move_count = 1, 1, 3
    BONUS, PAIR, ORDER = 100, (1, 2.5), [2, 0, 1]

    @cached_property
    def weights(self):
        return np.arange(6.0).reshape(3, 2).T * self.step

    @njit
    def start(self, state, chance):
        pass

    @njit
    def is_legal(self, state, move):
        return move == self.ORDER[0]

    @njit
    def apply(self, state, move):
        state[0] = move
        return self.DRAW

    @njit
    def points(self, state, seat):
        return self.weights[1, state[0]] + self.BONUS + self.PAIR[1]
"""


def test_self_holds_what_the_methods_name_and_a_new_setting_is_not_compiled(tmp_path):
    games = [game_from(tmp_path, TABLES, f"step={step}") for step in (0.5, 2)]
    assert [play(game, "random").columns["points"][0] for game in games] == [105, 112.5]
    assert games[0].engine.table[0] == games[1].engine.table[0]


HELPER = "@njit\ndef reach(state):\n    return state[9]\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("state[0] -= taken", "state[4] -= taken", r"apply failed .*past the end.*state_size is 4"),
        ("allowed[taken * self", "allowed[3 + taken * self", "legal failed .*move_count 3"),
        (
            "state[0] -= taken",
            "state[0] -= 1 // (taken - 3)",
            "apply failed in play .ZeroDivisionError",
        ),
        ("state[0] -= taken", "assert state[0] > 3, 'too few'; state[0] -= taken", "too few"),
        ("state[0] -= taken", "state[0] -= self.take", "self has no take"),
        ("state[0] -= taken", "state[0] -= len", "apply does not compile"),
        ("return state[1]", "state[3] = 0; return 0", "to_move .* an array that it may only read"),
        ("state[0] = self.stones", "state[0] = chance.roll(6)", "chance has no roll, only random"),
    ],
)
def test_a_mistake_is_shown_at_its_own_line(tmp_path, old, new, words):
    text = AGAIN.replace(old, new)
    line = (HEAD + text)[: (HEAD + text).index(new)].count("\n") + 1
    with pytest.raises(InputError, match=rf"^game\.py, line {line}: .*{words}"):
        play(game_from(tmp_path, text), "mcts", "random")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\nclass", f"{HELPER}class", None),
        ("return state[1]", "return state[1] + 1", "to_move failed .*no seat"),
        ("return self.PLAY_ON", "return 7", "apply failed .*none of self.PLAY_ON"),
        ("/ 4 - 1", "* np.nan", "points failed .*no finite number"),
        ("= True\n", "= True\n        return allowed\n", "legal must always return nothing"),
        ("state[0] -= taken", "state[0] -= np.random.randint(1, 2)", "ignore the seed"),
        ("state_size = 4", "state_size, players = 4, 3", "three or more are not supported yet"),
        ("2 * self.spread + 1", "65537", "move_count must be .* 65,536"),
    ],
)
def test_a_mistake_names_its_member(tmp_path, old, new, words):
    text = AGAIN.replace(old, new)
    if not words:
        text, words = text.replace("-= taken", "-= reach(state)"), "line 7: reach failed"
    with pytest.raises(InputError, match=words) as refused:
        play(game_from(tmp_path, text), "random", "random")
    assert "\n" not in str(refused.value)


@pytest.fixture(scope="module")
def again(tmp_path_factory):
    return game_from(tmp_path_factory.mktemp("again"), AGAIN)


@given(st.lists(st.integers(0, 2), max_size=3), st.sampled_from([",", ", ", " "]))
def test_a_position_is_read_from_its_moves_or_its_state(again, moves, between):
    frame = frame_for(again, between.join(map(str, moves)))
    state = SingleGame(again, Deals(0, 0, 1), moves).batch.view().states[0].tolist()
    assert frame[-4:].tolist() == state == frame_for(again, str(state))[-4:].tolist()


@given(st.text("[]0123456789-, x\N{ARABIC-INDIC DIGIT ONE}", max_size=30))
def test_any_other_text_is_a_position_or_gets_one_line(again, text):
    try:
        assert frame_for(again, text)[-4] > 0
    except InputError as error:
        assert "\n" not in str(error)
