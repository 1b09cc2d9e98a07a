"""What is left out of compiling changes no answer, and nothing for anyone else's code."""

import gc
import sys

import numba
import numpy as np
import pytest
from numba.core import compiler
from numba.core.errors import TypingError
from numba.core.postproc import PostProcessor

from playout.kernels.jit.compiling import inlined
from playout.kernels.jit.shortcuts import taking_shortcuts

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="it needs the compiler")


def test_numba_is_left_as_it_was_even_after_a_failure():
    def parts():
        return compiler.compile_extra, PostProcessor.run, gc.get_threshold()

    before = parts()
    with pytest.raises(TypingError), taking_shortcuts(), taking_shortcuts():
        numba.njit(lambda x: x.absent)(1)
    assert parts() == before


def test_a_helper_is_compiled_once_for_all_constants_unless_it_needs_them():
    double, pick = inlined(lambda x: 2 * x), inlined(lambda pair, i: pair[i])
    with taking_shortcuts():
        assert numba.njit(lambda x: double(1) + double(2) + double(x))(3) == 12
        assert numba.njit(lambda: pick((1, (2, 3)), 1))() == (2, 3)
    assert len(double.overloads) == 1


def test_references_are_still_counted_around_helpers_that_count_none():
    first = inlined(lambda values: min(values[0], 9))

    def tail(values):
        rest = values[1:]
        for _ in range(first(rest)):
            rest = rest[1:]
        return rest

    values = np.array([0, 2, 5, 7])
    held = sys.getrefcount(values)
    with taking_shortcuts():
        assert numba.njit(tail)(values).tolist() == [7]
    gc.collect()
    assert sys.getrefcount(values) == held


def test_generators_and_comprehensions_compile():
    @numba.njit
    def evens(limit):
        for number in range(limit):
            yield 2 * number

    with taking_shortcuts():
        squares = numba.njit(lambda: np.array([x * x for x in list(evens(4))]))()
    assert squares.tolist() == [0, 4, 16, 36]
