"""A policy for PettingZoo's `connect_four_v3` or `tictactoe_v3`. Moves are numbered alike."""

import random
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.games.boards.board import TIC_TAC_TOE, Board
from ...kernels.games.boards.plain import PlainBoard
from ..bots.roles import Outline, cast
from ..bots.shape import Bot, Reading, Style, choices
from ._answers import Answer, BoardReading

_ROLES = {
    "setting": "depth time seconds iterations simulations",
    "whole": "obsmask obsandmask",
    "mask": "mask",
    "space": "space",
    "env": "env environment",
    "observation": "observation obs state board",
    "reward": "reward",
    "ended": "terminated termination truncated truncation done",
    "info": "info",
    "agent": "agent player",
}
_BUILT = {role: _ROLES[role] for role in ("setting", "space", "env", "agent")}
_OBSERVATIONS = {"observation": "the observation's dictionary", "planes": "the two planes"}
_ENVIRONMENTS = {Board(7, 6, 4, gravity=True): "connect_four_v3", TIC_TAC_TOE: "tictactoe_v3"}


@dataclass(frozen=True)
class Policy(BoardReading):
    """PettingZoo itself is needed only by a bot that takes the environment."""

    observation: str
    _environments: dict[int, Any] = field(default_factory=dict)  # by seat

    @property
    def tags(self) -> tuple[str, ...]:
        return "pettingzoo", self.observation, *(self.way.tags if self.way else ())

    @property
    def usage(self) -> str:  # type: ignore[override]
        answer = f" that {self.way.in_words}" if self.way else ""
        return f"a PettingZoo policy on {_OBSERVATIONS[self.observation]}{answer}"

    @property
    def is_tied_to_seat(self) -> bool:
        built = set(self.built.roles.values())
        return "env" in built or ("agent" in built and "env" in self.called.roles.values())

    def for_class(self, plain: PlainBoard, seat: int) -> dict[str, Any]:
        self._start(seat)
        return self.built.values(lambda role: self._value(role, PlainBoard(self.grid), seat))

    def question(self, bot: Bot, seat: int) -> Callable[[PlainBoard], Answer]:
        self._start(seat)

        def ask(plain: PlainBoard) -> Answer:
            if environment := self._environments.get(seat):
                environment.reset()  # the bot may have moved in it
                for move in plain.moves:
                    environment.step(move)
            return Answer(bot.call(**self.called.values(lambda r: self._value(r, plain, seat))))

        return ask

    def _start(self, seat: int) -> None:
        if {"env", "space"} & {*self.called.roles.values(), *self.built.roles.values()}:
            environment = self._environments.get(seat) or _new_environment(self.grid)
            self._environments[seat] = environment
            environment.reset()
            for agent in environment.possible_agents:
                environment.action_space(agent).seed(random.getrandbits(32))

    def _value(self, role: str, plain: PlainBoard, seat: int) -> Any:
        grid = self.grid
        agent = f"player_{seat + (not grid.gravity)}"
        if role in ("mask", "observation"):
            cells = np.array(plain.cells).reshape(grid.rows, grid.columns)
            planes = np.stack([cells == seat + 1, cells == 2 - seat], axis=2).astype(np.int8)
            mask = (cells.ravel()[: grid.move_count] == 0).astype(np.int8)
            whole = {"observation": planes, "action_mask": mask}
            return mask if role == "mask" else planes if self.observation == "planes" else whole
        if role in ("env", "space"):
            environment = self._environments[seat]
            return environment if role == "env" else environment.action_space(agent)
        return {"reward": 0, "ended": False, "info": {}, "agent": agent}[role]


class Policies(Style):
    games = ("boards",)
    usage = "policy(observation, action_mask)"

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        called, built = cast(bot.call, _ROLES, ["observation"]), cast(bot.build, _BUILT)
        called.roles = {k: role.replace("whole", "observation") for k, role in called.roles.items()}
        roles = {*called.roles.values(), *built.roles.values()}
        names = " ".join([*called.roles, *bot.texts])
        is_likely = {"mask", "env"} & roles or "obs" in names or "pettingzoo" in bot.code
        if {"observation", "mask", "env"} & roles and (is_likely or "pettingzoo" in asked):
            order = ["planes"] * ("mask" in roles) + list(_OBSERVATIONS)
            for observation, _ in choices(_OBSERVATIONS, asked, order):
                yield Policy(plain.grid.without_steal, called, built, observation)


def _new_environment(grid: Board) -> Any:
    if grid not in _ENVIRONMENTS:
        raise InputError("PettingZoo plays only four in a row on 7 x 6: use that board.")
    try:
        return import_module(f"pettingzoo.classic.{_ENVIRONMENTS[grid]}").env()
    except ImportError:
        raise InputError(
            "A bot that takes an env needs PettingZoo: run pip install pettingzoo pygame-ce."
        ) from None


STYLES = [Policies()]
