"""Plain Python bots for a user's `Rules`: `move(state, legal)` and `move(game)`."""

from collections.abc import Callable
from typing import Any

from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask

_STREAM = 3  # after the deal's and the two seats'


class StateAndMoves(Shape):
    games = ("custom",)
    tag = "state"
    usage = "move(state, legal)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2) and not candidate.is_compiled

    def prepare(self, plain: Any) -> Makers:
        """One `game` follows all of a bot's games, so that a constructor may keep it."""
        from ...kernels.games.custom.plain import PlainPosition

        game = PlainPosition.of(plain.game.engine)
        _follower(game, plain, 0)(plain)
        return {"game": lambda: game}

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        assert bot.makers
        follow = _follower(bot.makers["game"](), plain, seat)

        def ask(plain: Any) -> Any:
            move = self._answer(bot, follow(plain))
            return int(move) if isinstance(move, bool) else move

        return ask

    def _answer(self, bot: Bot, game: Any) -> Any:
        return bot.call(game._state(), game._legal())


class OnGame(StateAndMoves):
    tag = "game"
    usage = "move(game)"

    def fits(self, candidate: Candidate) -> bool:
        takes_game = candidate.parameters[:1] == ("game",) and not candidate.required
        return takes_game and not candidate.is_compiled

    def _answer(self, bot: Bot, game: Any) -> Any:
        return bot.call()


class OnPosition(StateAndMoves):
    """A compiled bot, less its `@njit`."""

    tag = "position"
    usage = "move(position)"

    def fits(self, candidate: Candidate) -> bool:
        is_named = candidate.asked_for[:1] == ("position",)
        return is_named and candidate.takes(1) and not candidate.is_compiled

    def _answer(self, bot: Bot, game: Any) -> Any:
        return bot.call(game)


def _follower(game: Any, plain: Any, seat: int) -> Callable[[Any], Any]:
    from ...kernels.chance import stream_keys

    deals, is_hidden = plain.deals, plain.game.has_secrets
    key = stream_keys(deals.seed, _STREAM + seat, deals.first, 1, 1)
    return lambda plain: game._point_at(plain.batch.view().frames[0].copy(), key, is_hidden)


SHAPES = [OnGame(), OnPosition(), StateAndMoves()]
