"""Pickles a bot as it is in this process, with what it uses of the user's own modules.

A worker imports those modules from their source. The pickle then sets each of their variables,
functions and class members that the bot's code names to what it is here.
"""

import dis
import inspect
import io
import linecache
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from importlib.util import resolve_name
from operator import call, getitem
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from ...strategies.worlds.pickles import CELL, Excerpt, beside, cached, code_key, set_member
from .own_modules import Kind, is_installed, package_named

_REFLECTION = {"getattr", "vars", "dir", "__dict__", "attrgetter", "getmembers"}
_OWN_REFLECTION = {"globals", "eval", "exec"}
_METHODS = FunctionType, staticmethod, classmethod, property, cached_property
# Each process has its own. `from random import choice` must not bring this one's generator along.
_PER_PROCESS = ("random", "_inst"), ("numpy.random.mtrand", "_rand"), ("os", "environ")
_CACHED = type(lru_cache(print))


class _Call:
    """Unpickles as what the function returns."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class PickledBot:
    """The module `home`, which defines the bot, is pickled by value so that none need import it."""

    def __init__(self, bot: Any, home: ModuleType | None) -> None:
        self.home, self.package = home, cache(package_named)
        self.tops: set[str] = set()  # of the user's packages that workers import
        self.left: list[str] = []  # what cannot be pickled, and so is as the source makes it
        self.excerpts: dict[str, Excerpt] = {}
        self.constants: dict[str, str] = {}  # the global variables that hold text
        self.files: list[tuple[Path, Path]] = []  # that paths in modules name, after their roots
        self.needs_home = False
        self.owners: dict[Any, None] = {}  # modules and classes that workers import
        self.open: set[Any] = set()  # those that code has as objects, and may ask for any name
        self.names: set[str] = set()
        self.wanted: dict[tuple[Any, str], None] = {}
        self.wrapped: list[Any] = []
        with ExitStack() as self._registered:
            if home:
                self.by_value(home)
            self.content = self._dumps(bot)
            if settings := self._settings():
                self.content = self._dumps(_Call(getitem, [*settings, bot], -1))

    def by_value(self, module: ModuleType) -> None:
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._registered.callback(cloudpickle.unregister_pickle_by_value, module)

    def imported(self, name: Any) -> ModuleType | None:
        """The module of that name, if it is the user's and workers are to import it."""
        module = sys.modules.get(name) if isinstance(name, str) else None
        if module is None or module is self.home:
            return None
        kind = self.package(top := name.partition(".")[0]).kind
        if kind is Kind.UNREACHABLE:
            self.by_value(module)
        elif kind is not Kind.LIBRARY:
            self.tops.add(top)
        if kind is not Kind.COPIED:
            return None
        self.owners[module] = None
        return module

    def reach(self, module: ModuleType) -> bool:
        """For a module that code has as an object. Says whether workers import it."""
        self.needs_home |= module is self.home
        if is_imported := self.imported(module.__name__) is module:
            self.open.add(module)
        return is_imported

    def read(self, function: FunctionType, module: ModuleType | None) -> None:
        """Notes what its code names. `module` is its own, if workers import that."""
        namespace, code = function.__globals__, function.__code__
        if (key := code_key(code)) not in self.excerpts:
            file = Path(code.co_filename).name if "__file__" in namespace else CELL
            lines = linecache.getlines(code.co_filename, namespace)
            last = max(end or 0 for each in _codes(code) for _, end, _, _ in each.co_positions())
            self.excerpts[key] = Excerpt(file, lines[code.co_firstlineno - 1 : last])
        for each in _codes(code):
            self.names.update(each.co_names, (c for c in each.co_consts if isinstance(c, str)))
            steps = list(dis.get_instructions(each))
            steps = [step for step in steps if step.opname != "EXTENDED_ARG"]
            for place, step in enumerate(steps):
                if step.opname == "IMPORT_NAME":
                    level, parts = steps[place - 2].argval, steps[place - 1].argval
                    self._import("." * level + step.argval, namespace, parts or ())
                elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "DELETE_GLOBAL"):
                    if isinstance(value := namespace.get(step.argval), str | Path):
                        self.constants[step.argval] = str(value)
                    if module:
                        self.wanted[module, step.argval] = None
                    if module and step.argval in _OWN_REFLECTION:
                        self.wanted.update(dict.fromkeys((module, name) for name in namespace))

    def _import(self, name: str, namespace: dict[str, Any], parts: tuple[str, ...]) -> None:
        """An import inside a function is made now, so that a call of the bot changes nothing."""
        with suppress(Exception, SystemExit):  # its trial will tell
            path = resolve_name(name, namespace.get("__package__")).split(".")
            if (kind := self.package(path[0]).kind) is Kind.UNWIELDY:
                self.tops.add(path[0])
            elif kind is Kind.COPIED:
                __import__(whole := ".".join(path), fromlist=parts)
                for length in range(len(path)):
                    self.reach(sys.modules[whole.rsplit(".", length)[0]])

    def _dumps(self, value: Any) -> bytes:
        _Pickler(file := io.BytesIO(), self).dump(value)
        return file.getvalue()

    def _settings(self) -> list[_Call]:
        """Data comes first, and then callees, since Numba may compile a function as it loads."""
        found, tried = [], set[tuple[Any, str]]()
        while self.wrapped or any(each not in tried for each in self._members()):
            for owner, name in [each for each in self._members() if each not in tried]:
                tried.add((owner, name))
                try:
                    self._dumps(value := vars(owner)[name])
                    found.append((owner, name, self._movable(owner, value)))
                except Exception:
                    self.left.append(f"{owner.__name__}.{name}")
            while self.wrapped:
                with suppress(Exception):
                    self._dumps(self.wrapped.pop())
        found.reverse()
        found.sort(key=lambda each: callable(each[2]))
        return [_Call(set_member, *each) for each in found]

    def _movable(self, owner: Any, value: Any) -> Any:
        """A path such as `Path(__file__).parent / "weights.npy"` follows its module's copy."""
        module = owner if isinstance(owner, ModuleType) else sys.modules[owner.__module__]
        if type(value) in (str, type(Path())) and (file := getattr(module, "__file__", None)):
            depth = module.__name__.count(".") + hasattr(module, "__path__")
            root, path = Path(file).absolute().parents[depth], Path(value)
            if path.is_relative_to(root) and str(path) == str(value) and ".." not in path.parts:
                self.files += [(root, path)] * os.path.isfile(path)  # noqa: PTH113
                inside = path.relative_to(root).as_posix()
                return _Call(beside, module, depth, inside, type(value) is str)
        return value

    def _members(self) -> Iterator[tuple[Any, str]]:
        takes_all = bool(self.names & _REFLECTION)
        for owner in list(self.owners):
            for name, value in list(vars(owner).items()):
                is_plain = not name.startswith(("__", "_abc_"))
                if isinstance(owner, ModuleType):
                    is_named = owner in self.open and (takes_all or name in self.names)
                    if is_plain and (is_named or (owner, name) in self.wanted):
                        yield owner, name
                elif isinstance(value, _METHODS):
                    if _is_written(value):
                        yield owner, name
                elif is_plain and (takes_all or name in self.names):
                    is_data = not hasattr(type(value), "__get__") or callable(value)
                    if is_data and not issubclass(owner, Enum):
                        yield owner, name


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, bot: PickledBot) -> None:
        super().__init__(file)
        self._bot, self._no_globals = bot, dict[str, Any]()
        self._per_process = {
            id(getattr(module, name)): (getattr, (module, name))
            for place, name in _PER_PROCESS
            if (module := sys.modules.get(place))
        }
        self._sets: dict[int, tuple[Any, _Call]] = {}

    def persistent_id(self, value: Any) -> _Call | None:
        """A set of texts has another order in each process, so it is written sorted."""
        if type(value) not in (set, frozenset) or len(value) < 2:
            return None
        if id(value) not in self._sets:
            if not all(isinstance(each, str | bytes | tuple | Enum) for each in value):
                return None
            self._sets[id(value)] = value, _Call(type(value), sorted(value, key=repr))
        return self._sets[id(value)][1]

    def reducer_override(self, value: Any) -> Any:
        bot, kind = self._bot, type(value)
        if id(value) in self._per_process:
            return self._per_process[id(value)]
        if issubclass(kind, ModuleType) and bot.reach(value):
            return import_module, (value.__name__,)
        if kind is FunctionType:
            return self._function(value)
        if kind is cached_property:  # without its lock
            return cached_property, (value.func,), {"attrname": value.attrname}
        if kind.__module__.startswith("numba.") and hasattr(kind, "_reduce_states"):
            return _opened_up(value)
        if kind is _CACHED:
            name = value.__module__
            if bot.imported(name) or name in ("__main__", getattr(bot.home, "__name__", "")):
                return cached, (value.__wrapped__, value.cache_parameters())
        elif issubclass(kind, type):
            if (module := bot.imported(value.__module__)) and _is_in(module, value):
                for each in value.__mro__:
                    if bot.imported(each.__module__):
                        bot.owners[each] = None
                return NotImplemented
        elif kind.__module__ != "builtins":  # it may be pickled by its name, or by a function's
            bot.imported(kind.__module__)
        return super().reducer_override(value)

    def _function(self, function: FunctionType) -> Any:
        module = self._bot.imported(function.__globals__.get("__name__"))
        if module and vars(module) is function.__globals__:
            self._bot.read(function, module)
            make, (code, _, *rest), *state = super().reducer_override(self._bare(function))
            return make, (code, _Call(vars, module), *rest), *state
        is_users = self._bot.imported(function.__module__)
        if (reduced := super().reducer_override(function)) is not NotImplemented:
            self._bot.read(function, None)
        elif is_users and isinstance(inner := inspect.unwrap(function), FunctionType):
            self._bot.wrapped += [inner] * (inner is not function)  # by a library's decorator
        return reduced

    def _bare(self, function: FunctionType) -> FunctionType:
        """A copy with no globals, which cloudpickle cannot find by its name."""
        code, closure = function.__code__, function.__closure__
        copy = FunctionType(code, self._no_globals, None, function.__defaults__, closure)
        for name in "name", "qualname", "module", "doc", "kwdefaults", "annotations", "dict":
            setattr(copy, f"__{name}__", getattr(function, f"__{name}__"))
        return copy


