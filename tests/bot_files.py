"""Bots written to the working folder, and runs of them."""

from pathlib import Path
from textwrap import dedent

from playout.bench import run as run_with_report


def write(name, text):
    Path(name).write_text(dedent(text), encoding="utf-8")


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1} | options)


def hangman_on(*words):
    """With `exact`, game k is on the k-th word, as long as they are in order."""
    write("words.txt", "\n".join(words))
    return "hangman(words=words.txt)"
