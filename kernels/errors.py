"""The error for input that cannot be used."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""


class GameFault(InputError):
    """A mistake in a user's game. Once that is mended it is another game, so no run resumes."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a misspelt name, which offers the nearest match or else all the choices."""
    choices = list(known)
    if nearest := get_close_matches(name.lower(), choices, n=1):
        return InputError(f"Unknown {what} {name!r}: did you mean {nearest[0]}?")
    fix = f"choose from {', '.join(choices)}" if choices else "there are none, so leave it out"
    return InputError(f"Unknown {what} {name!r}: {fix}.")
