"""Which global names a piece of a program reads and may change, told without running it."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = ast.Import, ast.ImportFrom
ASSIGNMENTS = ast.Assign, ast.AnnAssign
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_ONLY_LOOK = {
    *("print", "len", "str", "repr", "format", "sum", "min", "max", "any", "all", "isinstance"),
    *("list", "set", "tuple", "dict", "sorted", "enumerate", "zip", "copy", "deepcopy"),
    *("get", "keys", "values", "items", "index", "count", "join", "choice", "sample", "tolist"),
    *("int", "float", "abs", "round", "range", "type", "array", "array_equal", "count_nonzero"),
}


@dataclass
class Use:
    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)  # among the reads
    attributes: set[str] = field(default_factory=set)  # of anything
    sets: set[str] = field(default_factory=set)  # assigned, or a part of it is
    touches: set[str] = field(default_factory=set)  # handed to a call, which may change it
    functions: set[str] = field(default_factory=set)  # that it reaches: "f", "Class.method"

    def add(self, other: Use) -> None:
        for name, values in vars(self).items():
            values |= getattr(other, name)


class Program:
    """A file's functions and methods, and what each reaches."""

    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        self._functions: dict[str, Use] = defaultdict(Use)
        self._methods: dict[str, set[str]] = {}  # by class
        self._bodies: dict[str, list[ast.AST]] = defaultdict(list)  # of methods, by their names
        self._made_of: dict[str, Use] = defaultdict(Use)  # classes and assigned names
        for node in (node for statement in statements for node in at_once(statement)):
            if isinstance(node, FUNCTIONS):
                self._functions[node.name] = _function_use(node)
            elif isinstance(node, ast.ClassDef):
                methods = [each for each in node.body if isinstance(each, FUNCTIONS)]
                self._methods[node.name] = {method.name for method in methods}
                self._made_of[node.name] = use_of(node)
                for method in methods:
                    self._bodies[method.name].append(method)
                    self._functions[f"{node.name}.{method.name}"] = _function_use(method)
            elif isinstance(node, ASSIGNMENTS):
                for name in (use := use_of(node)).sets:
                    self._made_of[name].add(use)

    def defines(self, name: str) -> bool:
        return name in self._functions or name in self._methods

    def attributes_set_by(self, method: str) -> set[str]:
        """Those of `self` that methods of this name assign, or call a method of."""
        nodes = [node for body in self._bodies.get(method, ()) for node in ast.walk(body)]
        stores = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store))
        calls = (node.func for node in nodes if isinstance(node, ast.Call))
        changed = (each for each in calls if getattr(each, "attr", "") not in _ONLY_LOOK)
        texts = [*(f"{ast.unparse(each)}." for each in stores), *map(ast.unparse, changed)]
        return {name for text in texts for name in re.findall(r"^self\.(\w+)[.[]", text)}

    def reach(self, start: Use, avoiding: Container[str] = ()) -> Use:
        """With the use of all that it may call. A method is taken to be called if it is named."""
        whole = Use()
        whole.add(start)
        size = -1
        while size != (size := len(whole.reads) + len(whole.functions) + len(whole.attributes)):
            for made in [self._made_of[name] for name in whole.reads if name in self._made_of]:
                whole.reads |= made.reads - (made.calls - self._methods.keys())
            methods = {
                f"{name}.{method}"
                for name in whole.reads & self._methods.keys()
                for method in self._methods[name]
                if method in whole.attributes or method.startswith("__") or method == "forward"
            }
            for name in (whole.reads & self._functions.keys() | methods) - whole.functions:
                if name not in avoiding:
                    whole.functions.add(name)
                    whole.add(self._functions[name])
        return whole

    def reach_of(self, attribute: str, methods: Iterable[str] = ()) -> Use:
        """Of a bot, such as "move" or "Player.move"."""
        name, *rest = attribute.split(".")
        return self.reach(Use(reads={name}, attributes={*rest, *methods}))

    def reach_of_all(self, names: Iterable[str]) -> Use:
        """Of these names, and of every method of every class."""
        methods = set[str]().union(*self._methods.values())
        return self.reach(Use(reads={*names, *self._methods}, attributes=methods))


