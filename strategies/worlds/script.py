"""Runs a bot's file a statement at a time, and leaves out what plays a game.

From where a script first reads the keyboard, opens a window or exits, it may only define new
names. A notebook runs only what the bot depends on. A bot that needs anything that was
skipped is refused.
"""

import __future__

import ast
import linecache
from collections.abc import Collection, Container, Iterable
from functools import cached_property, reduce
from operator import or_
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ...kernels.errors import InputError
from .keyboard import WINDOWS, Keyboard, OpensWindow, StillWaits
from .names import ASSIGNMENTS, DEFINITIONS, IMPORTS, Program, at_once, use_of
from .source_file import SourceFile

_CANNOT_CHANGE = type(None), bool, int, float, str, bytes, frozenset, range, FunctionType
_SET_UP_FIRST = "set it up before the playing starts, or make it a parameter"


class _Skipped(NamedTuple):
    statement: ast.stmt
    why: str  # "asks for input", for the statement itself or for an earlier one
    line: int  # of that one


class Script:
    def __init__(self, source: SourceFile, neighbours: Container[str]) -> None:
        self.source, self._neighbours = source, neighbours
        self.statements = source.tree.body
        if source.is_notebook:
            self.statements = [inner for each in self.statements for inner in _unguarded(each)]
            lines = source.text.splitlines(keepends=True)
            linecache.cache[str(source.path)] = 0, None, lines, str(source.path)
        imports = (each for each in self.statements if isinstance(each, ast.ImportFrom))
        futures = (alias.name for each in imports if _is_future(each) for alias in each.names)
        self._flags = reduce(or_, (getattr(__future__, name).compiler_flag for name in futures), 0)
        self._ran: list[ast.stmt] = []
        self._skipped: list[_Skipped] = []
        self._start: _Skipped | None = None  # of the playing

    @cached_property
    def program(self) -> Program:
        return Program(self.statements)

    @property
    def remark(self) -> str:
        if self.source.is_notebook:
            return "only the definitions, and the cells that it depends on, are run"
        if not (start := self._start or next(iter(self._skipped), None)):
            return ""
        return f"its top level is run up to {self.source.place(start.line)}, which {start.why}"

    def run(self, namespace: dict[str, Any], keyboard: Keyboard, wanted: Collection[str]) -> None:
        """`wanted` are names that a notebook must also make, if it can."""
        self._namespace, unsure = namespace, dict[str, _Skipped]()
        statements = self._needed(wanted) if self.source.is_notebook else self.statements
        for statement in statements:
            cause = self._reason_to_skip(statement, unsure) if self._skipped else None
            if not cause and (why := self._try(statement, keyboard)):
                cause = _Skipped(statement, why, statement.lineno)
            if not cause:
                self._ran.append(statement)
                for name in self._replaced_by(statement) if unsure else ():
                    unsure.pop(name, None)
                continue
            self._skipped.append(skipped := cause._replace(statement=statement))
            unsure |= dict.fromkeys(self._changed_by(statement), skipped)
            if not (self._start or self.source.is_notebook or isinstance(statement, IMPORTS)):
                self._start = skipped

    @cached_property
    def again(self) -> CodeType:
        """All that `run` ran."""
        return self._compile(self._ran)

    def unsettled(self, attribute: str, methods: Iterable[str]) -> dict[str, _Skipped]:
        """The globals that a bot uses and that a skipped statement would set."""
        if not self._skipped:
            return {}
        bot, names = self.program.reach_of(attribute, methods), dict[str, _Skipped]()
        for skipped in self._skipped:
            later = (each for each in self._ran if each.lineno > skipped.statement.lineno)
            changed = self._changed_by(skipped.statement, bot.functions)
            for name in sorted(bot.reads & changed.difference(*map(self._replaced_by, later))):
                names.setdefault(name, skipped)
        return names

    def set_under_main(self, attribute: str, methods: Iterable[str]) -> dict[str, str]:
        """The globals that a bot uses and that its `__main__` part sets, each with its place."""
        bot, names = self.program.reach_of(attribute, methods), dict[str, str]()
        for statement in self.statements:
            for inner in (each for each in _unguarded(statement)[::-1] if each is not statement):
                for name in (
                    bot.reads & self._changed_by(inner, bot.functions) & self._namespace.keys()
                ):
                    names[name] = self.source.place(inner.lineno)
        names.pop(attribute.partition(".")[0], None)
        return names

    def check(self, attribute: str, methods: Iterable[str], supplied: set[str]) -> None:
        """Refuses a bot that uses such a global, unless it is supplied."""
        for name, (statement, why, line) in self.unsettled(attribute, methods).items():
            if name not in supplied:
                here, cause = self.source.place(statement.lineno), self.source.place(line)
                skipped = f"that {why}" if here == cause else f"it is not run, since {cause} {why}"
                fix = "mend that" if why.startswith("fails") else _SET_UP_FIRST
                raise InputError(f"it uses {name}, which {here} sets up, but {skipped}: {fix}.")

    def prepared_instance(self, kind: str, method: str) -> str:
        """A top-level instance of this class that is set up further, by more than that method."""
        made = {
            name
            for each in self.statements
            if isinstance(each, ast.Assign) and kind in use_of(each).calls
            for name in self._replaced_by(each)
        }
        skipped = [each.statement for each in self._skipped]
        uses = (use_of(s) for s in self.statements if isinstance(s, ast.Expr) and s not in skipped)
        names = (made & use.touches for use in uses if method not in use.attributes)
        return min(set[str]().union(*names), default="")

    def _try(self, statement: ast.stmt, keyboard: Keyboard) -> str | None:
        """Why it did not finish, if it did not. A script's own errors are raised."""
        code, keyboard.asked = self._compile([statement]), 0
        try:
            exec(code, self._namespace)
        except (Exception, SystemExit, StillWaits, OpensWindow) as error:
            if keyboard.asked:
                return "asks for input"
            if isinstance(error, OpensWindow):
                return "opens a window"
            missing = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
            if missing in WINDOWS:
                return f"needs {missing} for a window"
            if isinstance(error, SystemExit) and error.code in (None, 0):
                return "ends the program"
            if not (self._skipped or self.source.is_notebook):
                raise
            cause = str(error).strip().partition("\n")[0]
            return f"fails ({type(error).__name__}: {cause})"
        return None

    def _reason_to_skip(self, statement: ast.stmt, unsure: dict[str, _Skipped]) -> _Skipped | None:
        use = use_of(statement)
        if isinstance(statement, DEFINITIONS + IMPORTS):
            is_new, reads = True, use.reads
        else:
            is_new = isinstance(statement, ASSIGNMENTS) and not use.sets & self._namespace.keys()
            reads = (self.program.reach(use) if use.calls or use.touches else use).reads
        if doubtful := reads & unsure.keys():
            return self._start or unsure[min(doubtful)]
        return None if is_new else self._start

    def _changed_by(self, statement: ast.stmt, avoiding: Container[str] = ()) -> set[str]:
        own = use_of(statement)
        use = own if isinstance(statement, DEFINITIONS) else self.program.reach(own, avoiding)
        is_one_call = isinstance(statement, ast.Expr)
        values = ((name, self._namespace.get(name)) for name in use.touches)
        return use.sets | {
            name
            for name, value in values
            if self._can_change(value, as_in_set_up=is_one_call and name in own.touches)
        }

    def _can_change(self, value: Any, as_in_set_up: bool) -> bool:
        """A class or a neighbour counts only for a bare call, such as `tables.load()`."""
        if isinstance(value, tuple):
            return any(self._can_change(item, False) for item in value)
        if isinstance(value, ModuleType):
            return as_in_set_up and value.__name__.partition(".")[0] in self._neighbours
        return as_in_set_up if isinstance(value, type) else not isinstance(value, _CANNOT_CHANGE)

    @staticmethod
    def _replaced_by(statement: ast.stmt) -> set[str]:
        if isinstance(statement, ast.Assign):
            return {target.id for target in statement.targets if isinstance(target, ast.Name)}
        return use_of(statement).sets if isinstance(statement, DEFINITIONS + IMPORTS) else set()

    def _needed(self, wanted: Collection[str]) -> list[ast.stmt]:
        program, names = self.program, {"*", *wanted, *self.program.reach_of_all(wanted).reads}
        nodes = [node for statement in self.statements for node in at_once(statement)]
        imported = {name for n in nodes if isinstance(n, IMPORTS) for name in use_of(n).sets}
        uses = {
            each: use_of(each) if isinstance(each, DEFINITIONS) else program.reach(use_of(each))
            for each in self.statements
        }
        made = set[str]().union(*(use.sets for use in uses.values())) - imported
        for statement, use in uses.items():
            use.sets |= {name for name in use.touches & made if not program.defines(name)}
            if any(isinstance(node, DEFINITIONS) for node in at_once(statement)):
                names |= use.sets
            if isinstance(statement, ast.Expr) and "sys" in use.touches:
                use.sets.add("*")  # such as sys.path.append(...)
        size = -1
        while size != (size := len(names)):
            names = names.union(*(use.reads for use in uses.values() if use.sets & names))
        return [s for s, use in uses.items() if use.sets & names or _is_plain_assignment(s)]

    def _compile(self, statements: list[ast.stmt]) -> CodeType:
        body = ast.Module([each for each in statements if not _is_future(each)], [])
        return compile(body, self.source.path, "exec", self._flags, dont_inherit=True)


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _is_plain_assignment(statement: ast.stmt) -> bool:
    has_calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ASSIGNMENTS) and not has_calls


def _unguarded(statement: ast.stmt) -> list[ast.stmt]:
    """In a notebook, `__name__ == "__main__"` holds."""
    if isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
        return statement.body
    return [statement]
