import os
import subprocess
import sys
from pathlib import Path

import pytest

POLISH = Path("/usr/share/dict/polish")
LOAD = """
import resource, sys, time
from pathlib import Path
from playout.kernels.word_lists.word_list import read_word_list
began = time.perf_counter()
words = read_word_list(Path(sys.argv[1]))
print(len(words), time.perf_counter() - began, resource.getrusage(0).ru_maxrss / 1000)
"""


@pytest.mark.skipif(not POLISH.exists(), reason="needs Debian's wpolish")
def test_loading_the_polish_list(tmp_path, table):
    def load(path):
        environment = os.environ | {"PLAYOUT_CACHE": str(tmp_path / "cache")}
        printed = subprocess.check_output([sys.executable, "-c", LOAD, path], env=environment)
        return map(float, printed.split())

    words, seconds, megabytes = load(POLISH)
    mapped_words, mapped, _ = load(POLISH)
    quarter = tmp_path / "quarter.txt"
    quarter.write_bytes(b"".join(POLISH.read_bytes().splitlines(keepends=True)[::4]))
    _, quarter_seconds, _ = load(quarter)
    assert mapped_words == words > 3_000_000
    growth = seconds / quarter_seconds
    table("Load the Polish list", f"{seconds:.1f} s", "", "", "under 10 s", seconds < 10)
    table("  its memory", f"{megabytes:,.0f} MB", "", "", "under 1,500 MB", megabytes < 1500)
    table("  from the cache", f"{mapped:.2f} s", "", "", "under 1 s", mapped < 1)
    peer = f"a quarter of it: {quarter_seconds:.1f} s"
    table("  its growth", f"{seconds:.1f} s", peer, f"{growth:.1f}x", "under 6x", growth < 6)