def at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and those in it, but not what is inside a function or a class."""
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)):
        for child in ast.iter_child_nodes(node):
            yield from at_once(child)


def use_of(statement: ast.AST) -> Use:
    """Of a top-level statement itself, without the bodies of the functions that it defines."""
    use = Use()
    _visit(statement, frozenset(), use, enters=False)
    return use


def _use(body: Iterable[ast.AST], local: frozenset[str]) -> Use:
    use = Use()
    for node in body:
        _visit(node, local, use, enters=True)
    return use


def _function_use(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Use:
    """A global may also be changed through a variable that holds a part of it, or by the caller."""
    local, code = _locals(function), [function.args, *function.body]
    use, with_locals = _use(code, local), _use(code, frozenset())
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    stores = (n for n in nodes if isinstance(n, ast.Subscript | ast.Attribute | ast.AugAssign))
    changed = with_locals.touches | {
        _root(node.target if isinstance(node, ast.AugAssign) else node)
        for node in stores
        if not isinstance(getattr(node, "ctx", None), ast.Load)
    }
    for node in nodes:
        if isinstance(node, ast.Assign | ast.For):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = {
                name for each in targets for part in ast.walk(each) for name in _bound_by(part)
            }
            source = node.value if isinstance(node, ast.Assign) else node.iter
            if names & changed:
                use.touches |= {_root(getattr(source, "func", source))} - local - {""}
        elif isinstance(node, ast.Return) and node.value:
            use.touches |= {_root(node.value)} - local - {""}
    return use


def _locals(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> frozenset[str]:
    body = function.body if isinstance(function.body, list) else [function.body]
    nodes = [node for statement in body for node in at_once(statement)]
    names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    names.update(name for node in nodes for name in _bound_by(node))
    return frozenset(names).difference(*(n.names for n in nodes if isinstance(n, ast.Global)))


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, IMPORTS):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    is_named = isinstance(node, (*DEFINITIONS, ast.ExceptHandler))
    return [name] if is_named and (name := getattr(node, "name", None)) else []


def _visit(node: ast.AST, local: frozenset[str], use: Use, enters: bool) -> None:
    def roots(*expressions: ast.AST) -> set[str]:
        return {name for each in expressions if (name := _root(each))} - local

    use.sets.update(name for name in _bound_by(node) if name not in local)
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        use.reads |= roots(node)
    elif isinstance(node, ast.AugAssign):
        use.reads |= roots(node.target)
    elif isinstance(node, ast.Attribute | ast.Subscript):
        use.attributes.add(getattr(node, "attr", ""))
        use.sets |= set() if isinstance(node.ctx, ast.Load) else roots(node)
    elif isinstance(node, ast.Call):
        is_method = isinstance(node.func, ast.Attribute)
        use.calls |= set() if is_method else roots(node.func)
        if getattr(node.func, "attr" if is_method else "id", "") not in _ONLY_LOOK:
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            use.touches |= roots(*given, *[node.func] * is_method)
    elif isinstance(node, FUNCTIONS) and not enters:
        children = [*node.decorator_list, node.args]
    elif isinstance(node, (*FUNCTIONS, ast.Lambda)):
        local |= _locals(node)
    elif isinstance(node, ast.ClassDef):
        inside = (each for statement in node.body for each in at_once(statement))
        local |= {name for each in inside for name in _bound_by(each)}
    elif isinstance(node, _COMPREHENSIONS):
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        local |= {name for each in targets for name in _bound_by(each)}
    for child in children:
        _visit(child, local, use, enters)


def _root(expression: ast.AST) -> str:
    """The `a` of `a.b[c]`."""
    while isinstance(expression, ast.Attribute | ast.Subscript | ast.Starred):
        expression = expression.value
    return expression.id if isinstance(expression, ast.Name) else ""
