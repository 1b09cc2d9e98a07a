"""When a process that has played one call's bots may play the next call's, as in a notebook.

It is kept only for the very same code, so nothing that a bot did to it can reach another bot or
an edited one. It loads that code again, so the files that a bot reads are read again.
"""

import gc
import hashlib
import os
import re
import sys
import threading
from collections.abc import Hashable
from contextlib import suppress

from ...kernels.spec import Spec
from ..threads import OUR_THREADS

# What Playout imports late. Any other library may have read files of its own, and remember them.
_LATE_IMPORTS = re.compile(
    r"scipy|polars|typing_extensions|charset_normalizer|cython_runtime|_cyutility"
    r"|_(polars|cython|sysconfigdata)_.*"
)


def surroundings() -> Hashable:
    """What a new process would inherit."""
    with suppress(OSError):
        cores = frozenset(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        folder = os.getcwd(), os.stat(".").st_ino  # noqa: PTH109, PTH116
        return folder, frozenset(os.environ.items()), tuple(sys.path), cores
    return object()


def code_of(specs: list[Spec]) -> Hashable | None:
    """Stands for these bots' files as they are now. None unless they are all Python files."""
    from ...strategies.worlds.source_file import SUFFIXES
    from ...strategies.worlds.sources import files_of

    kinds, found = (*SUFFIXES, ".pickle"), set()
    try:
        for spec in specs:
            if spec.path.suffix not in kinds or not spec.path.is_file():
                return None
            for path in files_of(spec.path).values():
                if path.suffix in kinds:
                    found.add((spec.name, path, hashlib.sha256(path.read_bytes()).digest()))
    except (OSError, ValueError):  # its trial will say what is wrong
        return None
    return frozenset(found) or None


def packages() -> set[str]:
    """Those that this process has imported from outside the standard library."""
    tops = {name.partition(".")[0] for name in list(sys.modules)}
    return {name for name in tops - sys.stdlib_module_names if not _LATE_IMPORTS.fullmatch(name)}


def clear_out(first_packages: set[str]) -> bool:
    """In a worker: drops all that it has loaded. Says whether its bots have left nothing else."""
    from ...strategies.bots.user_bot import forget_bots
    from ..playing.task import forget_matches
    from ..supervision.usage import end_children
    from ..trials import forget_trials

    if end_children():
        return False
    forget_trials()
    forget_matches()
    forget_bots()
    gc.collect()
    threads = {each.name for each in threading.enumerate() if each is not threading.main_thread()}
    return threads <= {OUR_THREADS} and packages() <= first_packages
