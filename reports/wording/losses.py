"""Why strategies lose, in sentences and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.game_results import GameResults
from ..analysis.losses.lost_games import Losses
from ..analysis.losses.lost_words import Feature
from ..analysis.losses.openings import Opening, Openings
from ..analysis.marks import Player, players_of
from ..analysis.results import Result
from ..folder.manifest import Entry
from .digits import Shown, counted
from .tables import capitalized, players
from .text_table import NOTHING, TextTable

_WORDS_WITH = {
    "shorter": "of up to {} letters",
    "longer": "of {} letters or more",
    "letter": 'with "{}"',
    "start": 'that start with "{}"',
    "ending": 'that end in "{}"',
    "double": "with a doubled letter",
}


@dataclass(frozen=True)
class Explained:
    """A table of the report, and how to read it."""

    title: str
    table: TextTable
    caption: str
    is_main: bool = True  # else it is folded away


def loss_sentences(game: GameResults, most: int, *, briefly: bool = False) -> list[str]:
    """For users' bots first, and then from the best strategy down."""
    found = [(each.matchup.strategy, _on_words(game, each, briefly)) for each in game.ranked]
    for player in _players(game):
        found.append((player.entry, _on_judged(player) or _on_forfeits(player)))
    found.sort(key=lambda each: not each[0].is_bot)
    return [sentence for _, sentence in found if sentence][:most]


def loss_tables(game: GameResults) -> list[Explained]:
    everyone = _players(game)
    found = [_judged_table(everyone), _forfeit_table(everyone), _words_table(game)]
    if game.openings:
        found += _opening_tables(game.openings, game.traits.deal_name, everyone)
    return [each for each in (*found, _pairs_table(game)) if each.table.rows]


def _players(game: GameResults) -> list[Player]:
    """The best first."""
    ratings = game.round_robin.ratings if game.round_robin else ()
    in_order: list[Entry] = [each.player for each in ratings]
    in_order += [result.matchup.strategy for result in game.ranked]
    ranks = {entry.key: rank for rank, entry in reversed(list(enumerate(in_order)))}
    return sorted(players_of(game.ranked), key=lambda p: ranks.get(p.entry.key, len(in_order)))


def _judged_losses(player: Player) -> tuple[Losses, int]:
    """And the judged games that it played, twice where it had both sides."""
    sides = [each.result.judged[each.side] for each in player.sides if each.result.judged]
    return sum((each.losses for each in sides), Losses()), sum(each.games for each in sides)


def _dealer(everyone: Sequence[Player]) -> str:
    """What decided a game that was lost from its start."""
    results = [result for player in everyone for result in player.results if result.judged]
    if any(each.judged[0].has_opening for each in results):
        return "opening"
    has_deals = any(not each.matchup.opponent or (each.variety.deals or 1) > 1 for each in results)
    return "deal" if has_deals else "seat"


def _on_judged(player: Player) -> str:
    losses, games = _judged_losses(player)
    if not losses.total:
        return ""
    counts = {
        f"threw away {{}} ({_when(losses)})": losses.thrown,
        f"was dealt {{}} by the {_dealer([player])}": losses.dealt,
        "forfeited {}": losses.forfeited,
    }
    parts = [
        how.format(f"{count:,}" if count < losses.total else "all" if count > 1 else "it")
        for how, count in counts.items()
        if count
    ]
    parts = [part.replace("away it", "it away") for part in parts]
    lost = f"{player.entry.label} lost {losses.total:,} of {counted(games, 'judged game')}"
    return f"{lost}: it {', '.join(parts[:-1])}{' and ' * bool(parts[1:])}{parts[-1]}."


def _when(losses: Losses) -> str:
    if len(losses.thrown_at) < 2:
        return f"at move {losses.thrown_by(1)}"
    [(move, times)] = losses.thrown_at.most_common(1)
    if 2 * times > losses.thrown:
        return f"{times:,} at move {move}"
    return f"half by move {losses.thrown_by(0.5)}"


def _lost(player: Player) -> int:
    return sum(side.record[2] for side in player.sides)


def _on_forfeits(player: Player) -> str:
    if not (forfeits := player.forfeits.total()):
        return ""
    lost = _lost(player)
    return f"{player.entry.label} lost {counted(lost, 'game')}, {forfeits:,} of them by forfeit."


def _on_words(game: GameResults, result: Result, briefly: bool) -> str:
    if not (features := result.lost_features):
        return ""
    first, *others = features
    plural = f"{game.traits.deal_name}s"
    usual = "the others" if first.kind in ("shorter", "longer") else f"all {plural} as long"
    sentence = (
        f"{result.matchup.strategy.label} loses {_share(first.lost)} of {plural} {_having(first)}, "
        f"and {_share(first.usual)} of {usual}."
    )
    if briefly or not others:
        return sentence
    return f"{sentence} Also hard for their length: {plural} {', or '.join(map(_having, others))}."


