"""Users' plain classes and OpenSpiel's games, shown in their own words."""

import re
from typing import Any

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.objects.play import Play
from ...kernels.single_game import SingleGame
from ...reports.wording.user_text import printable
from ._screen import Screen

_MOST_LISTED, _MOST_LINES = 200, 120


class ObjectScreen(Screen[Any]):
    def instructions(self) -> str:
        return "Type a move as it is listed. Brackets, quotes and commas may be left out."

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        play = _play(single)
        text = play.look(lambda state, luck: state.text(seat, luck))
        lines = text.expandtabs().strip("\n").splitlines()[:_MOST_LINES]
        if seat is not None:
            names = _names(play)
            more = f", and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
            lines.append(f"Legal moves: {', '.join(names[:_MOST_LISTED])}{more}")
        return [Text(printable(_without_colours(line))) for line in lines]

    def read(self, single: SingleGame, typed: str) -> int:
        names = _names(play := _play(single))
        for form in str, _bare, lambda text: _bare(text).lower():
            if len(places := [k for k, name in enumerate(names) if form(name) == form(typed)]) == 1:
                return play.state.codes()[places[0]]
        raise InputError(f"{typed[:40]!r} is not a legal move here: type one of those listed.")

    def say(self, single: SingleGame, move: int) -> str:
        place = (play := _play(single)).place_of(move)
        return str(move) if place is None else _in_one_line(play.move_text(place))

    def opening(self, single: SingleGame) -> list[str]:
        return list(map(_in_one_line, _play(single).opening))

    def say_to_rival(self, single: SingleGame, move: int) -> str:
        return "a move" if self.game.has_secret_moves else self.say(single, move)


def _play(single: SingleGame) -> Play:
    return single.batch.plays[0]


def _names(play: Play) -> list[str]:
    """Moves that read alike are numbered."""
    texts = play.look(lambda state, _: list(map(state.move_text, range(len(state.moves)))))
    names = list(map(_in_one_line, texts))
    if len(set(names)) == len(names) and all(names):
        return names
    return [f"{name} #{number}".strip() for number, name in enumerate(names, 1)]


def _in_one_line(text: str) -> str:
    return " ".join(_without_colours(text).split())


def _without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def _bare(text: str) -> str:
    return " ".join(re.sub(r"""[][(){},'"]""", " ", text).split())


SCREEN = ObjectScreen
