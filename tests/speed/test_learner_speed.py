from commands import playout_json
from measuring import cost


def test_a_million_games_against_random(table, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYOUT_CACHE", str(tmp_path / "cache"))  # its table is 200 MB
    monkeypatch.chdir(tmp_path)
    learner, against = 'learner(database="bot.sqlite")', ("--against", "random")
    cost(["train", "connect_four", 'learner(database="compile.sqlite")', "--games", 2])

    spent = cost(["train", "connect_four", learner, "--games", "1M", *against])
    figure = f"{spent.seconds:.0f} s, {spent.megabytes:.0f} MB"
    met = spent.seconds < 60 and spent.megabytes < 1500
    table("Training learner, 1M games", "", "", figure, "under 60 s, 1,500 MB", met)

    spent = cost(["run", "connect_four", learner, *against, "--games", "200k", "--out", "run"])
    figure = f"{spent.megabytes:.0f} MB"
    table("A run of that learner", "", "", figure, "at most 600 MB", spent.megabytes <= 600)

    [result] = playout_json("summary", "run")
    assert result["games"] == 200_000 and result["forfeits"] == 0
    score = result["score"]
    table("Its score against random", "", "", f"{score:.1%}", "at least 78%", score >= 0.78)
    for large in [*tmp_path.rglob("*.sqlite"), *tmp_path.rglob("*.npy")]:
        large.unlink()
