"""Work that Numba does for every function and Playout's do not need, left out while they compile.

Numba has no options for these, so its own functions are swapped for as long as the compiler's lock
is held. Whatever else the process compiles gets Numba as it is.
"""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, transforms
from numba.core.codegen import CPUCodeLibrary, JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.postproc import PostProcessor, VariableLifetime
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.context import BaseContext
from numba.core.typing.templates import _OverloadFunctionTemplate

_OBJECTS_A_COLLECTION = 100_000
_PLAIN_TYPES = types.Number | types.Boolean | types.Array | types.CPointer | types.UniTuple
_INHERITED = "nrt", "fastmath", "error_model", "forceinline"  # by a callee, from its caller
# Their helpers neither print nor recurse, either of which would need a helper's own machine code.
_PLAIN_MODULES = "numba.cpython.builtins", "numba.np.arrayobj"

_compile_extra, _post_process = compiler.compile_extra, PostProcessor.run
_resolve = BaseContext.resolve_function_type
_operators: dict[Any, Any] = {}  # the signature for each operator and its arguments' types
_calls: dict[Any, Any] = {}  # the same for other functions, since one last began or ended compiling


@contextmanager
def taking_shortcuts() -> Iterator[None]:
    with global_compiler_lock, ExitStack() as undo:
        if compiler.compile_extra is not _compile:
            undo.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            start_compiler()
            undo.callback(_operators.clear)
            swap = undo.enter_context
            swap(_swapped(compiler, "compile_extra", _compile))
            swap(_swapped(PostProcessor, "run", _tidy))
            swap(_swapped(BaseContext, "resolve_function_type", _resolve_once))
            swap(_swapped(_OverloadFunctionTemplate, "_get_impl", _overload_for))
            swap(_swapped(CPUCodeLibrary, "_optimize_functions", _simplify))
            swap(_swapped(llvm.ffi.lib._lock, "_cblist", []))  # they time each call to LLVM
        yield


def start_compiler() -> None:
    """Numba imports SciPy's BLAS only to see that it is there: a fifth of a small bot's compiling.

    Playout depends on SciPy. Code that calls BLAS still has it imported.
    """
    from numba.np import linalg

    with _swapped(linalg, "ensure_blas", lambda: None):
        cpu_target.target_context.refresh()


@contextmanager
def _swapped(owner: Any, name: str, value: Any) -> Iterator[None]:
    own = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, own)


def _compile(typing: Any, target: Any, function: Any, *rest: Any, **named: Any) -> Any:
    """Resolving a call also picks the code that it will run, which another function may change."""
    flags = named.get("flags")
    is_helper = flags and flags.no_cpython_wrapper and flags.no_cfunc_wrapper
    if is_helper and function.__module__ in _PLAIN_MODULES:
        named["pipeline_class"] = HelperCompiler
    _calls.clear()
    try:
        return _compile_extra(typing, target, function, *rest, **named)
    finally:
        _calls.clear()


class HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    """For a function that only compiled code calls, and that neither prints nor recurses."""

    def __init__(self, typing: Any, target: Any, _library: None, *rest: Any) -> None:
        super().__init__(typing, target, _Merged(target.codegen(), "helper"), *rest)


class _Merged(JITCodeLibrary):  # type: ignore[misc]
    """Only IR, for a kernel to link: it is optimised there, and made into machine code there."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


def _counts_references() -> bool:
    flags = ConfigStack.top_or_none()
    return flags is None or not flags.is_set("nrt") or bool(flags.nrt)


def _tidy(tidier: Any, emit_dels: bool = False, extend_lifetimes: bool = False) -> None:
    """After most passes Numba finds where each variable dies. That matters only to a generator,
    and in the end to code that counts references.
    """
    code = tidier.func_ir
    if code.is_generator or (emit_dels and _counts_references()):
        _post_process(tidier, emit_dels, extend_lifetimes)
        return
    code.blocks = transforms.canonicalize_cfg(code.blocks)
    code.variable_lifetime, code.generator_info = VariableLifetime(code.blocks), None


def _resolve_once(context: Any, function: Any, kinds: Any, named: Any) -> Any:
    """Inference asks again at each use and in each round, and tries each overload in turn."""
    if named or not isinstance(function, types.Function):
        return _resolve(context, function, kinds, named)
    is_operator = getattr(function.typing_key, "__module__", None) == "_operator"
    is_plain = is_operator and all(isinstance(kind, _PLAIN_TYPES) for kind in kinds)
    known = _operators if is_plain else _calls
    if (key := (context, function, _counts_references(), *kinds)) not in known:
        known[key] = _resolve(context, function, kinds, named)
    return known[key]


def _overload_for(template: Any, kinds: Any, named: Any) -> Any:
    """Numba compiles one again for a caller with any other option, even one that it ignores."""
    flags = ConfigStack.top_or_none()
    inherited = (name for name in _INHERITED if flags and name not in template._jit_options)
    options = tuple(repr(getattr(flags, name)) for name in inherited)
    key = template.context, tuple(kinds), tuple(named.items()), options
    return template._impl_cache.get(key) or template._build_impl(key, kinds, named)


def _simplify(library: Any, module: Any) -> None:
    """Numba builds its pipeline for each declaration too, and for the wrapper that Python calls.

    Other functions keep theirs: with only the wrapper's three passes, Scrabble plays 7% slower.
    """
    module.data_layout = library._codegen._data_layout
    for function in module.functions:
        if function.is_declaration:
            continue
        if module.name == "wrapper":
            passes = llvm.create_new_function_pass_manager()
            passes.add_sroa_pass()
            passes.add_instruction_combine_pass()
            passes.add_simplify_cfg_pass()
            passes.run(function, library._codegen._pass_builder())
        else:
            passes, builder = library._codegen._function_pass_manager()
            passes.run(function, builder)
