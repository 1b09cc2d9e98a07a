import io

import numpy as np
import polars as pl
import pytest

from playout.reports.folder import chunks, manifest


class RunFolder:
    """Builds a run folder from given outcomes, with no game played."""

    def __init__(self, path):
        self.path = path
        self.matchups = []
        self.amendments = {}
        path.mkdir(parents=True)

    @staticmethod
    def entry(name, deterministic=False, label=None, **parameters):
        return manifest.Entry(name, name, label or name, parameters, deterministic=deterministic)

    @staticmethod
    def bot(name, arguments="", label=None, **fields):
        spec, inputs = name + arguments, {"code/bot.py": "inputs/0/bot.py"}
        parameters = {"given": arguments} if arguments else {}
        return manifest.Entry(name, spec, label or spec, parameters, inputs=inputs, **fields)

    def amend(self, **fields):
        """Of the manifest."""
        self.amendments |= fields
        commands = ("playout run game",)
        whole = manifest.Manifest(0, "outcomes", tuple(self.matchups), commands, **self.amendments)
        (self.path / manifest.FILE_NAME).write_text(whole.to_json(), encoding="utf-8")

    def words(self, words):
        """The traits of a word game with this list."""
        table = pl.DataFrame({"word": words}).with_row_index("word_index")
        table = table.with_columns(word_length=pl.col("word").str.len_chars())
        table.write_parquet(self.path / "words.parquet")
        breakdowns = (
            manifest.Breakdown("score", "word_length", "Wins by word length", "word length"),
            manifest.Breakdown("hardest", "word", "Hardest words", "word"),
        )
        return manifest.Traits(False, ("All words are known.",), breakdowns, "words.parquet")

    def add(
        self,
        strategy,
        outcomes,
        opponent=None,
        *,
        game="game",
        planned=None,
        exact=False,
        traits=None,
        retirement=None,
        chunk=1000,
        fingerprints=range(1000),
        **columns,
    ):
        """Adds a matchup, and returns its chunks."""
        game, strategy, opponent = (
            self.entry(each) if isinstance(each, str) else each
            for each in (game, strategy, opponent)
        )
        number, games = len(self.matchups), len(outcomes)
        traits = traits or manifest.Traits()
        matchup = manifest.Matchup(
            number, game, strategy, opponent, planned or games, exact, traits, retirement
        )
        self.matchups.append(matchup)
        self.amend()

        index = np.arange(games)
        rows = {"matchup": np.full(games, number), "game_index": index, "outcome": outcomes}
        rows |= {"turns": np.full(games, 7), "forfeit": np.zeros(games)} | columns
        if opponent:
            rows["strategy_first"] = index % 2 == 0
        types = {"matchup": pl.Int32, "outcome": pl.Int8, "turns": pl.Int16, "forfeit": pl.Int8}
        table = pl.DataFrame(rows).cast(types)
        folder = chunks.chunk_folder(self.path, matchup)
        for start in range(0, games, chunk):
            stop = min(games, start + chunk)
            size, sides = stop - start, 2 if opponent else 1
            notes = chunks.ChunkNotes(
                seconds=size / 1000,
                thinking=[size * 2e-6, size * 6e-3][:sides],
                moves=[size, 2 * size][:sides],
                fingerprints=list(fingerprints[start:stop]) if opponent else [],
            )
            content = io.BytesIO()
            table[start:stop].write_parquet(content, metadata={"playout": notes.to_json()})
            folder.mkdir(parents=True, exist_ok=True)
            name = chunks.chunk_name(start, stop, content.getvalue())
            (folder / name).write_bytes(content.getvalue())
        return chunks.list_chunks(self.path, matchup)


@pytest.fixture
def run(tmp_path):
    return RunFolder(tmp_path / "résumé [1] a=b {x}")


@pytest.fixture
def rng():
    return np.random.default_rng(0)
