import importlib
import os
import subprocess
import sys

import numpy as np
import pytest

from playout.kernels.jit import cache


def test_a_table_is_built_once_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    builds = []

    def tables(key):
        return cache.cached_tables(
            cache.__name__, (key,), lambda: builds.append(key) or {"a": np.arange(key)}
        )

    assert [len(tables(key)["a"]) for key in (3, 3, 4)] == [3, 3, 4]
    assert builds == [3, 4]
    for path in tmp_path.rglob("a.npy"):
        path.write_bytes(b"cut")
    assert tables(3)["a"].tolist() == [0, 1, 2]


def test_the_source_hash_follows_relative_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (package := tmp_path / "hashed").mkdir()
    (package / "__init__.py").write_text("")
    (package / "caller.py").write_text("from .callee import f\n")
    hashes = set()
    for body in "f = 1\n", "f = 2\n":
        (package / "callee.py").write_text(body)
        importlib.invalidate_caches()
        cache._source_and_imports.cache_clear()
        hashes.add(cache.source_hash.__wrapped__("hashed.caller"))
    assert len(hashes) == 2


@pytest.mark.parametrize("blocked", ["cache", "cache/kernels"])
def test_kernels_run_where_the_cache_cannot_be_written(tmp_path, blocked):
    """A file in a folder's place stops even root. Numba is left no folder of its own choice."""
    (tmp_path / blocked).parent.mkdir(exist_ok=True)
    (tmp_path / blocked).touch()
    code = "from playout.kernels import board_ids; print(board_ids([[[1, 2]]])[0])"
    environment = os.environ | {
        "PLAYOUT_CACHE": str(tmp_path / "cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"5"


def test_with_no_home_folder_the_cache_is_temporary_and_workers_share_it(monkeypatch):
    def no_home(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setenv("PLAYOUT_CACHE", "")
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", no_home)
    folder = cache.cache_folder.__wrapped__("bots")
    assert folder.is_dir() and str(folder.parent) == os.environ["PLAYOUT_CACHE"]
