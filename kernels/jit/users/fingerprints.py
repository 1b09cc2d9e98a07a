"""A digest of all that the compiler would read, if it compiled a user's functions now.

It is taken from live objects, not from files: a function's bytecode and options, and the value of
each name that it loads. So it does not matter where a value came from. Only known kinds of value
are read, and any other leaves a *doubt*, for which the caller compiles afresh.
"""

import builtins
import dis
import re
import struct
import sys
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from functools import cache, reduce
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
import xxhash
from numba import types
from numba.core import entrypoints, imputils
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.rewrites import rewrite_registry
from numba.core.typing import templates
from numba.extending import _Intrinsic

from ..cache import IMPORTED_AT, read_unnoticed
from ..tracing import ConstantType
from .own_self import SelfType

_KERNELS, _PLAYOUTS = Path(__file__).parents[2], "playout.kernels."
# Their versions are in every fingerprint, so a name stands for what they define.
_KNOWN_PACKAGES = {"builtins", "math", "cmath", "_operator", "_heapq", "numpy", "numba"}
_NAMED_TYPES = (
    types.Number | types.Boolean | types.NoneType | types.UnicodeType | types.UnicodeCharSeq
) | (types.CharSeq | ConstantType)
_code_parts = attrgetter(
    *("co_code", "co_exceptiontable", "co_consts", "co_flags"),
    *("co_names", "co_varnames", "co_freevars", "co_cellvars"),
    *("co_argcount", "co_posonlyargcount", "co_kwonlyargcount"),
    *("co_qualname", "co_firstlineno", "co_linetable"),  # for its errors
)
_MOST_COPIED = 10**6  # bytes. Numba copies an array into the code, or else takes its address
# In LLVM code, what varies with how many functions the process has compiled: a number in each
# symbol, and the length of a message that names one.
_SERIAL = re.compile(r"(_ZN\w+?)(B\d+v\d+)(?=B\d)")
_UNSET_ENVIRONMENT = re.compile(r'^@"\.const\.missing Environment.*', re.MULTILINE)
_MISSING = object()

# Numba compiles a helper once, with the values of that moment. So we note what each read when it
# was first compiled here, and which code was made then.
_first_read: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
_made_here: weakref.WeakSet[Any] = weakref.WeakSet()


class Fingerprint:
    """Of a value, and of every `@njit` function that it reaches.

    Where the code lies is left out, since each run has its own copy of a file and each process its
    own addresses. `files` and `addresses` list those, in an order that the digest fixes.
    """

    def __init__(self, value: Any) -> None:
        self.doubts = list(_foreign_extensions())
        if not _playouts_own():
            self.doubts.append("Playout has changed since it was imported")
        self._readings: dict[Any, _Reading] = {}
        total = xxhash.xxh3_128(_toolchain())
        addresses, functions = dict[int, int](), dict[Any, int]()
        waiting = [_Reading(value)]
        for reading in waiting:
            self.doubts += reading.doubts
            for function in reading.functions:
                if function not in functions:
                    functions[function] = len(functions)
                    waiting.append(self._read(function))
            called = [functions[each] for each in reading.functions]
            shared = [addresses.setdefault(each, len(addresses)) for each in reading.addresses]
            total.update(repr((reading.digest, called, shared)).encode())
        paths = [function.py_func.__code__.co_filename for function in functions]
        self.files, self.addresses = list(dict.fromkeys(paths)), list(addresses)
        earlier = [sorted(_compiled_elsewhere(function)) for function in functions]
        total.update(repr((earlier, [self.files.index(path) for path in paths])).encode())
        self.key = None if self.doubts else total.hexdigest()

    def _read(self, function: Any) -> "_Reading":
        reading = self._readings[function] = _Reading(_as_compiled(function))
        if _first_read.get(function, reading.summary) != reading.summary:
            self.doubts.append(f"{function} was compiled with other values")
        if function._compiler.pipeline_class is not Compiler:
            self.doubts.append(f"{function} has its own pipeline")
        return reading

    def overloads(self) -> list[Any]:
        """All that has been compiled of its functions so far."""
        return [made for function in self._readings for made in function.overloads.values()]

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Numba's `cache=True` is off in here, since it misses a change in another file."""
        with ExitStack() as after:
            for function, reading in self._readings.items():
                _first_read.setdefault(function, reading.summary)
                if getattr(function._cache, "_enabled", False):
                    function._cache.disable()
                    after.callback(function._cache.enable)
            before = {made.library for made in self.overloads()}
            try:
                yield
            finally:
                _made_here.update({made.library for made in self.overloads()} - before)


