"""In an editable install, this makes the checkout's four folders the package `playout`."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[2])]
