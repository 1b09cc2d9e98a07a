"""A data frame as CSV that a spreadsheet can open safely."""

import csv
import io

import polars as pl

from ..wording.user_text import for_spreadsheet


def csv_text(frame: pl.DataFrame) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [frame.columns, *frame.iter_rows()]:
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()
