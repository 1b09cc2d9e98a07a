"""Users' compiled code, kept on disk under its fingerprint, so that it is compiled only once.

An entry is a checksum, a line of JSON and some object files. Each of those is loaded into an
engine of its own, so its symbols meet no others, and is then pointed at this process's arrays.
"""

import contextlib
import ctypes
import io
import json
import linecache
import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
import xxhash
from numba import _dynfunc, types
from numba.core.callconv import CPUCallConv
from numba.core.compiler import compile_result
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment, lookup_environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from ..cache import cache_folder, read_unnoticed
from ..shortcuts import start_compiler, taking_shortcuts
from .fingerprints import Fingerprint

_VERSION = b"playout code 1\n"
_MOST_BYTES = 64 << 20  # in all. The entries that have gone unused for longest make way
# How the symbols start that Numba fills in: with an array's address, with the Python objects that a
# function uses, and with the address of a function that is called in a recursion.
_ADDRESS, _ENVIRONMENT, _CALL = "numba.dynamic.globals.", "_ZN08NumbaEnv", ".numba.unresolved$"
_NO_CONSTANTS = Environment({})
_UNMOVED = "5f0c1d7e9a3b48c6b2e4d8a17c93f065"  # in an object file: where a load puts its number

_moves: dict[str, dict[str, str]] = {}  # for each load: where its files were, and where they are
_engines: list[Any] = []  # they own the loaded code, which like Numba's is never freed

Build = Callable[[], tuple[dict[int, Any], Any]]


class Code(NamedTuple):
    addresses: dict[int, int]
    facts: Any
    owners: Any = None  # what must live for as long as the addresses are used


@global_compiler_lock
def compiled_once(inputs: Any, build: Build) -> Code:
    """`build` gives numbered functions, each compiled for one signature, and any facts as JSON.

    It must depend only on `inputs` and on the source of `kernels`.
    """
    fingerprint = Fingerprint(inputs)
    if fingerprint.key and (code := _load(fingerprint)):
        return code
    with taking_shortcuts(), fingerprint.compiling(), _movable_files():
        functions, facts = build()
    made = {number: _entry_point(function) for number, function in functions.items()}
    if fingerprint.key and Fingerprint(inputs).key == fingerprint.key:
        _save(fingerprint, made, facts)
    addresses = {k: library.get_pointer_to_function(name) for k, (library, name) in made.items()}
    return Code(addresses, facts, functions)


def from_python(code: Code, like: Any, kinds: tuple[Any, ...]) -> Callable[..., None]:
    """Its only function, which has the parameters of `like`, takes those types and returns None."""
    [address] = code.addresses.values()
    entry = _dynfunc.make_function(numba, like.__name__, "", address, _NO_CONSTANTS, code)
    function = numba.njit(like)  # to check each call's types
    signature = types.none(*kinds)
    function.add_overload(compile_result(signature=signature, entry_point=entry, objectmode=False))
    function.disable_compile()
    return function


def _entry_point(function: Any) -> tuple[Any, str]:
    [made] = function.overloads.values()
    is_bare = function.targetoptions.get("no_cpython_wrapper")
    names = made.fndesc
    return made.library, names.llvm_func_name if is_bare else names.llvm_cpython_wrapper_name


@dataclass(frozen=True)
class _File:
    """Numba pickles each error into the code, with its file. This one unpickles as `file_now`."""

    path: str

    def __reduce__(self) -> tuple[Any, ...]:
        return file_now, (self.path, _UNMOVED)


def file_now(path: str, load: str) -> str:
    return _moves.get(load, {}).get(path, path)


@contextlib.contextmanager
def _movable_files() -> Iterator[None]:
    describe = CPUCallConv.build_excinfo_struct

    def movable(*arguments: Any) -> Any:
        kind, values, place = describe(*arguments)
        return kind, values, place and (place[0], _File(place[1]), place[2])

    linecache.checkcache()  # Numba reads a function's name from its file
    CPUCallConv.build_excinfo_struct = movable
    try:
        yield
    finally:
        CPUCallConv.build_excinfo_struct = describe


def _folder() -> Path:
    return cache_folder() / "compiled"


