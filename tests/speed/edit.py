"""`edit.py SOURCE COPY [OLD NEW]`: copies a file, with some text replaced."""

import sys
from pathlib import Path

source, copy, *change = sys.argv[1:]
text = Path(source).read_text()
assert not change or change[0] in text
Path(copy).write_text(text.replace(*change) if change else text)
