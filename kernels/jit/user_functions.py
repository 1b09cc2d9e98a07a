"""Compiling users' `@njit` functions into Playout's loops, and saying in a line why one fails."""

import re
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import overload

from ..errors import InputError

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLACE = re.compile(r'File "(.+?)", line (\d+)')
_PREAMBLE = ("Failed in ", "During:")
_OWN_CHANCE = re.compile(r"numba_get_(np|py|internal)_random_state")


def merged(function: Any, **options: Any) -> Any:
    """The function, with the user's own options, made to merge into its caller."""
    own = getattr(function, "targetoptions", {})
    kept = {name: own[name] for name in ("error_model", "boundscheck", "fastmath") if name in own}
    return numba.njit(forceinline=True, **kept | options)(getattr(function, "py_func", function))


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


def result_type(function: Any, kinds: tuple[Any, ...]) -> Any:
    function.compile(kinds)
    return function.overloads[kinds].signature.return_type


def or_no_move(answer: int | None) -> int:
    """In a kernel: -1 for None. Adding 0 gets the number out of an optional one."""
    return -1 if answer is None else np.int64(answer + 0)  # type: ignore[return-value]


overload(or_no_move, jit_options={"forceinline": True}, strict=False)(lambda answer: or_no_move)


def refusal(function: Any, fault: str, line: int | None = None) -> InputError:
    code = function.py_func.__code__
    place = f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
    return InputError(f"{place}: {code.co_name} {fault}.")


def _not_compiled(function: Any, message: str) -> InputError:
    name = Path(function.py_func.__code__.co_filename).name
    lines = [int(line) for file, line in _PLACE.findall(message) if Path(file).name == name]
    said = [line.strip(" >") for line in message.splitlines() if line.strip(" >")]
    said = [line for line in said if not line.startswith(_PREAMBLE)] or ["no reason given"]
    cause = " ".join(said[:2]) if said[0].endswith(":") else said[0]
    cause = re.sub(r"Function\(<(?:built-in )?function (\w+).*?>\)", r"\1", cause).rstrip(".")
    fault = f"does not compile ({cause[:200]}): mend it, or see docs/compiled.md for what compiles"
    return refusal(function, fault, lines[0] if lines else None)
