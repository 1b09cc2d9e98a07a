"""What a summary says of each game, in any of the formats for people."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..analysis.game_results import GameResults
from ..analysis.roster import Roster
from ..analysis.standings import standings_of
from ..folder.tuning import Tuning
from ..wording.answers import answer, headline, order_line
from ..wording.digits import counted
from ..wording.losses import loss_sentences
from ..wording.roster import narrow_roster, rankings, roster_table
from ..wording.tables import (
    blunder_table,
    differences_table,
    ranking_table,
    settings_table,
    size_of,
)
from ..wording.text_table import TextTable
from ..wording.tournaments import cross_table, ratings_table, tournament_sentences
from ..wording.tuning import parameter_table, to_paste
from ..wording.verdicts import MOST_VERDICTS, verdicts
from .summary import ratings_of

INDENT = "  "
_MOST_GAMES_IN_FULL = 3  # in the terminal's overview: with more, each has only its answer
_MOST_RANKED, _MOST_BLUNDER_ROWS, _MOST_LOSS_SENTENCES = 12, 4, 4  # of one game there
_MOST_ROWS = 40  # of its table of a game's settings
_MOST_SETTINGS = 8  # of one game, each with a section of its own there


@dataclass(frozen=True)
class Section:
    title: str
    size: str
    notes: Sequence[str]
    tables: Sequence[TextTable]
    sentences: Sequence[str]
    spec: str = ""  # to paste
    is_cut: bool = False  # --detail has more
    is_compact: bool = False  # sentences only, indented under the title


def roster_sections(roster: Roster, is_narrow: bool) -> list[Section]:
    sections = []
    for title, size, lines in rankings(roster):
        table, problems = narrow_roster(lines) if is_narrow else (roster_table(lines), [])
        sections.append(Section(title, size, (), [table], problems))
    return sections


def full_section(game: GameResults, view: str) -> Section:
    tables: list[TextTable] = []
    sentences: list[str] = []
    if view == "differences":
        tables = [differences_table(game), differences_table(game, points=True)]
        sentences = ["Verdicts allow for the number of comparisons (Holm); intervals do not."]
    if view == "matchups":
        tables, sentences = [ranking_table(game), blunder_table(game)], verdicts(game)
    rated = ratings_of(game) if view == "ratings" else game.tournament if game.round_robin else None
    if rated and view != "differences":
        tables += [ratings_table(rated), *([] if rated.is_gauntlet else [cross_table(rated)])]
        sentences = list(dict.fromkeys([*sentences, *tournament_sentences(rated)]))
    tables = [table for table in tables if table.rows]
    return Section(game.game.label, size_of(game), game.traits.notes, tables, sentences)


def tuning_sections(tuning: Tuning, games: Sequence[GameResults]) -> list[Section]:
    if not (answer := tuning.answer):
        return []
    size, table = f"{counted(answer.games, 'game')} in all", parameter_table(answer)
    return [
        Section(f"Tuned for {tuning.game}", size, (), [table], (), to_paste(answer)),
        *(
            Section("On fresh deals", size_of(game), game.traits.notes, [ranking_table(game)], ())
            for game in games
        ),
    ]


def _answer_section(game: GameResults) -> Section:
    if game.round_robin:
        tables = [ratings_table(game.round_robin)]
    else:
        tables = [ranking_table(game, most=_MOST_RANKED)]
    blunders = blunder_table(game)
    if 0 < len(blunders.rows) <= _MOST_BLUNDER_ROWS:
        tables.append(blunders)
    sentences, losses = answer(game), loss_sentences(game, _MOST_LOSS_SENTENCES + 1)
    is_cut = (
        bool(
            game.round_robin or losses[_MOST_LOSS_SENTENCES:] or blunders.rows[_MOST_BLUNDER_ROWS:]
        )
        or tables[0].size > _MOST_RANKED
        or not set(verdicts(game)) <= set(sentences)
    )
    return Section(
        game.game.label,
        size_of(game),
        game.traits.notes,
        [_first_rows(each, _MOST_RANKED) for each in tables],
        [*sentences, *losses[:_MOST_LOSS_SENTENCES]],
        is_cut=is_cut,
    )


def _detail_section(game: GameResults) -> Section:
    whole = full_section(game, "matchups")
    sentences = [*whole.sentences, *loss_sentences(game, MOST_VERDICTS)]
    return replace(whole, sentences=sentences)


def _one_answer(game: GameResults, width: int) -> Section:
    """For a run of many games, whose tables would fill screens."""
    rankings = standings_of(game)
    order = [order_line(rankings[0], width - len(INDENT))] if len(rankings) == 1 else []
    sentences = [headline(game, answer(game)), *order, *loss_sentences(game, 1, briefly=True)]
    return Section(game.game.label, size_of(game), (), (), sentences, is_cut=True, is_compact=True)


def _first_rows(table: TextTable, most: int) -> TextTable:
    return replace(table, rows=table.rows[:most], left_out=max(0, table.size - most))


def overview(games: Sequence[GameResults], detail: bool, width: int) -> list[Section]:
    """A section for each setting of a game, or one for them all if there are many."""
    by_name: dict[str, list[GameResults]] = defaultdict(list)
    for game in games:
        by_name[game.game.name].append(game)
    sections: list[Section] = []
    for name, settings in by_name.items():
        if detail or len(settings) <= _MOST_SETTINGS:
            is_many = len(games) > _MOST_GAMES_IN_FULL
            brief = partial(_one_answer, width=width) if is_many else _answer_section
            sections += map(_detail_section if detail else brief, settings)
            continue
        matchups = counted(sum(len(game.ranked) for game in settings), "matchup")
        size = f"{len(settings):,} settings, {matchups}"
        leaders = [max(g.ranked, key=lambda r: r.score.value if r.score else -1) for g in settings]
        heading = "Setting" + ", and its highest score" * any(g.ranked[1:] for g in settings)
        table = _first_rows(settings_table(leaders, heading), _MOST_ROWS)
        sections.append(Section(name, size, (), [table], (), is_cut=True))
    return sections
