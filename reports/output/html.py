"""`report.html`: one file that opens offline."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..analysis.breakdowns import ByValue
from ..analysis.game_results import GameResults, GameSweep
from ..analysis.run_analysis import Analysis
from ..analysis.sweeps import Sweep
from ..analysis.tournament import Tournament
from ..charts import game_charts as charts
from ..charts.chart import Chart
from ..folder.tuning import Tuning
from ..folder.whole_file import write_whole
from ..wording import tables
from ..wording.answers import answer, headline
from ..wording.cautions import run_warnings
from ..wording.digits import Shown, counted
from ..wording.losses import Explained, loss_sentences, loss_tables
from ..wording.roster import LEGEND, rankings, roster_table
from ..wording.shell import replay_command
from ..wording.sweep_sentences import is_command
from ..wording.text_table import TextTable
from ..wording.tournaments import cross_table, ratings_table
from ..wording.tuning import parameter_table, to_paste, tuning_sentences
from ..wording.verdicts import MOST_SWEEPS, game_sweep_verdicts, verdicts
from .entry_parts import entry_parts
from .page import render_page
from .ranking_bars import RankingBars, ranking_bars
from .viewer import Viewer, Viewers

FILE_NAME = "report.html"
MOST_GAMES_IN_FULL = 12  # the others have no charts
MOST_SETTINGS = 12  # of a swept game, for each to have a part of its own
MOST_SETTINGS_IN_FULL = 3  # and for those parts to have charts
MOST_ROWS_UNFOLDED = 12
MOST_RANKED = 15  # rows of a ranking, with the rest folded away
MOST_LOSS_SENTENCES = 3


@dataclass(frozen=True)
class Hardest:
    title: str
    caption: str
    overall: TextTable
    for_each: TextTable


@dataclass(frozen=True)
class Section:
    """One game's part of the page."""

    title: str
    size: str
    is_solo: bool
    notes: tuple[str, ...]
    answer: str  # to be read alone
    sentences: list[str]
    verdicts: list[str]  # the others
    rankings: list[RankingBars]
    facts: list[tuple[str, Shown]]  # what would be charts of one row
    sweeps: list[tuple[str, list[Chart], bool]]  # by subject, and whether it is unfolded
    round_robin: Tournament | None
    ranking: TextTable
    differences: TextTable
    point_differences: TextTable
    speed: TextTable
    charts: list[Chart]
    loss_sentences: list[str]
    loss_tables: list[Explained]
    hardest: list[Hardest]
    blunders: TextTable
    viewer: Viewer

    @property
    def is_ranked(self) -> bool:
        """Else the table of results comes first."""
        return bool(self.rankings) or self.ranking.size > MOST_ROWS_UNFOLDED


@dataclass(frozen=True)
class SweepSection:
    """The part for all the settings of a swept game."""

    title: str
    size: str
    verdicts: list[str]
    charts: list[Chart]
    results: TextTable
    settings: list[Section]  # none, if they are many
    rankings: tuple[RankingBars, ...] = ()

    @property
    def answer(self) -> str:
        return " ".join(self.verdicts[:2])  # the first only says what was swept


@dataclass(frozen=True)
class AnswerGames:
    size: str
    notes: tuple[str, ...]
    table: TextTable


@dataclass(frozen=True)
class TuningSection:
    """All that the page has of a tuning. An unfinished one has only a sentence."""

    sentences: list[str]
    parameters: TextTable | None
    spec: str
    answer: list[AnswerGames]  # none, if the search came back to its start
    charts: list[Chart]


def write_report(analysis: Analysis) -> Path:
    path = analysis.folder / FILE_NAME
    write_whole(path, render_report(analysis).encode())
    return path


def render_report(analysis: Analysis) -> str:
    names = list(dict.fromkeys(game.game.name for game in analysis.games))
    roster, tuning = analysis.roster, analysis.tuning
    return render_page(
        "report.html.jinja",
        subject=f"tuning for {tuning.game}" if tuning else ", ".join(names),
        games=counted(sum(result.games for result in analysis.results), "game"),
        matchups=counted(len(analysis.results), "matchup"),
        manifest=analysis.manifest,
        folder=analysis.folder,
        warnings=run_warnings(analysis),
        tuning=tuning,
        tuning_section=tuning and _tuning_section(tuning, analysis),
        sections=[] if tuning else _sections(analysis),
        is_class=roster.is_class,
        rankings=rankings(roster),
        parts=entry_parts(analysis.folder, roster) if roster.has_bots and not tuning else {},
        roster_table=roster_table,
        roster_legend=LEGEND,
        is_command=is_command,
        cross_table=cross_table,
        ratings_table=ratings_table,
        replay_command=replay_command,
        most_unfolded=MOST_ROWS_UNFOLDED,
        most_ranked=MOST_RANKED,
        in_full=MOST_GAMES_IN_FULL,
    )


