"""Writes a file so that a reader finds the old one or the new one, never a part."""

import contextlib
import os
from pathlib import Path

from ..errors import ReportError


def write_whole(path: Path, content: bytes) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    except OSError as error:
        raise ReportError(
            f"Cannot write {path} ({error.strerror}): make the folder writable, or free some space."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
