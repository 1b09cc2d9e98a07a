"""What a bot's own file passes to it."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ..worlds.source_file import SourceFile

CONSTANTS = bool, int, float, str


class FromBoard(NamedTuple):
    """An argument that the file works out from the first one, such as `len(empty_cells(board))`."""

    text: str
    of: Callable[[Any], Any]


def constants_passed(
    source: SourceFile, namespace: dict[str, Any], callee: str, parameters: list[str]
) -> dict[str, Any]:
    """The arguments on which all of a file's calls of a function agree, its own calls aside.

    They are numbers, text, instances of the file's classes, or counts on the board.
    """
    own = (node for node in source.nodes if getattr(node, "name", None) == callee)
    inside = {id(node) for definition in own for node in ast.walk(definition)}
    seen: dict[str, list[Any]] = {}
    for node in source.nodes:
        if not isinstance(node, ast.Call) or id(node) in inside:
            continue
        if callee in (getattr(node.func, part, None) for part in ("id", "attr")):
            given = dict(zip(parameters, node.args, strict=False))
            for name, value in (given | {k.arg or "": k.value for k in node.keywords}).items():
                worked_out = _from_board(value, node, source, namespace)
                seen.setdefault(name, []).append(worked_out or _constant(value, source, namespace))
    return {
        name: first
        for name, (first, *others) in seen.items()
        if (type(first) in CONSTANTS and all(each == first for each in others))
        or (isinstance(first, FromBoard) and not others)
        or (type(first).__module__ == namespace["__name__"] and all(x is first for x in others))
    }


def _constant(expression: ast.expr, source: SourceFile, namespace: dict[str, Any]) -> Any:
    """Its value, if it is made of literals and of names that are set once."""
    bound = [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in source.nodes
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and _is_stored(node))
    ]
    for node in ast.walk(expression):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) != "float":
            return None
        if isinstance(node, ast.Name) and bound.count(node.id) > (node.id in namespace):
            return None
    with suppress(Exception):
        return eval(compile(ast.Expression(expression), source.path, "eval"), dict(namespace))
    return None


def _is_stored(node: ast.Name) -> bool:
    return not isinstance(node.ctx, ast.Load)


def _from_board(
    expression: ast.expr, call: ast.Call, source: SourceFile, namespace: dict[str, Any]
) -> FromBoard | None:
    if not (call.args and isinstance(board := call.args[0], ast.Name)):
        return None
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    around = [node for each in functions if call in ast.walk(each) for node in ast.walk(each)]
    stores = [node for node in around if isinstance(node, ast.Name) and _is_stored(node)]
    if len(own := [each for each in stores if each.id == getattr(expression, "id", None)]) == 1:
        made = (node for node in around if isinstance(node, ast.Assign) and node.targets == own)
        expression = next((node.value for node in made), expression)
    names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
    local = {node.id for node in stores} | {
        each.arg for each in around if isinstance(each, ast.arg)
    }
    if getattr(getattr(expression, "func", None), "id", "") != "len" or board.id not in names:
        return None
    text = ast.unparse(expression)
    is_known = all(
        name not in local and callable(namespace.get(name)) for name in names - {board.id, "len"}
    )
    return FromBoard(text, eval(f"lambda {board.id}: {text}", namespace)) if is_known else None
