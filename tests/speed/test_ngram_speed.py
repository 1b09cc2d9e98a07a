from playout.bench import run


def test_ngram_on_unseen_words(table, tmp_path):
    game = "hangman(holdout=0.1, lives=6)"
    row = run(game, "ngram", exact=True, jobs=1, out=tmp_path, report=False).summary.row(
        0, named=True
    )
    assert row["games"] == 6350
    rate = row["games_per_second"]
    figure = f"wins {row['score']:.1%}"
    table(
        "Hangman, ngram",
        f"{rate:,.0f}/s",
        "",
        figure,
        "at least 100/s, 81%",
        rate >= 100 and row["score"] >= 0.81,
    )
