import os
import shutil

from measuring import SHORT_ROUNDS, cost


def test_scrabble(race, stored, table, shared):
    game = f"scrabble(words={shared}/data/scrabble/enable1.txt)"
    rate, _ = race(stored(game, "highest_score", 800), lambda: 1, SHORT_ROUNDS)
    peer = "MAGPIE, quoted: 320/s to 550/s"
    table(
        "Scrabble, highest_score",
        f"{rate:,.0f}/s",
        peer,
        f"{rate / 550:.2f}x its best",
        "at least 320/s",
        rate >= 320,
    )


def test_building_the_word_map(table, shared, tmp_path):
    """Each figure is a whole command that plays two games."""
    game = f"scrabble(words={shared}/data/scrabble/enable1.txt)"
    command = "run", game, "highest_score", "--games", 2, "--no-report"
    options = {"env": os.environ | {"PLAYOUT_CACHE": str(tmp_path / "cache")}, "cwd": tmp_path}
    cold = cost(command, **options)
    shutil.rmtree(tmp_path / "cache" / "tables")
    built = cost(command, **options)
    met = built.seconds <= 20 and built.megabytes <= 1000
    table("Building ENABLE's word graph", "", "", str(built), "at most 20 s, 1,000 MB", met)
    table("  with Scrabble's first compilation", "", "", str(cold), "", True)
