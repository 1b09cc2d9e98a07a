"""Keeps labels, words and paths as plain text in each kind of output."""

import re

# Control codes, line separators, changes of direction, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# An underscore between letters or digits is not markup, and most names have one.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=\d)[.)](?= )")
_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        # Braces keep these from being read as options of the line break before them.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "µ": r"\textmu{}",
    }
)


def without_pickles(text: str) -> str:
    """A bot from Python, or a cell of it, without the path that tells it from its namesakes."""
    return re.sub(r"[0-9a-f]{16}/\w*\.pickle[:/]", "", text) if ".pickle" in text else text


def printable(text: str) -> str:
    """One line that cannot steer a terminal: such characters are spelt out, as in Python."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], without_pickles(text))


def for_markdown(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        # After a number, a stop or a bracket only matters where it would start a list.
        is_harmless = found[0] in ".)" and not found.string[: found.start()].isdigit()
        return found[0] if is_harmless else "\\" + found[0]

    return _MARKDOWN.sub(escape, printable(text))


def for_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", printable(text).translate(_LATEX))  # two would make a dash


def for_spreadsheet(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
