"""A run's results as a small piece of HTML, for a notebook's cell."""

from collections.abc import Iterable

from markupsafe import Markup

from ..analysis.run_analysis import Analysis
from ..wording.answers import answer
from ..wording.cautions import run_warnings
from ..wording.roster import rankings, roster_table
from ..wording.tables import ranking_table, size_of
from ..wording.text_table import TextTable
from ..wording.tournaments import ratings_table


def notebook_html(analysis: Analysis) -> str:
    parts = []
    for title, size, lines in rankings(analysis.roster) if analysis.is_class else ():
        parts += [_each("h4", [f"{title} ({size})"]), _table(roster_table(lines))]
    parts.append(_each("p", run_warnings(analysis)))
    for game in analysis.games:
        parts += [_each("h4", [f"{game.game.label} ({size_of(game)})"])]
        table = ratings_table(game.round_robin) if game.round_robin else ranking_table(game)
        parts += [_table(table), _each("ul", [_each("li", answer(game))])]
    return str(Markup("\n").join(parts))


def _table(table: TextTable) -> Markup:
    rows = [_each("th", table.headings), *(_each("td", map(str, row)) for row in table.rows)]
    return _each("table", [_each("tr", rows)])


def _each(tag: str, contents: Iterable[str]) -> Markup:
    """Plain text is escaped, and `Markup` is not."""
    return Markup().join(Markup("<{0}>{1}</{0}>").format(tag, content) for content in contents)
