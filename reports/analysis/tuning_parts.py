"""A tuning's matchups: what people call their players, and which part each game belongs to."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import polars as pl

from ..folder.manifest import Entry, Manifest, Matchup
from ..folder.matchup_table import ROLES, matchup_table
from ..folder.tuning import ANSWER, SEARCH, Stretch, Tuning

BEST, START, TRIED = "best", "start", "the tuned strategy"


@dataclass(frozen=True)
class _Called(Entry):
    label_in_folder: str = ""

    @property
    def stored_label(self) -> str:
        return self.label_in_folder


def part_of(matchup: Matchup) -> tuple[str, int | None]:
    """Such as ("search", 2). The pilot has no stage."""
    part, _, stage = matchup.game.part.partition(" ")
    return part, int(stage) if stage else None


def with_roles(manifest: Manifest, tuning: Tuning) -> Manifest:
    """For showing: each tuned side is labelled by its role. An answer enters its best first."""
    entered = Counter[str]()

    def called(matchup: Matchup) -> Matchup:
        part, players = part_of(matchup)[0], matchup.players
        for side, entry in enumerate(players[: 1 if tuning.against else 2]):
            is_best = part == ANSWER and not entered[matchup.game.part]
            entered[matchup.game.part] += 1
            label = TRIED if part == SEARCH else BEST if is_best else START
            fields = {name: getattr(entry, name) for name in Entry.__dataclass_fields__}
            shown = _Called(**fields, label_in_folder=entry.stored_label)
            players[side] = replace(shown, label=label)
        return matchup.with_players(players)

    return replace(manifest, matchups=tuple(map(called, manifest.matchups)))


def part_columns(matchups: tuple[Matchup, ...]) -> pl.DataFrame:
    schema = pl.Schema({"part": pl.String, "stage": pl.Int32})
    return pl.DataFrame(list(map(part_of, matchups)), schema, orient="row")


def with_parts(games: pl.LazyFrame, manifest: Manifest, tuning: Tuning) -> pl.LazyFrame:
    """Adds `part` and `stage`, and gives each game of a search the settings that played it."""
    stretches: dict[int, list[Stretch]] = defaultdict(list)
    for stretch in tuning.stretches:
        stretches[stretch.matchup].append(stretch)
    starts, pieces = [], []
    for matchup in manifest.matchups:
        for stretch in stretches[matchup.number] or [Stretch(matchup.number, 0, matchup.games, [])]:
            players = matchup.players
            for side, (choice, values) in enumerate(stretch.sides):
                parameters = tuning.choices[choice].parameters | values
                players[side] = replace(players[side], parameters=parameters)
            starts.append(stretch.start)
            pieces.append(matchup.with_players(players))
    table = matchup_table(replace(manifest, matchups=tuple(pieces))).drop(ROLES)
    table = part_columns(tuple(pieces)).hstack(table)
    replaced = [name for name in table.columns if name != "matchup"]
    table = table.with_columns(game_index=pl.Series(starts, dtype=pl.Int64))
    return games.drop(replaced, strict=False).join_asof(
        table.lazy(), on="game_index", by="matchup", check_sortedness=False
    )