def _having(feature: Feature) -> str:
    return _WORDS_WITH[feature.kind].format(feature.text)


def _share(share: float) -> str:
    """Two figures, and only all and none show as 100% and 0%."""
    if 0.995 <= share < 1:
        return "over 99%"
    return "under 0.01%" if 0 < share < 1e-4 else f"{100 * share:.{3 if share == 1 else 2}g}%"


def _judged_table(everyone: Sequence[Player]) -> Explained:
    rows = []
    for player in everyone:
        losses, games = _judged_losses(player)
        early, middle, late = map(losses.thrown_by, (0.25, 0.5, 0.75))
        when = Shown(str(middle), f"({early} to {late})" * (early < late))
        counts = games, losses.total, losses.dealt, losses.forfeited, losses.thrown
        cells = (Shown(f"{count:,}") for count in counts)
        if games:
            rows.append((Shown(player.entry.label), *cells, when if losses.thrown else NOTHING))
    dealt = f"By the {_dealer(everyone)}"
    headings = "Strategy", "Judged games", "Lost", dealt, "Forfeited", "Thrown away", "At move"
    return Explained(
        "How the judged games were lost",
        TextTable(headings, tuple(rows)),
        f"{dealt}: it never had better than a loss, against perfect play. Thrown away: by its last "
        "move from a position that was not lost. That move's number counts both sides' moves, and "
        "is the median, with the middle half in brackets. A game against itself counts twice.",
    )


def _forfeit_table(everyone: Sequence[Player]) -> Explained:
    rows = tuple(
        (Shown(player.entry.label), *(Shown(f"{n:,}") for n in (lost, forfeits, lost - forfeits)))
        for player in everyone
        if (forfeits := player.forfeits.total()) and (lost := _lost(player))
    )
    table = TextTable(("Strategy", "Lost", "Forfeited", "In play"), rows)
    return Explained("Forfeits", table, "Over all of its games.")


def _words_table(game: GameResults) -> Explained:
    plural = f"{game.traits.deal_name}s"
    rows = tuple(
        (
            Shown(players(result)),
            Shown(_having(each)),
            Shown(f"{each.words:,}"),
            Shown(_share(each.lost)),
            Shown(_share(each.usual)),
        )
        for result in game.ranked
        for each in result.lost_features
    )
    return Explained(
        f"What the lost {plural} have in common",
        TextTable(("Strategy", capitalized(plural), "How many", "Lost", "Usually"), rows, 2),
        f"Usually: the share lost of the other lengths, or for a spelling, of all {plural} of the "
        "same lengths. Each row is beyond chance, allowing for all that were tried.",
        is_main=len(rows) <= 8,
    )


def _opening_tables(openings: Openings, name: str, everyone: Sequence[Player]) -> list[Explained]:
    def cells(opening: Opening) -> tuple[Shown, ...]:
        return Shown(opening.text), Shown(_share(opening.score)), Shown(f"{opening.games:,}")

    luck = f"The ends of {counted(openings.met, name)} are partly luck, most of all with few games."
    seats = TextTable(
        (capitalized(name), "First player's score", "Games"),
        tuple(map(cells, reversed(openings.first_player))),
    )
    worst = {entry.key: its_worst for entry, its_worst in openings.worst}
    rows = tuple(
        (Shown(player.entry.label), *cells(opening))
        for player in everyone
        for opening in worst.get(player.entry.key, ())
    )
    own = TextTable(("Strategy", capitalized(name), "Score", "Games"), rows, text_columns=2)
    return [
        Explained(f"The best and worst {name}s for the first player", seats, luck, False),
        Explained(
            f"Each strategy's worst {name}s", own, f"From both seats. {luck}", len(rows) <= 6
        ),
    ]


def _pairs_table(game: GameResults) -> Explained:
    """Only where the deals differ."""
    name = game.traits.deal_name
    rows = tuple(
        (Shown(players(each)), *(Shown(_share(count / sum(each.pairs))) for count in each.pairs))
        for each in game.ranked
        if sum(each.pairs) and (each.variety.deals or 1) > 1
    )
    return Explained(
        f"Results by {name}",
        TextTable(("Matchup", "Won both", "Lost both", "Same seat won", "With a draw"), rows),
        f"Each {name} is played twice, with the seats swapped. Where the same seat won both games, "
        f"the {name} or luck outweighed the players. Results are for the first named.",
        is_main=len(rows) <= 6,
    )