def home_of(bot: Any) -> ModuleType | None:
    """The user's module that defines it, unless that is the notebook or the script itself."""
    module = sys.modules.get(getattr(bot, "__module__", ""))
    is_users = module and not is_installed(getattr(module, "__file__", None) or "")
    return module if module and is_users and module.__name__ != "__main__" else None


def pickled(bot: Any, home: ModuleType | None) -> PickledBot:
    """Its home is imported like any other module only where a copy by value will not do."""
    if home and package_named(home.__name__.partition(".")[0]).kind is Kind.COPIED:
        with suppress(Exception):
            if not (whole := PickledBot(bot, home)).needs_home:
                return whole
        home = None
    return PickledBot(bot, home)


def pickled_as_at_first(bot: Any, home: ModuleType | None) -> bytes:
    """As by release 0.1.0, with only the names of other modules. Empty if that fails."""
    with suppress(Exception), ExitStack() as registered:
        if home:
            cloudpickle.register_pickle_by_value(home)
            registered.callback(cloudpickle.unregister_pickle_by_value, home)
        return bytes(cloudpickle.dumps(bot))
    return b""


def _opened_up(compiled: Any) -> tuple[Any, ...]:
    """Numba would put its function in a pickle of its own, where nothing here could see it."""
    states = compiled._reduce_states()
    if "uuid" in states:  # in the form of a class's tag, which `same_bot` passes over
        states["uuid"] = states["uuid"].replace("-", "")
    return call, (partial(compiled._reduce_class()._rebuild, **states),)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)


def _is_in(module: ModuleType, kind: type) -> bool:
    found: Any = module
    for part in kind.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is kind


def _is_written(method: Any) -> bool:
    """By the user, and not made for the class by `dataclass`, `NamedTuple` or `Enum`."""
    function: Any = next(
        (getattr(method, name) for name in ("fget", "__func__", "func") if hasattr(method, name)),
        method,
    )
    if not isinstance(function := inspect.unwrap(function), FunctionType):
        return False
    namespace, file = function.__globals__, function.__code__.co_filename
    is_made = file == "<string>" and function.__name__.startswith("__")
    return not (is_made or is_installed(namespace.get("__file__") or ""))
