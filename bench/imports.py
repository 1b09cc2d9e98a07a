"""Imports are most of a small run's time."""

import gc
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def heavy_imports() -> Iterator[None]:
    """For Playout's own processes, not a caller's. What is made in here is never searched for
    garbage, which would take 0.1 s.
    """
    gc.disable()
    try:
        _put_off_f2py()
        yield
    finally:
        gc.freeze()
        gc.enable()


def _put_off_f2py() -> None:
    """SciPy touches each of NumPy's lazy names, and so imports a Fortran parser: 0.1 s.

    After this, that is imported when it is used.
    """
    import numpy as np

    name = "numpy.f2py"
    if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        vars(np)["f2py"] = sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