def _save(fingerprint: Fingerprint, made: dict[int, tuple[Any, str]], facts: Any) -> None:
    helpers = {each.fndesc.llvm_func_name: each.library for each in fingerprint.overloads()}
    libraries, links, objects = {name: library for library, name in made.values()}, {}, []
    for name in (waiting := list(libraries)):
        library = libraries.get(name) or helpers.get(name)
        if library is None or not (link := _links(library, fingerprint.addresses)):
            return
        objects.append(library._get_compiled_object())
        links[name] = link | {"size": len(objects[-1])}
        waiting += [callee for callee in link["calls"] if callee not in waiting]
    entries = [(number, name) for number, (_, name) in made.items()]
    head = {"files": fingerprint.files, "facts": facts, "entries": entries, "links": links}
    body = b"".join((json.dumps(head).encode(), b"\n", *objects))
    with contextlib.suppress(OSError):  # a full disk costs the cache, not the run
        (folder := _folder()).mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=folder)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(_seal(fingerprint, body) + body)
            Path(partial).replace(folder / str(fingerprint.key))
        finally:
            Path(partial).unlink(missing_ok=True)
        _make_room(folder)


def _seal(fingerprint: Fingerprint, body: bytes) -> bytes:
    return _VERSION + xxhash.xxh3_128_digest(str(fingerprint.key).encode() + body)


def _links(library: Any, addresses: list[int]) -> dict[str, Any] | None:
    """What ties it to this process. None if another process could not tie it again."""
    symbols = [*library._final_module.functions, *library._final_module.global_variables]
    absent = [s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")]
    calls = [name.removeprefix(_CALL) for name in absent if name.startswith(_CALL)]
    needs = [name for name in absent if not name.startswith(_CALL)]
    environments = [s.name for s in symbols if s.name.startswith(_ENVIRONMENT)]
    held = {
        name: int(name.removeprefix(_ADDRESS).partition(".")[0], 16)
        for name in library._dynamic_globals
    }
    if (
        library._reload_init  # as `parallel=True` has
        or not set(held.values()) <= set(addresses)
        or not all(map(llvm.address_of_symbol, needs))
        or any(getattr(lookup_environment(name), "consts", None) for name in environments)
    ):
        return None
    places = {name: addresses.index(address) for name, address in held.items()}
    return {"needs": needs, "calls": calls, "environments": environments, "addresses": places}


def _make_room(folder: Path) -> None:
    entries = []
    for path in folder.iterdir():
        with contextlib.suppress(OSError):  # another process is at it too
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    room = _MOST_BYTES
    for _, size, path in sorted(entries, reverse=True):
        if (room := room - size) < 0:
            path.unlink(missing_ok=True)


def _load(fingerprint: Fingerprint) -> Code | None:
    path = _folder() / str(fingerprint.key)
    try:
        content = read_unnoticed(path)
    except OSError:
        return None
    body = content[len(_seal(fingerprint, b"")) :]
    if content != _seal(fingerprint, body) + body:
        return None
    line, _, objects = body.partition(b"\n")
    head = json.loads(line)
    if not _can_link([name for link in head["links"].values() for name in link["needs"]]):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    load = f"{len(_moves):0{len(_UNMOVED)}}"
    _moves[load] = dict(zip(head["files"], fingerprint.files, strict=True))
    objects = objects.replace(_UNMOVED.encode(), load.encode())
    found = _linked(head["links"], objects, fingerprint.addresses)
    return Code({number: found[name] for number, name in head["entries"]}, head["facts"])


def _linked(links: dict[str, Any], objects: bytes, addresses: list[int]) -> dict[str, int]:
    """The address of each object file's function."""
    engines, stream = {}, io.BytesIO(objects)
    for name, link in links.items():
        engines[name] = _engine_with(stream.read(link["size"]), link["calls"])
    found = {name: engine.get_function_address(name) for name, engine in engines.items()}
    for name, link in links.items():
        pointers = {symbol: addresses[place] for symbol, place in link["addresses"].items()}
        pointers |= {_CALL + callee: found[callee] for callee in link["calls"]}
        pointers |= dict.fromkeys(link["environments"], id(_NO_CONSTANTS))
        for symbol, address in pointers.items():
            place = engines[name].get_global_value_address(symbol)
            ctypes.c_void_p.from_address(place).value = address
    return found


def _can_link(needs: list[str]) -> bool:
    """LLVM ends the process at a symbol that it cannot find."""
    rtsys.initialize(cpu_target.target_context)
    if not all(map(llvm.address_of_symbol, needs)):
        start_compiler()  # some parts of Numba add symbols as they are imported
    return all(map(llvm.address_of_symbol, needs))


def _engine_with(object_file: bytes, calls: list[str]) -> Any:
    options: dict[str, Any] = {}
    cpu_target.target_context.codegen()._customize_tm_options(options)
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)
    pointers = "".join(f'@"{_CALL}{callee}" = global ptr null\n' for callee in calls)
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly(pointers), machine, use_lmm=numba.config.USE_LLVMLITE_MEMORY_MANAGER
    )
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    _engines.append(engine)
    return engine
