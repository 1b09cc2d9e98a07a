import gc
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(50_000)  # compiling makes many objects

# Seeded, and with no deadline: a first call compiles.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the outside data in ../shared, which is not part of the project")
    return folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in a new working folder."""

    def write_file(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    monkeypatch.chdir(tmp_path)
    return write_file
