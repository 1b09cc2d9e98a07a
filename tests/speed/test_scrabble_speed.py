import os

from measuring import cost


def test_scrabble(race, stored, table, shared):
    game = f"scrabble(words={shared}/data/scrabble/enable1.txt)"
    rate, _ = race(stored(game, "highest_score", 2500), lambda: 1)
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
    game = f"scrabble(words={shared}/data/scrabble/enable1.txt)"
    command = "run", game, "highest_score", "--games", 2, "--no-report", "--out", tmp_path / "run"
    spent = cost(command, env=os.environ | {"PLAYOUT_CACHE": str(tmp_path / "cache")})
    figure, met = (
        f"{spent.seconds:.0f} s, {spent.megabytes:.0f} MB",
        spent.seconds <= 20 and spent.megabytes <= 1000,
    )
    table("Scrabble from cold: compile, build, play", "", "", figure, "at most 20 s, 1,000 MB", met)
