"""The code under the clock: a copy of the working tree or of a commit, with a cache of its own."""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PARTS = "bench", "kernels", "reports", "strategies"


class Source(NamedTuple):
    name: str
    folder: Path

    @property
    def cache(self):
        return self.folder / "cache"

    def environment(self, cache):
        path = filter(None, [str(self.folder / "code"), os.environ.get("PYTHONPATH")])
        return os.environ | {"PYTHONPATH": os.pathsep.join(path), "PLAYOUT_CACHE": str(cache)}


def working_tree(folder):
    """A copy, so that it is loaded just as a commit is, and an edit in mid-run changes nothing."""
    for part in PARTS:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / part, folder / "code/playout" / part, ignore=ignore)
    return _made_ready(Source("now", folder))


def commit(revision, folder):
    git = ["git", "archive", "--prefix=playout/", revision, *PARTS]
    archive = subprocess.run(git, cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"Cannot take the source of {revision}: {archive.stderr.decode().strip()}")
    (folder / "code").mkdir(parents=True)
    subprocess.run(["tar", "-x"], cwd=folder / "code", input=archive.stdout, check=True)
    return _made_ready(Source(revision, folder))


def _made_ready(source):
    package = source.folder / "code/playout"
    (package / "__init__.py").touch()
    # Where Python may not cache bytecode, every process would compile the source again.
    if not compileall.compile_dir(package, quiet=1):
        sys.exit(f"The source ({source.name}) does not compile.")
    for part in PARTS:
        ask = [sys.executable, "-c", f"import playout.{part} as part; print(part.__path__[0])"]
        environment = source.environment(source.cache)
        found = subprocess.check_output(ask, cwd=source.folder, env=environment, text=True).strip()
        if Path(found) != package / part:
            sys.exit(f"playout.{part} is imported from {found}, not from {package}.")
    return source
