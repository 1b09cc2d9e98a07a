"""Grades as text, in each of the summary's formats."""

import io
import json
import shutil
import textwrap
from collections.abc import Iterator
from typing import Any

from ...reports.wording.digits import Shown, counted, percent
from ...reports.wording.text_table import NOTHING, TextTable
from ...reports.wording.user_text import for_latex, for_markdown, printable
from ._tree import GameTree, Line
from .grades import Grade, Grading
from .marks import Count, Mistake
from .records import NESTED, records
from .walk import Loss, Walked

_MOST_DRAWN = 4  # strategies; with more, their mistakes are listed without boards
_RESULTS = {1: "a win", 0: "a draw", -1: "a loss"}
_LEGEND = "A mistake turns a win into less, or a draw into a loss. Brackets hold 95% intervals."


def render(grading: Grading, form: str) -> str:
    if form == "json":
        return json.dumps(records(grading), indent=2)
    if form == "csv":
        return _csv(grading)
    from ...reports.output.summary_text import latex_table, markdown_table

    grades = sorted(grading.grades, key=_rank)
    title, table = _title(grading), _table(grading, grades)
    if form == "table":
        return _terminal(grading, grades, title, table)
    sentences = [
        f"{each.label}: {sentence}"
        for each in grades
        for sentence in (
            *_findings(grading, each),
            *(_mistake(grading.tree, mistake) for mistake in each.marks.simplest),
        )
    ]
    if form == "markdown":
        points = "\n".join(f"- {for_markdown(each)}" for each in sentences)
        blocks = f"## {for_markdown(title)}", markdown_table(table), points, _LEGEND
        return "\n\n".join(filter(None, blocks))
    comments = (f"% {for_latex(each)}" for each in sentences)
    floating = latex_table(table, f"{title}. {_LEGEND}")
    return "\n".join(["% Needs \\usepackage{booktabs}.", floating, *comments])


def _csv(grading: Grading) -> str:
    import polars as pl

    from ...reports.output.csv_text import csv_text

    rows = [{k: v for k, v in record.items() if k not in NESTED} for record in records(grading)]
    for row in rows:
        if (line := row["losing_line"]) is not None:
            row["losing_line"] = " ".join(map(str, line))
    return csv_text(pl.DataFrame(rows, infer_schema_length=None)).rstrip("\n")


def _terminal(grading: Grading, grades: list[Grade], title: str, table: TextTable) -> str:
    from rich.console import Console

    from ...reports.output.terminal_table import print_table

    width, drawn = shutil.get_terminal_size((100, 25)).columns, io.StringIO()
    print_table(Console(file=drawn, width=width, height=25, color_system=None), table)

    def wrapped(sentence: str, indent: str = "  ") -> list[str]:
        """A position is never broken, so that it can be pasted."""
        style: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
        style |= {"initial_indent": indent, "subsequent_indent": indent * 2}
        return textwrap.wrap(printable(sentence), max(width, 20), **style)

    lines = [*wrapped(title, ""), "", *drawn.getvalue().splitlines()]
    for grade in grades:
        own = [line for each in _findings(grading, grade) for line in wrapped(each)]
        own += ["  Its simplest mistakes:"] * bool(grade.marks.simplest)
        for mistake in grade.marks.simplest[: None if len(grades) <= _MOST_DRAWN else 1]:
            own += wrapped(_mistake(grading.tree, mistake))
            if len(grades) <= _MOST_DRAWN and mistake is grade.marks.simplest[0]:
                own += [
                    f"      {printable(row)}" for row in grading.tree.picture(mistake.puzzle.node)
                ]
        lines += ["", printable(grade.label), *own] if own else []
    return "\n".join(line.rstrip() for line in [*lines, "", *wrapped(_LEGEND, "")])


def _rank(grade: Grade) -> tuple[bool, float]:
    rate = grade.marks.total.rate
    return bool(grade.problem), rate.value if rate else 1


def _title(grading: Grading) -> str:
    size = counted(len(grading.puzzles), "position")
    if grading.file:
        return f"{grading.game}: {size} from {grading.file.name}"
    return f"{grading.game}: {size} in which a mistake is possible, from seed {grading.seed}"


