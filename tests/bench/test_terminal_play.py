import os
import re
import select
import subprocess
from collections import Counter
from dataclasses import dataclass
from io import StringIO

import numpy as np
import psutil
import pytest
from commands import PLAYOUT, playout, refusal, wait_until

from playout.bench.planning.bot_finder import make_strategy
from playout.bench.planning.catalog import make_game, strategy_names
from playout.bench.screens import screen_for
from playout.bench.terminal.play import play_at_terminal
from playout.kernels.game import ILLEGAL, WON, Batch, Deals, Game
from playout.kernels.single_game import SingleGame
from playout.kernels.spec import parse_spec
from playout.strategies.hints import possible_words

WORDS = ["bake", "cake", "cart", "dart", "jazz", "lake", "mart", "part", "tart", "zebra"]


class Terminal:
    """`playout play` on a pseudo-terminal that it controls, so that Ctrl-C is a signal."""

    def __init__(self, *arguments, **environment):
        self.keyboard, screen = pytest.importorskip("pty").openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        self.process = subprocess.Popen(
            [*PLAYOUT, "play", *arguments], env=environment, preexec_fn=lambda: os.login_tty(screen)
        )
        os.close(screen)
        self.shown, self._read = "", 0

    def expect(self, text):
        while (found := self.shown.find(text, self._read)) < 0:
            assert select.select([self.keyboard], [], [], 300)[0], self.shown
            self.shown += os.read(self.keyboard, 4096).decode(errors="replace")
        self._read = found + len(text)

    def type(self, keys):
        self.expect("> ")
        # Python's `input` misses a signal that comes between its prompt and its wait for a key.
        wait_until(lambda: psutil.Process(self.process.pid).status() == psutil.STATUS_SLEEPING)
        os.write(self.keyboard, keys.encode())

    def ends_with(self, text):
        self.expect(text)
        code = self.process.wait(300)
        os.close(self.keyboard)
        assert "Traceback" not in self.shown
        return code


@pytest.fixture
def typing(monkeypatch, capsys):
    def play(game, strategy, lines, **options):
        monkeypatch.setattr("sys.stdin", StringIO("".join(f"{line}\n" for line in lines)))
        game = make_game(parse_spec(game)) if isinstance(game, str) else game
        play_at_terminal(game, strategy and parse_spec(strategy), **options)
        return capsys.readouterr().out

    return play