class _Reading:
    """Of one value. It lists the users' functions and the addresses in it, and goes no further."""

    def __init__(self, value: Any) -> None:
        self.functions: list[Any] = []
        self.addresses: list[int] = []
        self.doubts: list[str] = []
        self.digest = ""
        try:
            self.digest = xxhash.xxh3_128_hexdigest(ascii(self._of(value)).encode())
        except Exception as error:  # a list that holds itself, say
            self.doubts.append(repr(error))
        self.summary = self.digest, self.addresses, list(map(weakref.ref, self.functions))

    def _of(self, value: Any) -> Any:
        """As nested lists of literals. A subclass may act otherwise, so types must be exact."""
        kind = type(value)
        if kind in (type(None), type(...), bool, str, bytes, range):
            return value
        if kind is int:
            return ["int", hex(value)]
        if kind in (float, complex):
            return [kind.__name__, struct.pack("dd", value.real, value.imag)]
        if kind in (tuple, list, set, frozenset):
            return [kind.__name__, *map(self._of, value)]
        if kind is dict:
            return ["dict", *map(self._of, value.items())]
        if kind is CodeType:
            return ["code", *map(self._of, _code_parts(value))]
        if kind in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            return ["array", self._of(value.dtype), value.shape, value.strides, *self._data(value)]
        if kind is CPUDispatcher and not _is_playouts(value):
            self.functions.append(value)
            return ["function"]
        if value is _MISSING:
            return ["missing"]
        if (parts := _parts(value)) is not None:
            return ["made of", *map(self._of, parts)]
        self.doubts.append(f"a {kind.__name__} cannot be read")
        return ["doubt"]

    def _data(self, array: Any) -> tuple[Any, ...]:
        flags = array.flags.c_contiguous, array.flags.f_contiguous, array.flags.aligned
        if array.nbytes <= _MOST_COPIED and any(flags[:2]):
            return flags, xxhash.xxh3_128_hexdigest(array.tobytes())
        self.addresses += array.ctypes.data, id(array)
        return (flags,)


def _parts(value: Any) -> tuple[Any, ...] | None:
    """What a value is to the compiler, if that is known."""
    if isinstance(value, Enum):
        return "member", type(value), value.name, value.value
    if isinstance(value, tuple):
        return "named", type(value), *value
    if isinstance(value, np.dtype):
        return "dtype", repr(value), value.str, value.isalignedstruct
    if isinstance(value, np.generic) and not value.dtype.hasobject:
        return "scalar", type(value), value.dtype, value.tobytes()
    if isinstance(value, types.Type):
        return _type_parts(value)
    if _is_playouts(value) and isinstance(value, CPUDispatcher | _Intrinsic | FunctionType):
        function = getattr(value, "py_func", None) or getattr(value, "_defn", value)
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        return "playout", function.__module__, function.__qualname__, *cells
    if name := _known_name(value):
        return "known", name
    if isinstance(value, type) and issubclass(value, Enum):
        members = {name: member.value for name, member in value.__members__.items()}
        return "enum", [(base.__module__, base.__qualname__) for base in value.__mro__], members
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        new: Any = value.__new__
        name = f"{value.__module__}.{value.__qualname__}"
        return "tuple", name, value._fields, new.__code__, new.__defaults__
    return None


def _type_parts(kind: Any) -> tuple[Any, ...] | None:
    name = type(kind).__name__
    if isinstance(kind, SelfType):
        return "self", kind.places, kind.fixed, kind.methods
    if isinstance(kind, _NAMED_TYPES) and _is_known(type(kind)):
        return name, kind.name
    if type(kind) is types.Array:
        return name, *kind.key
    if type(kind) is types.Record:
        return name, kind.dtype
    if isinstance(kind, types.BaseTuple):
        return name, getattr(kind, "instance_class", None), *kind.types
    if type(kind) is types.ListType:
        return name, kind.item_type
    if type(kind) is types.DictType:
        return name, kind.key_type, kind.value_type
    return None


def _as_compiled(dispatcher: Any) -> tuple[Any, ...]:
    function, parameters = dispatcher.py_func, dispatcher._compiler.pysig.parameters.values()
    options = {
        name: sorted(value) if isinstance(value, set) else value
        for name, value in sorted(dispatcher.targetoptions.items())
    }
    defaults = [each.default for each in parameters if each.default is not each.empty]
    return (
        (function.__code__, function.__defaults__, function.__kwdefaults__, defaults),
        (options, dict(dispatcher.locals), dispatcher._can_compile),
        list(_loaded_by(function, function.__code__)),
    )


