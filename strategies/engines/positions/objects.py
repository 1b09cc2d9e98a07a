"""Plain classes and OpenSpiel's games: the text that the mover may see, as one word."""

from typing import Any

from ....kernels.games.objects.luck import Luck
from ....kernels.games.objects.play import Code, Play
from ....kernels.games.objects.state import State
from ._wording import Wording, as_word, in_text, listed


def wording(game: Any, plain: Play) -> Wording:
    codes: dict[str, Code] = {}

    def look(state: State, luck: Luck) -> str:
        nonlocal codes
        codes = dict(zip(_names(state), map(Code, state.codes()), strict=True))
        return f"{listed(codes)} {as_word(state.text(state.seat, luck))}"

    return in_text(lambda plain: plain.look(look), lambda word: codes.get(word, word))


def _names(state: State) -> list[str]:
    """Whole numbers stand for themselves. Moves that read alike are numbered."""
    if all(type(move) is int for move in state.moves):
        return list(map(str, state.moves))
    texts = map(state.move_text, range(len(state.moves)))
    names = [as_word(text.replace(", ", ",")) for text in texts]
    if len(set(names)) == len(names):
        return names
    return [f"{name}#{number}" for number, name in enumerate(names, 1)]
