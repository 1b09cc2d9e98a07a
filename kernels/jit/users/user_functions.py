"""Compiling users' `@njit` functions into Playout's loops, and saying in a line why one fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.callconv import CPUCallConv
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.lowering import Lower
from numba.extending import _Intrinsic, overload

from ...errors import InputError
from ...user_code import is_playouts, quoted_line

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLACE = re.compile(r'File "(.+?)", line (\d+)')
_PREAMBLE = ("Failed in ", "During:")
_TELLING = ("Unknown attribute", "NameError", "Untyped global")
_IN_OUR_WORDS = (
    (r"Function\(<(?:built-in )?function (\w+).*?>\)", r"\1"),
    (
        r"Unknown attribute '(\w+)' of type self",
        r"self has no \1: it holds numbers, text, tuples, arrays and @njit methods",
    ),
    (r"Unknown attribute '(\w+)' of type (Chance|\w*Position)", r"a \2 has no \1"),
    (r"a \w*Position\b", "a position"),
    (r"\ba Chance has no (\w+)", r"chance has no \1, only random(n)"),
    (r".*setitem\(readonly array.*", "it changes an array that it may only read"),
    (r"(Untyped global name '\w+').*", r"\1: a helper must be @njit too, and a table an array"),
)
# Nothing but compiled code calls it, and wrappers take as long to compile as a small function.
_MERGING = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_OWN_CHANCE = re.compile(r"numba_get_(np|py|internal)_random_state")


def merged(function: Any) -> Any:
    """The function, with the user's own options, made to merge into its caller."""
    own = getattr(function, "targetoptions", {})
    kept = {name: own[name] for name in ("error_model", "boundscheck", "fastmath") if name in own}
    return numba.njit(**_MERGING, **kept)(getattr(function, "py_func", function))


def compile_for(function: Any, kinds: tuple[Any, ...], chance: str) -> Any:
    """Compiles a `merged` function, and gives the type that it returns.

    `chance` says what to use in place of Numba's generators, whose state no seed of ours reaches.
    """
    try:
        answer = result_type(function, kinds)
    except (NumbaError, UnsupportedBytecodeError, TypeError, NotImplementedError) as error:
        raise _not_compiled(function, _COLOUR.sub("", str(error))) from None
    if _OWN_CHANCE.search(function.overloads[kinds].library.get_llvm_str()):
        raise refusal(function, f"uses np.random or random, which ignore the seed: {chance}")
    return answer


@contextmanager
def marking_lines() -> Iterator[None]:
    """What is compiled in here names its line in every error. Numba does so only for `raise`."""
    lower, fail = Lower.lower_inst, CPUCallConv.return_user_exc
    places: list[Any] = [None]

    def lower_at(self: Any, statement: Any) -> None:
        places.append(statement.loc)
        try:
            lower(self, statement)
        finally:
            places.pop()

    def fail_at(
        self: Any, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, **more: Any
    ) -> None:
        fail(self, builder, exc, exc_args, loc or places[-1], **more)

    with global_compiler_lock:
        Lower.lower_inst, CPUCallConv.return_user_exc = lower_at, fail_at
        try:
            yield
        finally:
            Lower.lower_inst, CPUCallConv.return_user_exc = lower, fail


def forget_pickled_functions() -> None:
    """Else one that is unpickled again is the old one, whatever has changed in what it reads."""
    kinds: Any = Dispatcher, _Intrinsic
    for kind in kinds:
        kind._memo.clear()


def result_type(function: Any, kinds: tuple[Any, ...]) -> Any:
    function.compile(kinds)
    return function.overloads[kinds].signature.return_type


def or_no_move(answer: int | None) -> int:
    """In a kernel: -1 for None. Adding 0 gets the number out of an optional one."""
    return -1 if answer is None else np.int64(answer + 0)  # type: ignore[return-value]


overload(or_no_move, jit_options=dict(_MERGING), strict=False)(lambda answer: or_no_move)


def refusal(function: Any, fault: str, place: tuple[str, int] | None = None) -> InputError:
    code = function.py_func.__code__
    file, line = place or (code.co_filename, code.co_firstlineno)
    where = f"{Path(file).name}, line {line}{quoted_line(file, line)}"
    return InputError(f"{where}: {code.co_name} {fault}.")


def _not_compiled(function: Any, message: str) -> InputError:
    """It names the innermost of the user's lines, which may be a helper's."""
    places = [(file, int(line)) for file, line in _PLACE.findall(message) if _is_users(file)]
    said = [line.strip(" >") for line in message.splitlines() if line.strip(" >")]
    said = [line for line in said if not line.startswith(_PREAMBLE)] or ["no reason given"]
    cause = next((line for line in said if line.startswith(_TELLING)), None)
    cause = cause or (" ".join(said[:2]) if said[0].endswith(":") else said[0])
    for theirs, ours in _IN_OUR_WORDS:
        cause = re.sub(theirs, ours, cause)
    fault = (
        f"does not compile ({cause.rstrip('.')[:200]}): "
        "mend it, or see docs/compiled.md for what compiles"
    )
    return refusal(function, fault, *places[:1])


def _is_users(file: str) -> bool:
    return "-packages" not in file and not is_playouts(str(Path(file).absolute().resolve()))
