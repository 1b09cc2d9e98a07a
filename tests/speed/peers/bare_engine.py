"""GAMES ENGINE: the least that plays connect four between two processes that speak `lines`.

It sends the lines that Playout sends, keys included, so the games are the same.
"""

import json
import os
import struct
import subprocess
import sys
from hashlib import shake_128


def start(program):
    process = subprocess.Popen([program], bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"ready\n"
    return process, process.stdin.fileno(), process.stdout.fileno()


def play(game, engines):
    """Gives the winner's seat, or None, and the number of moves."""
    digests = (shake_128(b"0 %d %d" % (game, seat)).digest(168) for seat in (0, 1))
    keys = [struct.unpack("<42I", digest) for digest in digests]
    cells, heights, stones = bytearray(b"." * 42), [0] * 7, [0, 0]
    legal, past = b"7 0 1 2 3 4 5 6", b""
    for turn in range(42):
        seat = turn & 1
        _, into, out = engines[seat]
        fields = seat, keys[seat][turn] >> 1, legal, cells, turn, past
        os.write(into, b"connect_four %d %d 0 0 0 %b 7 6 4 0 %b %d%b\n" % fields)
        column = int(os.read(out, 64))
        height = heights[column]
        cells[(5 - height) * 7 + column], heights[column] = 48 + seat, height + 1
        stones[seat] = mine = stones[seat] | 1 << column * 7 + height
        for step in 1, 6, 7, 8:
            if (pairs := mine & mine >> step) & pairs >> 2 * step:
                return seat, turn + 1
        past += b" %d" % column
        if height == 5:
            free = [each for each in range(7) if heights[each] < 6]
            legal = b" ".join(b"%d" % each for each in (len(free), *free))
    return None, 42


games, engines = int(sys.argv[1]), [start(sys.argv[2]) for _ in range(2)]
wins = draws = turns = 0
for game in range(games):
    winner, moves = play(game, engines[::-1] if game & 1 else engines)
    wins, draws, turns = wins + (winner == game & 1), draws + (winner is None), turns + moves
print(json.dumps([{"games": games, "wins": wins, "draws": draws, "mean_turns": turns / games}]))
