"""The letter that wins the most words in the end, found by looking ahead."""

from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.parameters import parameter
from ..strategy import Player, Strategy
from ._decision_tree import walk
from ._plan import plan

_WORK_AN_EFFORT = 40_000_000


class Planner(Strategy[Hangman]):
    """Looks ahead, to win the most known words with the lives it has."""

    effort: int = parameter(
        default=10, help="how much to search; the time grows in step with it", low=0, high=300
    )

    @property
    def deterministic(self) -> bool:
        return True

    def player(self, game: Hangman) -> Player:
        return walk(self._tree(game))

    def upper_bounds(self, game: Hangman) -> dict[int, int]:
        """For each word length, a count of known words won that no strategy can exceed."""
        most_wins = self._tree(game)["most_wins"].tolist()
        return {length: wins for length, wins in enumerate(most_wins) if wins}

    def _tree(self, game: Hangman) -> Tables:
        known, work = game.known_words, self.effort * _WORK_AN_EFFORT
        key = known.digest, game.lives, work
        return cached_tables(__name__, key, lambda: plan(known, game.lives, work))