def _tuning_section(tuning: Tuning, analysis: Analysis) -> TuningSection:
    from ..charts.tuning_charts import tuning_charts  # and matplotlib

    answer = tuning.answer
    return TuningSection(
        sentences=tuning_sentences(tuning),
        # On a phone, the columns after the text ones are each shown with their heading.
        parameters=replace(parameter_table(answer), text_columns=1) if answer else None,
        spec=to_paste(answer) if answer else "",
        answer=[
            AnswerGames(
                tables.size_of(game), game.traits.notes, tables.ranking_table(game, detailed=True)
            )
            for game in analysis.games
        ],
        charts=tuning_charts(tuning),
    )


def _sections(analysis: Analysis) -> list[Section | SweepSection]:
    swept = {id(game): each for each in analysis.game_sweeps for game in each.games}
    viewers = Viewers(analysis.folder)
    sections: list[Section | SweepSection] = []
    for game in analysis.games:
        if not (sweep := swept.get(id(game))):
            sections.append(_section(game, viewers, in_full=len(sections) < MOST_GAMES_IN_FULL))
        elif game is sweep.games[0]:
            sections.append(_sweep_section(sweep, viewers))
    return sections


def _sweep_section(swept: GameSweep, viewers: Viewers) -> SweepSection:
    games = swept.games
    results = [result for game in games for result in game.ranked]
    size = counted(sum(result.games for result in results), "game")
    partial = "partial run: " * any(result.is_partial for result in results)
    in_full = len(games) <= MOST_SETTINGS_IN_FULL
    return SweepSection(
        title=f"{swept.sweep.subject} by {' and '.join(swept.sweep.own_axes)}",
        size=f"{partial}{size} at {len(games):,} settings",
        verdicts=game_sweep_verdicts(swept),
        charts=_sweep_charts(swept.sweep),
        results=tables.settings_table(results, "Setting", swept.sweep.measure),
        settings=[
            _section(game, viewers, in_full=in_full)
            for game in games
            if len(games) <= MOST_SETTINGS
        ],
    )


def _section(game: GameResults, viewers: Viewers, *, in_full: bool) -> Section:
    numbers = {result.matchup.number for result in game.ranked}
    sentences, bars = answer(game), ranking_bars(game)
    # The ranking's own chart is for --figures, unless there is no ranking to stand in for it.
    drawn = charts.game_charts(game)[bool(bars or not game.ranked[1:]) :] if in_full else []
    most = TextTable.MOST_ON_A_PAGE
    return Section(
        title=game.game.label,
        size=tables.size_of(game),
        is_solo=game.is_solo,
        notes=game.traits.notes,
        answer=headline(game, sentences),
        sentences=sentences,
        verdicts=[each for each in verdicts(game) if each not in sentences],
        rankings=bars,
        facts=[chart.fact for chart in drawn if chart.fact],
        sweeps=_sweeps(game) if in_full else [],
        round_robin=game.round_robin,
        ranking=tables.ranking_table(game, detailed=True, most=most),
        differences=tables.differences_table(game, most=most),
        point_differences=tables.differences_table(game, points=True, most=most),
        speed=tables.speed_table(game),
        charts=[chart for chart in drawn if not chart.fact],
        loss_sentences=loss_sentences(game, MOST_LOSS_SENTENCES),
        loss_tables=loss_tables(game),
        hardest=_hardest(game) if in_full else [],
        blunders=tables.blunder_table(game),
        viewer=viewers.of(numbers if in_full else ()),
    )


def _sweeps(game: GameResults) -> list[tuple[str, list[Chart], bool]]:
    """Two settings in a round robin have no chart: the ranking says as much."""
    sweeps = [each for each in game.sweeps if each.points[2:] or not game.round_robin]
    is_open = not (game.round_robin and sweeps[1:])
    return [(_sweep_title(each), _sweep_charts(each), is_open) for each in sweeps[:MOST_SWEEPS]]


def _sweep_charts(sweep: Sweep) -> list[Chart]:
    from ..charts.sweep_charts import sweep_charts  # and matplotlib, which most reports can spare

    return sweep_charts(sweep)


def _sweep_title(sweep: Sweep) -> str:
    return f"Settings of {'the opponent, ' * (sweep.role == 'opponent')}{sweep.subject}"


def _hardest(game: GameResults) -> list[Hardest]:
    together = "Over all the strategies together. " if len(game.ranked) > 1 else ""
    return [
        Hardest(
            breakdown.title,
            together + _hardest_caption(hardest),
            tables.hardest_table(breakdown, hardest),
            tables.hardest_for_each_table(breakdown, game.ranked[: charts.MOST_ROWS]),
        )
        for breakdown, hardest in game.hardest.items()
    ]


def _hardest_caption(hardest: ByValue) -> str:
    lost = (
        f"{hardest.never_scored:,} of the {hardest.values_met:,} that came up "
        f"{'was' if hardest.never_scored == 1 else 'were'} lost every time."
    )
    if not hardest.tied:
        return f"{lost} Among equal scores, the most played come first."
    scores = (hardest.rows["wins"] + hardest.rows["draws"] / 2) / hardest.rows["games"]
    listed = int((scores == scores[-1]).sum())
    which = "These" if listed == len(scores) else f"The last {listed}"
    subject = "The last ties" if listed == 1 else f"{which} tie"
    return (
        f"{lost} {subject} with {counted(hardest.tied, 'other')} not listed. "
        "Among equal scores the most played come first, and are no harder."
    )
