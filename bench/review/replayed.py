"""A stored game made again a move at a time, and told: in words, with grades, and in frames."""

import re
from collections.abc import Iterator
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Deals
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.single_game import SingleGame
from ...reports.folder.chunks import Forfeit
from ...reports.folder.frames import Film
from ...reports.folder.manifest import Matchup
from ...reports.folder.telling_games import Move, TellingGame
from ...reports.wording.digits import counted
from ..playing.lineup import Lineup
from ..screens import screen_for
from ..screens.drawings import drawing_for
from ..threads import interruptibly
from .grades import Graded, graded_moves, solve_command, turning_point

Row = dict[str, Any]
_MOST_NAMED = 12  # best moves


class Replayed:
    """A row that has its moves, and the game that they make."""

    def __init__(
        self, seed: int, matchup: Matchup, lineup: Lineup, row: Row, grade: bool = False
    ) -> None:
        self.row, self.screen, self._matchup = row, screen_for(lineup.game), matchup
        deal, self._strategy_seat = divmod(row["game_index"], lineup.game.players)
        labels = [entry.label for entry in (matchup.strategy, matchup.opponent) if entry]
        self.names = labels[::-1] if self._strategy_seat else labels  # in seat order
        deals = Deals(seed ^ matchup.salt, deal, 1, matchup.exact)
        self.single = interruptibly(SingleGame, lineup.game, deals)
        self._dealt = len(self.single.moves)
        self.graded: dict[int, Graded] = {}  # by turn
        if grade:
            self.graded = interruptibly(graded_moves, lineup.game, deals, row["moves"], self._dealt)
        self.thrown = turning_point(self.graded, self._loser)
        self._told: dict[int, Move] = {}

    def steps(self) -> Iterator[Move]:
        """Makes each move in turn."""
        single = self.single
        for stored in self.row["moves"][len(single.moves) :]:
            seat, move = single.seat_to_move, self.screen.stored_move(single, stored)
            turn = len(single.moves)
            told = self._with_grade(Move(seat, self.screen.say(single, move)), turn)
            if not single.make(move):
                fix = "draw all of its chance from `deals.keys()`"
                if isinstance(single.game, ObjectGame):
                    fix = "if it goes through a set of text, replay it with PYTHONHASHSEED=0"
                raise InputError(
                    f"{single.game.name} refuses move {turn + 1} ({told.said}), which it "
                    f"took before: {fix}."
                )
            self._told[turn] = told._replace(effect=self.screen.effect(single))
            yield self._told[turn]

    def finish(self) -> None:
        for _ in self.steps():
            pass

    def opening(self) -> str:
        """Before any step."""
        said = self.screen.opening(self.single) if self.single.moves else []
        return f"The deal opens: {', '.join(said)}" * bool(said)

    def filmed(self, most_moves: int | None = None) -> TellingGame:
        """Before any step. Of a longer game, it has the last `most_moves`."""
        start, steps = self.opening() or "The start.", self.steps()
        skipped = max(self.row["turns"] - self._dealt - most_moves, 0) if most_moves else 0
        for _ in range(skipped):
            next(steps)
        earlier = len(self.single.moves)
        drawing = drawing_for(self.screen, self.names)
        moves, frames = [], [drawing.frame(self.single, ())]
        for turn, move in enumerate(steps, earlier):
            moves.append(move)
            best = self.graded[turn].best if turn in self.graded else ()
            frames.append(drawing.frame(self.single, best))
        return TellingGame(
            self._matchup.number,
            self.row["game_index"],
            Film.of(frames),
            self.result(),
            names=tuple(map(self._name, range(len(self.names)))),
            start=f"After {earlier:,} moves, which are left out." if skipped else start,
            earlier=earlier,
            moves=tuple(moves),
            thrown=max(self.thrown.grade.turn + 1 - earlier, 0) if self.thrown else 0,
            verdict=self.verdict(),
        )

    def result(self) -> str:
        """After the last step."""
        return f"{self._outcome()} {self.screen.ending(self.single)}".strip()

    def verdict(self) -> str:
        """After the last step: what the solver says decided the game."""
        if self.thrown:
            move, number = self._told[self.thrown.grade.turn], self.thrown.grade.turn + 1
            what = "game" if self.thrown.grade.after < 0 else "win"
            return (
                f"{self._name(move.seat)} threw the {what} away at move {number}: {move.said} "
                f"{move.grade}.{f' Play {move.best} instead.' * bool(move.best)}"
            )
        if not self.graded:
            return ""
        if self.row["forfeit"]:
            return "The forfeit decided the game."
        if (first := min(self.graded)) > self._dealt:
            return f"No mistake from move {first + 1} on. Earlier ones are too hard to grade."
        if self._loser is None:
            return "No move was a mistake."
        since = "the deal's opening" if self._dealt else "the start"
        return f"No move was a mistake: {self._name(self._loser)} was lost from {since}."

    def _with_grade(self, move: Move, turn: int) -> Move:
        if not (graded := self.graded.get(turn)):
            return move
        best = _any_of([self.screen.say(self.single, each) for each in graded.best])
        solve = ""
        if graded.is_mistake:
            solve = solve_command(self.single.game, self._matchup.game.spec, graded.position)
        return move._replace(
            grade=graded.words, is_mistake=graded.is_mistake, best=best, solve=solve
        )

    @property
    def _loser(self) -> int | None:
        outcome = self.row["outcome"]
        seat = self._strategy_seat ^ (outcome > 0)
        return seat if outcome and seat < len(self.names) else None

    def _outcome(self) -> str:
        outcome, forfeit = self.row["outcome"], self.row["forfeit"]
        moves = counted(self.row["turns"], "move")
        if forfeit:
            name = self._name(self._strategy_seat ^ (forfeit < 0))
            return f"{name} forfeits by {Forfeit(abs(forfeit)).cause}, after {moves}."
        if not outcome:
            return f"A draw, after {moves}."
        if len(self.names) == 1:
            return f"{self.names[0]} {'wins' if outcome > 0 else 'loses'} in {moves}."
        winner = self._strategy_seat ^ (outcome < 0)
        return f"{self._name(winner)} beats {self._name(1 - winner)} in {moves}."

    def _name(self, seat: int) -> str:
        is_twice = self.names.count(self.names[seat]) > 1
        mark = self.screen.mark(seat) or ("first", "second")[seat] * is_twice
        return self.names[seat] + f" ({mark})" * bool(mark)


def _any_of(names: list[str]) -> str:
    """Such as `column 3, 4 or 5`."""
    found = [re.fullmatch(r"([a-z]+) ([0-9]+)", name) for name in names]
    if len({each and each[1] for each in found}) == 1 and all(found):
        names = [names[0], *(each[2] for each in found[1:] if each)]
    if more := names[_MOST_NAMED:]:
        names = [*names[:_MOST_NAMED], f"{len(more):,} more"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
