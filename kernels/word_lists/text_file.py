"""Reading a user's text, a word list or a corpus, whatever its encoding and packing."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError

LARGEST_FILE = 256 * 2**20  # bytes, unpacked
_SAMPLE = 2**16
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",  # before UTF-16's, which it starts with
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_NOT_TEXT = {
    rb"%PDF-": "a PDF",
    rb"PK\x03\x04": "a zip archive, or an Office file such as .xlsx or .docx",
    rb"\xd0\xcf\x11\xe0": "an Office file such as .xls or .doc",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "an image",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "an archive",
    rb"\{\\rtf": "a rich text (RTF) file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Another code page read as Western has signs inside its words, or runs of accented letters.
_GARBLED = re.compile(r"[a-z][\x81\x8d\x8f\x90\x9dƒ†‡ˆ‰ŠŽ˜¡-¬¯-³µ¶¸¹¼-¿×÷][a-z]|[À-ÿ]{4}")  # noqa: RUF001
_WESTERN = {code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(128, 256)}


def read_text(path: Path, what: str, encoding: str | None = None) -> str:
    """The file's text, with accents composed and `\\n` for every line end. `what` is for errors."""
    return decode(read_bytes(path, what), f"The {what} {path.name}", encoding)[0]


def read_lines(stream: io.BufferedReader, subject: str) -> Iterator[str]:
    """Each line as soon as it has come, for a pipe or a terminal. Stray bytes are Latin-1."""
    if head := stream.peek():
        encoding = _marked_encoding(head) or _wide_encoding(head) or "UTF-8"
        errors = "surrogateescape" if encoding == "UTF-8" else "replace"
        for line in io.TextIOWrapper(stream, encoding, errors=errors):
            line = _stray_as_western(line)
            yield from decode(line.encode(), subject)[0].splitlines()


def read_bytes(path: Path, what: str) -> bytes:
    """The file's content, unpacked if it is gzip."""
    subject = f"The {what} {path.name}"
    try:
        if path.is_dir():
            raise InputError(f"The {what} {path} is a folder: name a text file.")
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            too_large = path.stat().st_size > LARGEST_FILE
            source = gzip.GzipFile(fileobj=file) if packed else file
            data = b"" if too_large else source.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise InputError(f"The {what} {path} does not exist: check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{subject} is a damaged gzip file: fetch or pack it again.") from None
    except OSError as error:
        raise InputError(
            f"The {what} {path} cannot be read ({error.strerror}): check its path and permissions."
        ) from None
    if too_large or len(data) > LARGEST_FILE:
        raise InputError(
            f"{subject} {'unpacks to' if packed else 'is'} more than the limit of "
            f"{LARGEST_FILE // 2**20} MB: use a part of it."
        )
    return data


def decode(data: bytes, subject: str, encoding: str | None = None) -> tuple[str, str]:
    """The text as `read_text` gives it, and its encoding's name. `subject` starts an error."""
    for signature, kind in _NOT_TEXT.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"{subject} is {kind}, not plain text: save it as text or CSV.")
    binary = InputError(
        f"{subject} is a binary file, or has control characters: save it as text or CSV."
    )
    marked = _marked_encoding(data)
    name = marked or encoding or _wide_encoding(data[:_SAMPLE])
    if name:
        try:
            text = data.decode(name)
        except LookupError:
            raise InputError(
                f'Unknown encoding {name!r}: give one such as "utf-8", "cp1250" or "koi8-r".'
            ) from None
        except ValueError:
            if not (marked or encoding):
                raise binary from None
            raise InputError(
                f"{subject} is not valid {name}: give its real encoding, or save it as UTF-8."
            ) from None
    elif _CONTROL.search(data[:_SAMPLE].decode("latin-1")):
        raise binary
    else:
        text, name = _narrow_text(data, subject)
    if _CONTROL.search(text, 0, _SAMPLE):
        raise binary
    for invisible in "\ufeff\u200b\u00ad\x1a":  # the last is DOS's end of file
        text = text.replace(invisible, "")
    for line_end in ("\r\n", *"\r\v\f\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    return unicodedata.normalize("NFC", text), name


def _marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a mark: line ends and ASCII give zeros, mostly on one side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(head) % 2 or not (even or odd):
        return None
    for name, top in (("UTF-32-LE", head[3::4]), ("UTF-32-BE", head[0::4])):
        if len(head) % 4 == 0 and not any(top) and min(even, odd):
            return name
    name = "UTF-16-LE" if odd > even else "UTF-16-BE"
    stray = 4 * max(even, odd) < len(head) and not re.search(
        "[\r\n ,]", head.decode(name, "ignore")
    )
    return None if stray or min(even, odd) * 3 > max(even, odd) else name


def _stray_as_western(text: str) -> str:
    return re.sub("[\udc80-\udcff]", lambda byte: _WESTERN[ord(byte[0]) - 0xDC00], text)


def _narrow_text(data: bytes, subject: str) -> tuple[str, str]:
    try:
        return data.decode(), "UTF-8"
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    # Files joined end to end can hold both encodings, so only the stray bytes are read as Western.
    stray = len(text) - len(data.decode(errors="ignore"))
    mixed = len(data) - len(text) >= stray / 4
    if mixed:
        return _stray_as_western(text), "UTF-8 mixed with Latin-1"
    text = codecs.charmap_decode(data, "strict", {code: code for code in range(128)} | _WESTERN)[0]
    garbled = _GARBLED.findall(text)
    if len(garbled) > stray / 50:
        raise InputError(
            f"{subject} is not UTF-8, and as Latin-1 it gives {garbled[0]!r}: name its encoding, "
            'such as encoding="cp1250", "cp1251", "iso-8859-2" or "mac-roman".'
        )
    return text, "Latin-1"