def _table(grading: Grading, grades: list[Grade]) -> TextTable:
    """A column that would say nothing is left out."""
    columns = {
        "Strategy": [Shown(each.label) for each in grades],
        "Mistakes": [_mistakes(each, len(grading.puzzles)) for each in grades],
        "Rate": [_rate(each.marks.total) for each in grades],
    }
    if len(stages := grades[0].marks.stages) > 1:
        for stage in stages:
            span = f"Moves {stage[0]}-{stage[-1]}" if len(stage) > 1 else f"Move {stage[0]}"
            columns[span] = [_rate(each.marks.stages[stage]) for each in grades]
    if any(each.marks.faults for each in grades):
        columns["Faults"] = [Shown(f"{sum(map(len, g.marks.faults.values())):,}") for g in grades]
    if any(each.walked for each in grades):
        columns["Every line"] = [_verdict(each.walked) for each in grades]
    return TextTable(tuple(columns), tuple(zip(*columns.values(), strict=True)))


def _mistakes(grade: Grade, positions: int) -> Shown:
    asked, mistakes = grade.marks.total
    return Shown(f"{mistakes:,}", f"of {asked:,}" * (asked < positions)) if asked else NOTHING


def _rate(count: Count) -> Shown:
    return percent(rate) if (rate := count.rate) else NOTHING


def _verdict(walked: Walked | None) -> Shown:
    if not walked:
        return NOTHING
    if walked.shortest:
        return Shown("beaten")
    return Shown("never loses") if walked.is_proof else Shown("unbeaten", "(no proof)")


def _findings(grading: Grading, grade: Grade) -> Iterator[str]:
    tree, walked = grading.tree, grade.walked
    if grade.problem:
        yield grade.problem
    for kind, puzzles in grade.marks.faults.items():
        where = f'{counted(len(puzzles), "position")}, such as "{puzzles[0].text}"'
        yield f"It forfeits by {kind.cause} in {where}. Each counts as a mistake."
    if not walked:
        if tree.may_be_walked and grade.marks.total.positions:
            yield "An opponent has too many lines against it to walk them all."
        return
    if walked.shortest:
        yield f"The shortest game that beats it: {_loss(tree, walked.shortest)}."
        if not walked.avoidable:
            yield "Best play loses from there too, and it loses no game that best play would save."
        elif walked.avoidable != walked.shortest:
            yield (
                "Best play loses from there too. The shortest that it need not lose: "
                f"{_loss(tree, walked.avoidable)}."
            )
    else:
        seats = ", from either seat" * (tree.game.players == 2)
        starts = f", in {counted(walked.starts, 'start')}" * tree.starts_at_random
        yield f"It {'never loses' if walked.is_proof else 'lost no line'}{seats}{starts}."
    fixed = "It is deterministic" + " (other seeds gave the same moves)" * walked.is_tested
    if not walked.deterministic:
        cause = "may depend on the clock" if grading.is_timed else "may vary"
        yield f"Its moves {cause}, so this is no proof: another try may go otherwise."
    elif walked.is_proof:
        yield f"{fixed}, so this is a proof."
    else:
        yield f"{fixed}, but this is no proof: {walked.gap}."


def _loss(tree: GameTree[Any], loss: Loss) -> str:
    parts = [f'from "{tree.text(Line(loss.line.start))}"'] * tree.starts_at_random
    parts += [", ".join(map(tree.name, loss.line.moves)) or "no move"]
    parts += [f"and then it forfeits by {loss.fault.cause}"] if loss.fault else []
    seat = f" (it plays {('first', 'second')[loss.seat]})" * (tree.game.players == 2)
    return ", ".join(parts) + seat


def _mistake(tree: GameTree[Any], mistake: Mistake) -> str:
    harm = f"turns {_RESULTS[mistake.before]} into {_RESULTS[mistake.after]}"
    if mistake.depth:
        harm = "misses a win in one" if mistake.depth == 1 else "loses at once"
    best = " or ".join(map(tree.name, mistake.best_moves[:9]))
    return (
        f'In "{mistake.puzzle.text}" it plays {tree.name(mistake.move)}, which {harm}: play {best}.'
    )
