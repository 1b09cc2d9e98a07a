from pathlib import Path

import pytest

from playout.bench import run
from playout.reports import summarize

BOTS = Path(__file__).resolve().parents[2] / "examples/compiled/tactical.py"


@pytest.mark.parametrize(("lifted", "built_in"), [("tactical", "tactical"), ("anything", "random")])
def test_lifted(ratio, tmp_path, lifted, built_in):
    """Each plays itself on one core. The clock covers playing and storing, not compiling."""
    for name, spec in ("ours", f"{BOTS}:{lifted}"), ("peer", built_in):
        run("connect_four", spec, games="15M", jobs=1, out=tmp_path / name, report=False)
    ours, peer = (summarize(tmp_path / name).row(0, named=True) for name in ("ours", "peer"))
    assert (ours["wins"], ours["draws"]) == (peer["wins"], peer["draws"])
    rates = ours["games_per_second"], "built in", peer["games_per_second"]
    ratio(f"Connect four, lifted {built_in}", *rates, 0.5)
