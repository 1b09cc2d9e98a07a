"""A run's results as a small piece of HTML, for a notebook's cell."""

from collections.abc import Iterable

from markupsafe import Markup

from ..analysis.run_analysis import Analysis
from ..wording.cautions import run_warnings
from ..wording.tables import ranking_table, size_of
from ..wording.verdicts import verdicts


def notebook_html(analysis: Analysis) -> str:
    parts = [_each("p", run_warnings(analysis))]
    for game in analysis.games:
        table = ranking_table(game)
        rows = [_each("th", table.headings), *(_each("td", map(str, row)) for row in table.rows)]
        parts += [_each("h4", [f"{game.game.label} ({size_of(game)})"])]
        parts += [_each("table", [_each("tr", rows)]), _each("ul", [_each("li", verdicts(game))])]
    return str(Markup("\n").join(parts))


def _each(tag: str, contents: Iterable[str]) -> Markup:
    """Plain text is escaped, and `Markup` is not."""
    return Markup().join(Markup("<{0}>{1}</{0}>").format(tag, content) for content in contents)
