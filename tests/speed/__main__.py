"""`make speed`: times each row and prints the tables. A wrong result fails; no time does."""

import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

import click
import sources
from rate_rows import RATE_ROWS
from rounds import measure_row
from row import WrongResult
from tables import tables
from time_rows import TIME_ROWS
from wait_rows import WAIT_ROWS

ROWS = RATE_ROWS + WAIT_ROWS + TIME_ROWS


@click.command(help=__doc__)
@click.argument("only", nargs=-1)
@click.option("--against", metavar="REVISION", help="A commit to run each row on as well.")
@click.option("--rounds", type=click.IntRange(min=1), help="In place of each row's own number.")
def main(only, against, rounds):
    rows, measured, failures = chosen(only), [], []
    with tempfile.TemporaryDirectory(prefix="playout-speed-") as scratch:
        timed = [sources.working_tree(Path(scratch, "now"))]
        if against:
            timed.append(sources.commit(against, Path(scratch, "then")))
        try:
            for row in rows:
                try:
                    measured.append((row, measure_row(row, timed, rounds or row.rounds)))
                except WrongResult as error:
                    failures.append(f"FAILED {error}")
                except CalledProcessError as error:
                    failures.append(f"FAILED {row.name}: {error}\n{error.stderr}")
        finally:  # Ctrl-C keeps the rows that are done
            print(f"\n{tables(measured, *timed)}\n")
            for failure in failures:
                print(failure, file=sys.stderr)
    sys.exit(1 if failures else 0)


def chosen(words):
    """The rows whose names hold one of the words, less those whose files are missing."""
    names = [row.name for row in ROWS]
    for word in words:
        if not any(word in name for name in names):
            raise click.UsageError(f"No row's name holds {word!r}. They are: {', '.join(names)}.")
    rows = []
    for row in ROWS:
        if not words or any(word in row.name for word in words):
            if missing := [path for path in row.needs if not path.exists()]:
                print(f"{row.name}: skipped, since {missing[0]} is missing", file=sys.stderr)
            else:
                rows.append(row)
    return rows


if __name__ == "__main__":
    main()
