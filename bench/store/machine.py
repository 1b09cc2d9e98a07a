"""What a run was played on, for its manifest."""

import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any


def core_count() -> int:
    """The cores that this process may use, container limits included."""
    import joblib

    return int(joblib.cpu_count())


def library_versions() -> dict[str, str]:
    versions = {name: metadata.version(name) for name in ("playout", "numba", "numpy", "polars")}
    return {"python": platform.python_version(), **versions}


def describe_machine() -> dict[str, Any]:
    processor = platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
        processor = next(x for x in lines if x.startswith("model name")).partition(":")[2].strip()
    return {"system": platform.system(), "processor": processor, "cores": core_count()}
