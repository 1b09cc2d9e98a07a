"""Built-in strategies in the game objects' seats. Importing this loads Numba.

Each is asked afresh at every move, so it follows moves made by hand, and copies of a game.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Deals, Game
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.games.connect_four import ConnectFour
from ...kernels.games.hangman.game import Hangman
from ...kernels.games.tic_tac_toe import TicTacToe
from ...kernels.games.words.game import Words
from ...kernels.plain_game import IllegalMove, PlainGame
from ...kernels.single_game import SingleGame
from ...kernels.spec import parse_spec
from ...kernels.word_lists.word_list import MOST_LETTERS, WordList, read_word_list
from ..catalog import make_built_in
from ..hints import hangman_hint, words_hint
from ..player import Ask, Policy, Seating
from ..strategy import Strategy


def board_player(spec: str, grid: Board, seat: int, seed: int) -> Ask:
    sizes: dict[str, Any] = {"columns": grid.columns, "rows": grid.rows, "in_a_row": grid.in_a_row}
    game = ConnectFour(**sizes) if grid.gravity else TicTacToe()
    player, seating = _strategy(game, spec).load(game), Seating(game, Deals(seed, 0, 1), seat)

    def ask(plain: PlainBoard) -> Any:
        if not _follows_from_its_moves(plain, grid):
            raise _written_by_hand(spec)
        return player.new_game(seating, plain)(plain)

    return ask


def hangman_player(spec: str, target: str, lives: int, seed: int) -> Ask:
    known = _known_words(target)
    game = Hangman(lives=lives).with_lists(known, known).with_word(target)
    return _solo_player(game, spec, seed, hangman_hint)


def words_player(spec: str, targets: Sequence[str], settings: dict[str, Any], seed: int) -> Ask:
    known = _known_words("".join(targets))
    if len(longest := max(targets, key=len)) > known.longest:
        raise InputError(
            f"{longest!r} is longer than any word that {spec} knows: "
            f"give words of up to {known.longest} letters."
        )
    game = Words(**settings).with_lists(known.spell(targets), known)
    return _solo_player(game, spec, seed, words_hint)


def _solo_player(
    game: Game[Any], spec: str, seed: int, hint: Callable[[SingleGame, Strategy[Any], Policy], int]
) -> Ask:
    strategy = _strategy(game, spec)
    policy = strategy.policy(game)

    def ask(plain: PlainGame) -> Any:
        single = SingleGame(game, Deals(seed, 0, 1), game.move_codes(plain.moves))
        if single.game_finished:  # as after lives were added
            raise _written_by_hand(spec)
        return game.plain_move(hint(single, strategy, policy))

    return ask


def _strategy(game: Game[Any], text: str) -> Strategy[Any]:
    if (spec := parse_spec(text)).is_user_code:
        raise InputError(
            f"{text!r} is a path, not a built-in strategy: "
            "import your bot, and pass the function or class itself."
        )
    return make_built_in(game, spec)


def _known_words(letters: str) -> WordList:
    """The built-in list, in an alphabet that has these letters too."""
    known = read_word_list(None)
    alphabet = "".join(sorted({*known.alphabet, *letters}))
    if len(alphabet) > MOST_LETTERS:
        raise InputError(
            f"A built-in strategy can guess {MOST_LETTERS - len(known.alphabet)} letters beyond "
            "a to z: give words with fewer different ones."
        )
    return known.in_alphabet(alphabet)


def _follows_from_its_moves(plain: PlainBoard, grid: Board) -> bool:
    with suppress(IllegalMove):
        played = PlainBoard(grid, plain.moves)
        return all(
            getattr(played, a) == getattr(plain, a) for a in ("grid", "cells", "curr_player")
        )
    return False


def _written_by_hand(spec: str) -> InputError:
    return InputError(
        f"{spec} follows the game's moves, and they do not lead to this position: "
        "set it up with make_move."
    )
