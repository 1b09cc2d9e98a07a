"""A deterministic strategy as a decision tree: grown once over the known words, then walked.

A node is all that the player has seen of a game. The nodes are three parallel arrays, stored level
by level, so that a batch in lock step reads one short stretch of them in each turn:

    guess        (nodes,)      the letter to guess there
    answer       (nodes,)      what led there from the parent: the positions of its guess
    first_child  (nodes + 1,)  node n's children are first_child[n] up to first_child[n + 1],
                               sorted by answer

Node 0 has no children, and stands for every game that no known word fits. Node 1 is the root,
whose answers are word lengths. A finished word has no node. A fourth table, `last_resort`, has
the orders of letters for games at node 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.hangman.batch import HangmanView
from ...kernels.games.hangman.word_masks import letter_positions, letter_sets
from ...kernels.jit.bits import bits_dtype, load
from ...kernels.jit.cache import Tables
from ...kernels.jit.compiling import inlined, kernel
from ...kernels.jit.constants import width_for
from ...kernels.word_lists.word_list import WordList
from ..player import Policy, Turn
from ._letter_order import Order, orders_by_length

_UNKNOWN, _ROOT = 0, 1
_NO_GUESS = -1


class Level(NamedTuple):
    """The nodes at one depth. Node n's still-possible words are bounds[n] up to bounds[n + 1]."""

    bounds: NDArray[np.int64]  # (nodes + 1,)
    words: NDArray[np.int32]  # indexes into the known list
    hidden: Array  # the set of each of those words' untried letters
    misses: NDArray[np.int8]  # (nodes,): wrong guesses so far


def grow_tree(known: WordList, choose: Callable[[Level], NDArray[np.int8]]) -> Tables:
    """The tree in which `choose` picks each node's guess: a hidden letter of one of its words."""
    words, hidden = np.arange(len(known), dtype=np.int32), letter_sets(known)
    parents, parent_count = np.zeros(len(known), np.int64), 1
    answers: Array = known.lengths.astype(bits_dtype(width_for(known.longest)))
    misses = np.zeros(len(known), np.int8)
    all_guesses = [np.full(2, _NO_GUESS, np.int8)]
    all_answers = [np.zeros(2, answers.dtype)]
    child_counts = [np.array([_ROOT + 1, 0])]  # the first child's number, then node 0's count
    while True:
        order = np.lexsort((answers, parents))
        order = order[hidden[order] != 0]
        words, hidden, parents, answers = (a[order] for a in (words, hidden, parents, answers))
        misses = misses[order] + (answers == 0)
        opens_node = np.ones(len(words), np.bool_)
        opens_node[1:] = (parents[1:] != parents[:-1]) | (answers[1:] != answers[:-1])
        child_counts.append(np.bincount(parents[opens_node], minlength=parent_count))
        if not len(words):
            break
        bounds = np.append(np.flatnonzero(opens_node), len(words))
        guesses = choose(Level(bounds, words, hidden, misses[opens_node]))
        all_guesses.append(guesses)
        all_answers.append(answers[opens_node])
        parents, parent_count = np.cumsum(opens_node) - 1, len(guesses)
        letters = guesses[parents]
        answers = letter_positions(known, words, letters)
        hidden &= ~(1 << letters.astype(hidden.dtype))
    return {
        "guess": np.concatenate(all_guesses),
        "answer": np.concatenate(all_answers),
        "first_child": np.cumsum(np.concatenate(child_counts), dtype=np.uint32),
        "last_resort": orders_by_length(known),
    }


def walk(tree: Tables) -> Policy:
    """A player that follows the tree, and plays as `by_length` does once no known word fits."""
    nodes = tree["guess"], tree["answer"], tree["first_child"]

    def play(turn: Turn[HangmanView]) -> None:
        view = turn.view
        answers = view.revealed
        if turn.number == 0:
            turn.memory["node"] = np.full(len(answers), _ROOT, np.uint32)
            turn.memory["lengths"] = view.lengths
            answers = view.lengths.astype(answers.dtype)
        strays = _descend(nodes, answers, turn.over, turn.memory["node"], turn.moves)
        if strays or not len(answers):  # with no lanes, to compile it
            lengths = turn.memory["lengths"]
            _first_untried(tree["last_resort"], lengths, view.tried, turn.over, turn.moves)

    return play


@inlined
def answer_to(letter: int, text: Array, start: int, end: int) -> int:
    """Where `text[start:end]` has the letter: a bit for each position, the last one lowest."""
    positions = 0
    for place in range(np.uint64(start), np.uint64(end)):
        positions = positions << 1 | (text[place] == letter)
    return positions


@kernel
def _descend(tree: tuple[Array, ...], seen: Array, over: Array, nodes: Array, moves: Array) -> int:
    """Moves each lane to the child for what it has seen. Counts the live ones that have none.

    The lanes' binary searches advance together, one halving a pass. That leaves no branch to
    mispredict, so their cache misses overlap.
    """
    guess, answer, first_child = tree
    zero, one = np.uint64(0), np.uint64(1)  # unsigned indexes spare Numba's test for negative ones
    spans = np.empty(len(nodes), np.uint32)  # children still in question, from nodes[i] on
    searching, count = np.empty(len(nodes) + 1, np.uint32), zero
    for i in range(len(nodes)):
        parent = np.uint64(nodes[i]) * np.uint64(over[i] == 0)
        first = first_child[parent]
        span = first_child[parent + one] - first
        nodes[i], spans[i] = first * np.uint64(span != 0), span
        searching[count] = i
        count += np.uint64(span > 1)
    while count:
        before, count = count, zero
        for k in range(before):
            lane = searching[k]
            half = spans[lane] >> one
            nodes[lane] += half * np.uint64(answer[nodes[lane] + half] <= seen[lane])
            spans[lane] -= half
            searching[count] = lane
            count += np.uint64(spans[lane] > 1)
    strays = 0
    for i in range(len(nodes)):
        node = nodes[i] * np.uint64(answer[nodes[i]] == seen[i])
        nodes[i], moves[i] = node, guess[node]
        strays += (node == _UNKNOWN) & (over[i] == 0)
    return strays


@kernel
def _first_untried(orders: Order, lengths: Array, tried: Array, over: Array, moves: Array) -> None:
    for i in range(len(moves)):
        if moves[i] == _NO_GUESS and not over[i]:
            for rank in range(orders.shape[1]):
                moves[i] = orders[lengths[i], rank]
                if not load(tried, i) >> moves[i] & 1:
                    break
