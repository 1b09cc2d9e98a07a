"""Any legal move."""

from ...kernels.games.objects.luck import Luck
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.games.objects.play import Play
from ._chooser import Chooser


class Random(Chooser):
    """Plays any legal move, each as likely as the next."""

    def choose(self, game: ObjectGame, play: Play, luck: Luck, seconds: float) -> int:
        return luck.key % len(play.state.moves)