@pytest.fixture
def hangman(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    return make_game(parse_spec("hangman(words=words.txt)", tmp_path))


def test_two_people_play_in_colour_and_a_slip_costs_nothing():
    terminal = Terminal("tic_tac_toe")
    for typed in "0", "0", "nine", "9", "3", "1", "4", "2":
        terminal.type(f"{typed}\n")
    assert terminal.ends_with("Player 1 (X) wins.") == 0
    assert "Cell 0 is taken" in terminal.shown
    assert "\x1b[1;31m" in terminal.shown


@pytest.mark.parametrize(("key", "code"), [("\x03", 130), ("\x04", 0)])
def test_ctrl_c_and_ctrl_d_leave_cleanly(key, code):
    terminal = Terminal("tic_tac_toe", NO_COLOR="1")
    terminal.type(key)
    assert terminal.ends_with("You left the game.") == code
    assert not re.search(r"\x1b\[[0-9;]*m", terminal.shown.partition("tic_tac_toe")[2])


def test_piped_hangman_takes_a_word_outside_the_list():
    done = playout("play", "hangman(lives=2)", "--word", "Qqz", input="ab\n7\nE\nq\nz\n")
    assert done.returncode == 0
    assert done.stdout.count("is not a move") == 2
    assert done.stdout.endswith("You win. The word was qqz.\n")
    assert "\x1b" not in done.stdout


def test_a_word_is_refused_where_it_cannot_be_used():
    assert "takes no --word" in refusal("play", "tic_tac_toe", "--word", "jazz", input="")


def test_a_repeated_wrong_letter_costs_a_life(typing):
    assert "You lose." in typing("hangman(lives=2)", None, "ee", word="jazz")


def test_the_strategy_opens_when_the_person_sits_second(typing):
    shown = typing("tic_tac_toe", "tactical", "012345678" * 4, seat=1, seed=3)
    assert "Move 1, tactical (X)" in shown
    assert "Move 2, You (O)" in shown
    assert shown == typing("tic_tac_toe", "tactical", "012345678" * 4, seat=1, seed=3)


def test_a_full_column_asks_again(typing):
    shown = typing("connect_four", None, "4444444" + "12121" + "21")
    assert shown.count("Column 4 is full") == 1
    assert shown.endswith("Player 1 (X) wins.\n")


def test_each_game_is_new_without_a_seed(typing):
    assert len({typing("hangman", None, []) for _ in range(3)}) == 3


def test_the_candidates_hint_uses_what_the_persons_own_guesses_showed(hangman):
    game = hangman.with_word("dart")
    screen, single = screen_for(game), SingleGame(game, Deals(0, 0, 1))
    for letter in "ztm":
        single.make(game.alphabet.index(letter))
    assert possible_words(single).spellings().to_list() == ["cart", "dart", "part"]
    counts = Counter("cart" + "dart" + "part")
    hint = screen.hint(single, make_strategy(game, parse_spec("candidates")))
    assert counts[game.alphabet[hint]] == 3


@pytest.mark.parametrize("word", ["dart", "zzztk"])
@pytest.mark.parametrize("name", ["random", "alphabetical", "by_length", "candidates"])
def test_hangman_hints_are_untried_letters_after_any_guesses(hangman, name, word):
    assert name in strategy_names(type(hangman))
    game = hangman.with_word(word)
    screen, single = screen_for(game), SingleGame(game, Deals(0, 0, 1))
    strategy = make_strategy(game, parse_spec(name))
    for letter in "zzaeb":
        single.make(game.alphabet.index(letter))
    while not single.game_finished:
        hint = screen.hint(single, strategy)
        assert hint not in single.moves
        assert single.make(hint)


def test_words_says_whether_a_guess_was_right_and_hints_at_hidden_places(typing):
    game = make_game(parse_spec("words"))
    screen, single = screen_for(game), SingleGame(game, Deals(7, 0, 1))
    word, view = screen._answers(single)[0], single.batch.view()
    hidden, showing = np.argmax(view.shown[0, 0] < 0), np.argmax(view.shown[0, 0] >= 0)
    guesses = [f"1{place + 1}{word[place]}" for place in (showing, hidden)]
    shown = typing(game, "frequency", ["99a", *guesses, "r", "hint"], seed=7)
    assert "There is no word 9" in shown
    assert f"Move 1, You: {' '.join(guesses[0])}, wrong" in shown
    assert f"Move 2, You: {' '.join(guesses[1])}, right" in shown
    assert f"Reveals: 1   Attempts: {view.attempts[0] - 1}" in shown
    assert "Hint from frequency: " in shown


@dataclass
class Heap:
    stones: np.ndarray


class TakeAwayBatch(Batch):
    def __init__(self, lanes):
        self.stones, self.status = np.full(lanes, 4), np.zeros(lanes, np.int8)

    def view(self):
        return Heap(self.stones)

    def step(self, moves):
        if not len(moves):
            return 0
        if not 1 <= moves[0] <= min(2, self.stones[0]):
            self.status[0] = ILLEGAL + self.turn % 2
            return 0
        self.stones -= moves
        self.status[0] = 0 if self.stones[0] else WON + self.turn % 2
        return int(self.stones[0] > 0)

    def columns(self):
        return {}


class TakeAway(Game):
    players = 2
    families = ()

    def start(self, deals):
        return TakeAwayBatch(deals.count)


def test_a_game_with_no_screen_shows_its_view_and_takes_numbers(typing):
    shown = typing(TakeAway(), None, ["3", "x", 10**12, "2", "2"])
    assert "stones=array([4" in shown
    assert shown.count("not a legal move") == 2
    assert shown.endswith("Player 2 wins.\n")


def test_an_opponent_that_raises_forfeits(typing, tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "def move(board):\n    return int(0 / (board.state.sum() > 1).item())\n"
    )
    shown = typing("connect_four", f"broken={bot}", ["hint", "1"], hints=parse_spec(f"mine={bot}"))
    assert "mine has no hint: ZeroDivisionError" in shown
    assert shown.endswith("broken (O) forfeits: ZeroDivisionError: division by zero.\nYou win.\n")


def test_an_opponent_that_kills_its_process_does_not_kill_the_game(typing, tmp_path):
    (bot := tmp_path / "bot.py").write_text("import os\ndef move(board):\n    return os._exit(0)\n")
    shown = typing("connect_four", f"crashy={bot}", ["1"])
    assert shown.endswith("crashy (O) forfeits: it killed its process.\nYou win.\n")


def test_a_users_bot_draws_its_chance_from_the_seed(typing, tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("import random\ndef move(board):\n    return random.randrange(7)\n")
    games = [typing("connect_four", str(bot), "127", seed=seed) for seed in (1, 1, 2)]
    first, again, other = (re.findall(r"\(O\): column (\d)", shown) for shown in games)
    assert first == again != other
