"""A tuning in its folder: the pilot, and then each stage's search and answer.

A resumed command goes through it all again, and plays only the games that the folder lacks.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...kernels.errors import InputError
from ...reports.folder import tuning as record
from ...reports.folder.manifest import Entry, Matchup
from ...reports.folder.tuning import Answer, Stretch, Tuning
from ...reports.statistics.intervals import Estimate
from ..planning.experiment import Experiment
from ..planning.plan import Planned, describe
from ..playing.lineup import Lineup
from ..progress import warn
from ..store.run_folder import RunFolder
from .duels import Duel, Floats, Point
from .entrants import Entrant, Entrants, with_values
from .gain import Gain, elo_slope
from .profiles import profiles
from .search import Search
from .table import Table, Wanted

_FOR_THE_ANSWER = 0.2  # of a stage's games
_FEWEST_PILOT_DEALS, _MOST_PILOT_DEALS, _VARIED = 16, 256, 0.75
_BUDGET_A_PILOT_DEAL = 100
_PILOTED = "moves", "forfeit"
_MOST_DEALS_AT_ONCE = 1 << 22


class Stages:
    def __init__(
        self, entrants: Entrants, rules: Experiment, tuning: Tuning, folder: RunFolder, table: Table
    ) -> None:
        self._entrants, self._rules, self._tuning = entrants, rules, tuning
        self._folder, self._table = folder, table
        self._players = entrants.game.players
        self._is_a_duel = self._players == 2 and not entrants.opponent  # settings play each other
        self._games_a_deal = self._players * (1 if self._is_a_duel else 2)  # of a duel
        self._stored = iter(list(tuning.stretches))
        self._search = Search(entrants.space, rules.seed, self._play_round)
        self._choices = [folder.copied(each.strategy, each.entry) for each in entrants.choices]
        self._lanes: list[tuple[Matchup, Lineup]] = []  # the search's matchups, in this stage
        self._reached = 0  # games, in each of those

    def play(self) -> None:
        if not self._entrants.deals_vary:
            self._pilot()
        tuning, before = self._tuning, 0
        for stage, budget in enumerate(tuning.budgets, 1):
            kept = int((budget - before) * _FOR_THE_ANSWER)
            self._search_for(stage, (budget - self._table.games - kept) // self._games_a_deal)
            deals = min(budget - self._table.games, 2 * kept) // self._games_a_deal
            tuning.answer, before = (
                self._answer(f"{record.ANSWER} {stage}", 2 * stage + 1, deals),
                budget,
            )
            self._save()

    def _pilot(self) -> None:
        """Where every game has the same start, a few show whether the players vary them."""
        entrants, start = self._entrants, self._entrants.start
        sides = [start, entrants.opponent or start][: self._players]
        count = self._tuning.budgets[0] // _BUDGET_A_PILOT_DEAL
        count = min(max(count, _FEWEST_PILOT_DEALS), _MOST_PILOT_DEALS)
        matchup, lineup = self._enter(record.PILOT, 1, sides, count, keeps_moves=True)
        [rows] = self._table.play([Wanted(matchup, lineup, 0, matchup.games)], _PILOTED)
        if rows["forfeit"].ne(0).all():
            raise InputError(
                f"Each of the first {len(rows)} games of {start.spec.text} ended in a forfeit: "
                "mend the fault above."
            )
        games = list(map(tuple, rows["moves"].to_list()))
        deals = set(
            zip(games[:: self._players], games[self._players - 1 :: self._players], strict=True)
        )
        if len(deals) >= _VARIED * count:
            return
        repeat = f"Only {len(set(games))} of the first {len(games)} games were distinct"
        length = self._tuning.opening or entrants.longest_opening(
            float(rows["turns"].to_numpy().mean())
        )
        if not length:
            if len(deals) >= _VARIED * _FEWEST_PILOT_DEALS:  # some chance, and no more to be had
                return
            raise InputError(
                f"{repeat}, and {entrants.game.name} has too few random openings to mend that: "
                "give the game or the strategy some chance."
            )
        entrants.add_openings(length)
        self._tuning.opening, self._tuning.game = length, entrants.game_spec.text
        warn(f"{repeat}, so each now opens with random moves: {self._tuning.game}.")

    def _search_for(self, stage: int, deals: int) -> None:
        entrants, self._reached = self._entrants, 0
        entry = entrants.choices[0].entry
        tuned = entrants.spec.ranges.keys() | entrants.spec.sweeps.keys()
        fixed = {k: v for k, v in entry.parameters.items() if k not in tuned}
        entry = replace(entry, spec=entrants.spec.text, parameters=fixed, inputs={})
        pair = [replace(entry, label=f"{each} setting", part=each) for each in ("one", "another")]
        rival = [entrants.opponent] if entrants.opponent else []
        lineups = [entrants.choices[0]] * (1 + self._is_a_duel) + rival
        self._lanes = [
            self._enter(f"{record.SEARCH} {stage}", 2 * stage, lineups, deals, entries)
            for entries in ([pair] if self._is_a_duel else [[each] for each in pair])
        ]
        self._search.spend(deals)
        self._folder.amend({matchup.number: {"games": self._reached} for matchup, _ in self._lanes})

    def _play_round(self, pairs: list[tuple[Point, Point]], deals: int) -> list[Duel]:
        """The stored settings come first: another processor may round the search otherwise."""
        space, stretches, wanted, each_lane = (
            self._entrants.space,
            list[Stretch](),
            [],
            2 // len(self._lanes),
        )
        for pair in pairs:
            start, self._reached = self._reached, self._reached + deals * self._players
            sides = [(each.choice, space.values(each)) for each in pair]
            for place, (matchup, lineup) in enumerate(self._lanes):
                if not (stretch := next(self._stored, None)):
                    stretch = Stretch(
                        matchup.number, start, self._reached, sides[place:][:each_lane]
                    )
                    self._tuning.stretches.append(stretch)
                elif (stretch.matchup, stretch.start, stretch.stop) != (
                    matchup.number,
                    start,
                    self._reached,
                ):
                    raise InputError(
                        f"{self._folder.path} was searched in another way, by another Playout or "
                        "machine: use that one, or give another --out."
                    )
                tuned = [
                    with_values(self._choices[choice], values) for choice, values in stretch.sides
                ]
                lineup = replace(lineup, strategies=(*tuned, *lineup.strategies[each_lane:]))
                stretches.append(stretch)
                wanted.append(Wanted(matchup, lineup, start, self._reached))
        self._save()
        values, lanes = list(map(self._values, self._table.play(wanted))), len(self._lanes)
        points = [space.at(*side) for each in stretches for side in each.sides]
        centre = 0.5 * (self._is_a_duel and self._tuning.unit == "elo")
        return [
            Duel.of(*points[2 * k : 2 * k + 2], [v - centre for v in values[lanes * k :][:lanes]])  # type: ignore[call-arg, arg-type]
            for k in range(len(pairs))
        ]

    def _answer(self, part: str, salt: int, deals: int) -> Answer:
        entrants, search, space = self._entrants, self._search, self._entrants.space
        start, rival = entrants.start, [entrants.opponent] if entrants.opponent else []
        best = entrants.choices[search.best.choice].with_values(space.values(search.best))
        estimate, before = Estimate.exactly(0.0), self._table.games
        if best.entry.key != start.entry.key:
            sides = [[best, start]] if self._is_a_duel else [[best, *rival], [start, *rival]]
            lanes, gain = (
                [self._enter(part, salt, each, deals) for each in sides],
                Gain(self._tuning.unit),
            )
            for first in range(0, deals, _MOST_DEALS_AT_ONCE):
                games = (
                    first * self._players,
                    min(first + _MOST_DEALS_AT_ONCE, deals) * self._players,
                )
                rows = self._table.play([Wanted(*lane, *games) for lane in lanes])
                gain.add(list(map(self._values, rows)))
            estimate = gain.estimate()
        gain_value, low, high = (
            each if math.isfinite(each) else None for each in vars(estimate).values()
        )
        tuned = [name for name in entrants.spec.arguments if name in space.settings(search.best)]
        return Answer(
            best.spec.text,
            {name: best.spec.arguments[name] for name in tuned},
            start.spec.text,
            {name: start.spec.arguments[name] for name in tuned if name in start.spec.arguments},
            self._table.games,
            self._table.games - before,
            gain_value,
            low,
            high,
            holds_start=entrants.holds_start,
            part=part,
            path=[
                (deals * self._games_a_deal, space.settings(each)) for deals, each in search.path
            ],
            profiles=profiles(space, search.duels, search.best, self._scale(search.duels)),
        )

    def _scale(self, duels: Sequence[Duel]) -> float:
        levels = [0.5 if each.level is None else each.level for each in duels[len(duels) // 2 :]]
        return elo_slope(float(np.mean(levels))) if self._tuning.unit == "elo" else 1.0

    def _values(self, rows: pl.DataFrame) -> Floats:
        """Each deal's, to the matchup's strategy: a score, or a lead in points."""
        if self._tuning.unit != "points":
            values = (rows["outcome"].to_numpy() + 1) / 2
        else:
            values = rows["points"].to_numpy().astype(float)
            values -= rows["opponent_points"].to_numpy() if self._players == 2 else 0
        return values.reshape(-1, self._players).mean(axis=1)

    def _enter(
        self,
        part: str,
        salt: int,
        sides: list[Entrant],
        deals: int,
        stand_ins: Sequence[Entry] = (),
        keeps_moves: bool = False,
    ) -> tuple[Matchup, Lineup]:
        """`stand_ins` are stored in place of the first sides, whose settings vary."""
        folder, entrants, rules = self._folder, self._entrants, self._rules
        game = describe(entrants.game, entrants.game_spec)
        entries = [*stand_ins, *(each.entry for each in sides[len(stand_ins) :])]
        lineup = Lineup(
            folder.copied(entrants.game, game),
            tuple(folder.copied(each.strategy, each.entry) for each in sides),
            mirrored=self._is_a_duel,
            time=rules.time,
            salt=salt << 48,
        )
        matchup = Matchup(
            0,
            replace(game, label=f"{game.label}, {part}", part=part),
            entries[0],
            entries[1] if entries[1:] else None,
            deals * self._players,
            mirrored=lineup.mirrored,
            time=rules.stored_time,
            keeps_moves=keeps_moves or not lineup.is_repeatable,
            salt=lineup.salt,
        )
        matchup = folder.append(Planned(matchup, lineup))
        return matchup, replace(lineup, keeps_moves=matchup.keeps_moves)

    def _save(self) -> None:
        self._folder.write(record.FILE_NAME, self._tuning.to_json().encode())
