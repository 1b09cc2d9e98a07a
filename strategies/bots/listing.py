"""What in a bare file may be a bot. A trial then says which of them are."""

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..worlds.world import World
from .matching import fit_of, parameters_of, required
from .roles import words_of
from .shape import FILLED_IN, Shape, all_shapes

_CHOOSES = re.compile(
    r"move|action|act|agent|guess|choose|choice|pick|select|best|policy|decide|decision|predict|"
    r"suggest|recommend|strategy|ai|bot|computer|comp|cpu"
)
_MAY_CHOOSE = re.compile(
    r"(alpha|mini|nega|expecti)\w*|mcts|uct|monte|search|think|turn|solver?|step|play|player|next|"
    r"letter|random|greedy|col|column|call"
)
_RUN_TOGETHER = re.compile("move|(?<!re)turn|action|guess")
_SERVES = re.compile(
    r"is|has|check|valid|validate|legal|available|possible|print|winning|show|display|render|undo|"
    r"save|load|write|train|learn|update|reset|start|test|main|run|game|games|human|user|moves|"
    r"evaluate|score"
)


class Listed(NamedTuple):
    name: str  # "move", or "Player.move"
    uses: frozenset[str]  # the file's functions and methods that it reaches
    is_told: bool = False  # its name is that of a shape
    is_likely: bool = False  # its name speaks of choosing
    is_base: bool = False  # of another class in the file


class Listing(NamedTuple):
    told: list[Listed]  # by a shape's name, or by Kaggle's rule
    nameless: list[Listed]  # functions that fit a shape, and that nothing in the file calls
    others: list[Listed]


def list_bots(shapes: list[Shape], world: World, given: set[str], fewest: int) -> Listing:
    """A function with no telling name needs `fewest` parameters to count as nameless."""
    module, script = world.module, world.script
    assert script
    methods = [name for shape in shapes for name in shape.names]
    own = {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__
        and name == getattr(value, "__name__", None)
        and not name.startswith("_")
        and not _is_unfinished(value, world)
    }

    def listed(name: str, is_told: bool = False) -> Listed:
        uses = script.program.reach_of(name, methods * ("." not in name)).functions - {name}
        is_likely = any(map(_CHOOSES.fullmatch, words_of(name.rpartition(".")[2])))
        return Listed(name, frozenset(uses), is_told, is_likely, _is_base(own.get(name)))

    names = [name for name, value in own.items() if fit_of(shapes, value, name, given, sure=False)]
    told = [listed(name, True) for name in names if not _lacks_arguments(own[name], given)]
    nameless = [] if told else list(map(listed, _nameless(shapes, world, own, given, fewest)))
    if (last := _kaggles_choice(shapes, world, given, told)) and (
        last not in (each.name for each in nameless)
    ):
        chosen, value = listed(last, True), vars(module)[last]
        parts = chosen.uses | script.program.reach_of(last).reads
        told = [each for each in told if each.name not in parts and own[each.name] is not value]
        told += [each for each in nameless if each.name not in parts] + [chosen]
    others = [each for name, value in own.items() for each in _choosers(name, value)]
    return Listing(told, nameless, list(map(listed, others)))


def methods_of(attribute: str, target: Any, world: World) -> list[Listed]:
    """Of a class or an instance that a spec names."""
    owner = target if isinstance(target, type) else type(target)
    names = list(_choosers(attribute, owner))
    reach = world.script.program.reach_of if world.script else None
    return [
        Listed(name, frozenset(reach(name).functions - {name} if reach else ()), is_likely=True)
        for name in names
    ]


def _choosers(name: str, value: Any) -> Iterator[str]:
    if not isinstance(value, type):
        yield from [name] * _may_choose(name)
        return
    bases = [base for base in value.__mro__[:-1] if "-packages" not in _file_of(base)]
    for method in dict.fromkeys(method for base in bases for method in vars(base)):
        is_public = method == "__call__" or not method.startswith("_")
        if is_public and inspect.isroutine(getattr(value, method, None)) and _may_choose(method):
            yield f"{name}.{method}"


def _file_of(kind: type) -> str:
    return getattr(inspect.getmodule(kind), "__file__", None) or ""


def _may_choose(name: str) -> bool:
    words = words_of(name)
    chooses = any(_CHOOSES.fullmatch(word) or _MAY_CHOOSE.fullmatch(word) for word in words)
    return bool(chooses or _RUN_TOGETHER.search(name)) and not _SERVES.fullmatch(words[0])


def _nameless(
    shapes: list[Shape], world: World, own: dict[str, Any], given: set[str], fewest: int
) -> Iterator[str]:
    source = world.sources[0]
    for_other_games = {shape.usage for shape in all_shapes()}
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    returns = {
        function.name
        for function in functions
        if any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
    }
    for name, value in own.items():
        if (
            not isinstance(value, type)
            and f"{name}({', '.join(parameters_of(value))})" not in for_other_games
            and len(re.findall(rf"\b{name}\(", source.text.partition("\nif __name__")[0])) == 1
            and len(parameters_of(value)) + hasattr(value, "py_func") >= fewest
            and name in returns
            and fit_of(shapes, value, name, given)
        ):
            yield name


def _kaggles_choice(
    shapes: list[Shape], world: World, given: set[str], told: list[Listed]
) -> str | None:
    """The file's last callable, if it is an agent, and neither imported nor an agent's helper."""
    callables = [(name, value) for name, value in vars(world.module).items() if callable(value)]
    if not callables or not world.script:
        return None
    name, value = callables[-1]
    fit = None if isinstance(value, type) else fit_of(shapes, value, name, given)
    if not (fit and fit.shape.runs_file_again) or any(name in each.uses for each in told):
        return None
    made_from = world.script.program.reach_of(name).reads
    is_own = getattr(value, "__module__", None) == world.module.__name__ or len(made_from) > 1
    observes = next(iter(fit.parameters), "").lstrip("_").lower().startswith("obs")
    wraps = any(each.name in made_from for each in told)
    return name if is_own and (observes or wraps or name in fit.shape.names) else None


def _is_base(value: Any) -> bool:
    return isinstance(value, type) and bool(type.__subclasses__(value))


def _is_unfinished(value: Any, world: World) -> bool:
    """A base class that leaves its move to others."""
    classes = (node for node in world.sources[0].nodes if isinstance(node, ast.ClassDef))
    code = (
        ast.unparse(node) for node in classes if _is_base(value) and node.name == value.__name__
    )
    return inspect.isabstract(value) or any("NotImplemented" in each for each in code)


def _lacks_arguments(value: Any, given: set[str]) -> bool:
    """A base class that leaves them to others."""
    lacks = set(required(parameters_of(value))) - {*given, *FILLED_IN, "name"}
    return _is_base(value) and bool(lacks)
