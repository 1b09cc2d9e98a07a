"""`make tuning`: how near the search of `tune` comes to a known optimum, in simulated games."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from simulated_tuning import SHAPES, climb, race

SEEDS, RACES, WAYS = 30, 200, (None, -50)

print("| Shape | Self-play | Against an opponent |\n|---|---|---|")
covered = []
for shape in SHAPES:
    cells = []
    for opponent in WAYS:
        found = [climb(shape, seed, opponent) for seed in range(SEEDS)]
        covered += [gain.low <= strength + 100 <= gain.high for strength, gain, _ in found]
        short = np.array([-strength for strength, _, _ in found])
        cells.append(f"{np.median(short):.1f} Elo; {(short <= 5).mean():.0%}")
    print(f"| {shape} | {' | '.join(cells)} |", flush=True)
near = [np.mean([race(seed, opponent) <= 10 for seed in range(RACES)]) for opponent in WAYS]
print(f"\nOf 30 choices, within 10 Elo: {near[0]:.1%}, and {near[1]:.1%} against an opponent.")
print(f"The interval covered the true gain in {np.mean(covered):.1%} of {len(covered)} searches.")
