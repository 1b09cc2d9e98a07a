from pathlib import Path

import pytest
from measuring import ROUNDS

from playout.bench import run
from playout.reports import summarize

BOTS = Path(__file__).resolve().parents[2] / "examples/compiled/tactical.py"


@pytest.mark.parametrize(("lifted", "built_in"), [("tactical", "tactical"), ("anything", "random")])
def test_lifted(ratio, tmp_path, lifted, built_in):
    """Each plays itself on one core. The clock covers playing and storing, not compiling."""

    def play(spec, folder):
        run("connect_four", spec, games="5M", jobs=1, out=tmp_path / folder, report=False)
        return summarize(tmp_path / folder).row(0, named=True)

    rates = []
    for number in range(ROUNDS):
        ours, peer = play(f"{BOTS}:{lifted}", f"ours{number}"), play(built_in, f"peer{number}")
        assert (ours["wins"], ours["draws"]) == (peer["wins"], peer["draws"])
        rates.append((ours["games_per_second"], peer["games_per_second"]))
    best_lifted, best_built_in = map(max, zip(*rates, strict=True))
    ratio(f"Connect four, lifted {built_in}", best_lifted, "built in", best_built_in, 0.5)
