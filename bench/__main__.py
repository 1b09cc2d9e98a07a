"""`python -m playout.bench` is the `playout` command."""

from .cli import main

if __name__ == "__main__":
    main()
