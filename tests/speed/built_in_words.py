"""Writes the built-in word list to words.txt, so that a peer can read it without Playout."""

from pathlib import Path

from playout.bench import run
from playout.reports import load

if __name__ == "__main__":
    games = load(run("hangman", "alphabetical", exact=True, jobs=1, report=False).folder)
    Path("words.txt").write_text("\n".join(games.select("word").collect()["word"].sort()))
