"""Positions on a board whose answers show whether a bot reads it as it was given."""

import random
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ...strategies.game_objects.connect_four_board import ConnectFourBoard

_GAMES, _FOR_EACH_SEAT, _HORIZON = 400, 3, 3


class Question(NamedTuple):
    board: PlainBoard
    kind: str = ""  # "win" or "block"
    right: int = -1


@cache
def nearly_full(grid: Board) -> list[Question]:
    """Few moves are legal, and not the same ones. Even a deep search answers them at once."""
    chance, found = random.Random(0), list[Question]()
    spared = [move % grid.placings for move in (1, -2, 0, -1)]
    for number in range(_GAMES):
        if len(found) == len(spared):
            break
        move, seat = spared[len(found)], len(found) % 2
        late = [board for board in _quiet_game(grid, chance, move) if board.seat_to_move == seat]
        if (
            late
            and len(late[-1].get_move_list()) <= 1 + (seat and not grid.gravity) + number // 100
        ):
            found.append(Question(late[-1]))
    return found


@cache
def wins_and_blocks(grid: Board, seed: int = 1) -> list[Question]:
    """At each win the opponent threatens too, which shows whose stones it takes for its own."""
    chance, found = random.Random(seed), dict[tuple[str, int], list[Question]]()
    for _ in range(_GAMES):
        for board in _quiet_game(grid, chance)[grid.cells // 3 :]:
            wins, threats = (
                winning_moves(board, p) for p in (board.curr_player, 3 - board.curr_player)
            )
            is_clear = len(threats) == 1 and len(wins) <= 1 and wins != threats
            if is_clear and len(board.get_move_list()) >= min(3, grid.placings):
                question = Question(board, "win" if wins else "block", (wins or threats)[0])
                same = found.setdefault((question.kind, board.seat_to_move), [])
                if (
                    len(same) < _FOR_EACH_SEAT
                    and all(q.right != question.right for q in same)
                    and _is_fair(question, threats[0])
                ):
                    same.append(question)
                    break
        if sum(map(len, found.values())) == 4 * _FOR_EACH_SEAT:
            break
    kinds = [found[key] for key in sorted(found, reverse=True)]
    return [each[place] for place in range(_FOR_EACH_SEAT) for each in kinds if place < len(each)]


def _is_fair(question: Question, threat: int) -> bool:
    """A search may pass up a win that will keep, and need not block in a game that is lost."""
    (blocked := ConnectFourBoard.copy_of(question.board)).make_move(threat)
    if question.kind == "win":
        return not _loses_soon(blocked, _HORIZON - 1)
    return not _wins_soon(blocked, _HORIZON)


def _wins_soon(board: ConnectFourBoard, moves: int) -> bool:
    """Whether the mover can force a win within this many moves of its own."""
    if winning_moves(board, board.curr_player):
        return True
    afters = _after_each(board) if moves > 1 else ()
    return any(_loses_soon(after, moves - 1) for after in afters)


def _loses_soon(board: ConnectFourBoard, moves: int) -> bool:
    if board.game_finished or winning_moves(board, board.curr_player):
        return False
    return all(_wins_soon(after, moves) for after in _after_each(board))


def _after_each(board: ConnectFourBoard) -> Iterator[ConnectFourBoard]:
    """Only a block is worth trying, where there is a threat."""
    for move in winning_moves(board, 3 - board.curr_player)[:1] or board.get_move_list():
        (after := board.clone()).make_move(move)
        yield after


def _quiet_game(grid: Board, chance: random.Random, spared: int = -1) -> list[PlainBoard]:
    """Its positions, for as long as there is a move that neither ends it nor is `spared`."""
    boards: list[PlainBoard] = [PlainBoard(grid)]
    while after := next(_quiet_moves(boards[-1], chance, spared), None):
        boards.append(after)
    return boards


def _quiet_moves(board: PlainBoard, chance: random.Random, spared: int) -> Iterator[PlainBoard]:
    moves = [move for move in board.get_move_list() if move not in (spared, board.grid.placings)]
    for move in chance.sample(moves, len(moves)):
        if (after := ConnectFourBoard.copy_of(board)).make_move(move) is None:
            yield after


def winning_moves(board: PlainBoard, player: int) -> list[int]:
    (turned := ConnectFourBoard.copy_of(board)).curr_player = player
    return [move for move in turned.get_move_list() if turned.clone().make_move(move)]
