"""Reading a user's text: a word list or a corpus."""

import unicodedata
from pathlib import Path

from .errors import InputError


def read_text(path: Path, what: str) -> str:
    """The file's text, with accents composed and `\\n` for every line end. `what` is for errors."""
    try:
        if path.is_dir():
            raise InputError(f"The {what} {path} is a folder: name a text file.")
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"The {what} {path} does not exist: check the path.") from None
    except OSError as error:
        raise InputError(
            f"The {what} {path} cannot be read ({error.strerror}): check its path and permissions."
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"The {what} {path} is not UTF-8 text: save it as UTF-8.") from None