def _loaded_by(function: Any, code: CodeType) -> Iterator[Any]:
    """Each global and closure cell, and for a module or a class the attribute that is taken.

    A module that is put in a variable is given whole, and so leaves a doubt.
    """
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    value: Any = _MISSING
    for step in dis.get_instructions(code):
        if step.opname == "EXTENDED_ARG":
            continue
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType | type):
            if isinstance(value, type):
                yield value
            value = _attribute(value, step.argval)
            continue
        if value is not _MISSING:
            yield step.offset, value
        value = _MISSING
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(step.argval, _attribute(builtins, step.argval))
        elif step.opname == "LOAD_DEREF" and step.argval in cells:
            value = _attribute(cells[step.argval], "cell_contents")
        elif step.opname in ("IMPORT_NAME", "LOAD_NAME"):
            yield step.opname, object()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield list(_loaded_by(function, inner))


def _attribute(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except Exception:  # the compiler will tell of it
        return _MISSING


def _compiled_elsewhere(function: Any) -> Iterator[str]:
    """Digests of its code from before, as for a signature, which holds the values of that time."""
    for made in function.overloads.values():
        if made.library not in _made_here:
            yield _code_digest(f"{made.signature}\n{made.library._get_module_for_linking()}")


def _code_digest(text: str) -> str:
    serials: dict[str, int] = {}

    def renumbered(symbol: re.Match[str]) -> str:
        return f"{symbol[1]}<{serials.setdefault(symbol[2], len(serials))}>"

    text = _SERIAL.sub(renumbered, _UNSET_ENVIRONMENT.sub("", text))
    return xxhash.xxh3_128_hexdigest(text.encode())


def _module_of(value: Any) -> str:
    return str(getattr(value, "__module__", "builtins"))


def _is_playouts(value: Any) -> bool:
    return _module_of(value).startswith(_PLAYOUTS)


def _is_known(value: Any) -> bool:
    return _is_known_module(_module_of(value))


def _is_known_module(name: str) -> bool:
    return name.partition(".")[0] in _KNOWN_PACKAGES or name.startswith(_PLAYOUTS)


def _known_name(value: Any) -> str | None:
    if not callable(value) or not _is_known(value):
        return None
    module, name = _module_of(value), str(getattr(value, "__qualname__", ""))
    found = reduce(_attribute, name.split("."), sys.modules.get(module))
    return f"{module}.{name}" if found is value else None


def _foreign_extensions() -> Iterator[str]:
    """Code that changes how known things compile, as `@overload(np.median)` does. No name leads
    to it. An extension for a user's own function or type is found when that is read.
    """
    entrypoints.init_all()
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    of_globals = (each for _, kind in typing.globals for each in getattr(kind, "templates", ()))
    extensions = [
        (getattr(template, "key", None), author)
        for template in (*typing.functions, *typing.attributes, *of_globals)
        for author in (getattr(template, "_overload_func", template), template.__base__)
    ]
    extensions += [(subject, author) for author, subject, _ in lowering.functions]
    extensions += [(kinds[-1], author) for author, kinds in (*lowering.casts, *lowering.constants)]
    extensions += [
        (kinds[0], wrapper.__closure__[0].cell_contents)
        for wrapper, _, kinds in (*lowering.getattrs, *lowering.setattrs)
    ]
    extensions += [(None, each) for some in rewrite_registry.rewrites.values() for each in some]
    for subject, author in extensions:
        # A function's own `__module__` may be one that it wraps. A class made by a call has "abc".
        home = getattr(author, "__globals__", {}).get("__name__") or _module_of(author)
        if not _is_known_module(home) and home != "abc" and _is_known(subject):
            yield f"{home} extends Numba"


def _toolchain() -> bytes:
    """The versions, the processor and Numba's settings."""
    settings = {
        name: value
        for name, value in vars(numba.config).items()
        if name.isupper() and not name.startswith("_") and not re.search("THREAD|CACHE", name)
    }
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    processor = cpu_target.target_context.codegen().magic_tuple()
    return ascii((versions, processor, sorted(settings.items()), _playouts_own())).encode()


@cache
def _playouts_own() -> str | None:
    """With where it and Numba lie, since compiled code names their files in its errors.

    None if the source has changed under this process, as in an upgrade.
    """
    sources = xxhash.xxh3_128(ascii((__file__, numba.__file__)).encode())
    for path in sorted(_KERNELS.rglob("*.py")):
        if IMPORTED_AT < path.stat().st_mtime <= time.time():
            return None
        sources.update(xxhash.xxh3_128_digest(read_unnoticed(path)))
    return sources.hexdigest()
