"""Scores the positions on standard input, with no book, and one table for them all."""

import json
import sys

import bitbully

solver = bitbully.BitBully(opening_book=None)
boards = [bitbully.Board([int(move) - 1 for move in text]) for text in sys.stdin.read().split()]
print(json.dumps([{"score": solver.mtdf(board)} for board in boards]))
