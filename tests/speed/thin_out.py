"""SOURCE N TARGET: copies every Nth line."""

import sys
from pathlib import Path

source, step, target = sys.argv[1:]
Path(target).write_bytes(b"\n".join(Path(source).read_bytes().splitlines()[:: int(step)]))
