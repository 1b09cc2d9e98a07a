"""Bots that a program or a notebook hands over as objects."""

from __future__ import annotations

import ast
import hashlib
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...kernels.errors import InputError
from ...kernels.jit.cache import cache_folder
from ...kernels.spec import Spec
from ...reports.folder.manifest import ReportError, read_manifest
from ...reports.wording.user_text import without_pickles
from ...strategies.worlds.pickles import same_bot, texts_in, with_excerpts
from ...strategies.worlds.sources import FILE_LIST, files_named, files_reached, only_written
from ..progress import warn
from .own_modules import MOST_FILES, Kind

if TYPE_CHECKING:
    from .bot_pickler import PickledBot


def spec_for(bot: Any, label: str | None, out: Path | None) -> Spec:
    """A class, function or instance from Python, as a pickle and a list of the files it needs.

    If the run folder `out` has this bot already, it keeps its name there, and so its games go on.
    """
    from .bot_pickler import home_of, pickled, pickled_as_at_first

    inner = getattr(bot, "func", bot)  # of a functools.partial
    name = re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))
    try:
        made = pickled(bot, home := home_of(inner))
    except Exception as error:
        raise InputError(f"{name} cannot be sent to workers ({error}): put it in a file.") from None
    _warn_of_gaps(name, made)
    content, tag = with_excerpts(made.content, made.excerpts), _hash(made.content)
    stored = dict(_stored(out, name)) if out else {}
    in_play_first = sorted(stored, key=lambda each: not stored[each])
    if same := next((each for each in in_play_first if same_bot(each, content)), None):
        content, tag = same, stored[same] or tag
    elif stored and (earlier := pickled_as_at_first(bot, home)):
        tag = next((stored[each] for each in in_play_first if same_bot(each, earlier)), None) or tag
    listed = json.dumps({key: str(path) for key, path in _files(made).items()}).encode()
    folder = cache_folder("bots") / _hash(content + listed)
    (folder / tag).mkdir(parents=True, exist_ok=True)
    (folder / tag / f"{name}.pickle").write_bytes(content)
    (folder / tag / FILE_LIST).write_bytes(listed)
    keywords = Spec(name, getattr(bot, "keywords", {})).text
    return Spec(f"{tag}/{name}.pickle:{name}", {}, label or keywords, folder)


@contextmanager
def plain_names() -> Iterator[None]:
    """An error from in here calls a bot from Python by its own name."""
    try:
        yield
    except (InputError, KeyboardInterrupt) as error:
        error.args = tuple(without_pickles(x) if isinstance(x, str) else x for x in error.args)
        if hasattr(error, "__notes__"):
            error.__notes__ = [without_pickles(note) for note in error.__notes__]
        raise


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _stored(out: Path, name: str) -> Iterator[tuple[bytes, str | None]]:
    """Each pickle of that name, and the tag in the name of the bot that plays from it, if any."""
    tags = {}
    with suppress(ReportError):
        players = (entry for matchup in read_manifest(out).matchups for entry in matchup.players)
        tags = {out / x: each.name.split("/")[0] for each in players for x in each.code.values()}
    for path in sorted(out.glob(f"inputs/*/{name}.pickle"), key=lambda path: path in tags):
        yield path.read_bytes(), tags.get(path)


def _files(made: PickledBot) -> dict[str, Path]:
    """The user's modules that it needs, and the files that they or it name."""
    found = files_reached(file for top in sorted(made.tops) for file in made.package(top).files)
    nodes: list[ast.AST] = []
    texts = ["".join(excerpt.lines) for excerpt in made.excerpts.values()]
    texts += [f"{name} = {text!r}" for name, text in made.constants.items() if len(text) < 200]
    for text in texts:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            nodes += ast.walk(ast.parse(textwrap.dedent(text)))
    here, written = Path.cwd(), only_written(nodes)
    named = texts_in(made.content) - written
    data = [(here, path) for path in files_named(named, here)]
    data += [(root, path) for root, path in made.files if str(path) not in written]
    return {path.relative_to(root).as_posix(): path for root, path in data} | found


def _warn_of_gaps(name: str, made: PickledBot) -> None:
    if made.left:
        warn(
            f"{name} uses {', '.join(made.left)}, which cannot be pickled: workers get what its "
            "module makes on import, without any change made since."
        )
    for top in sorted(made.tops):
        if made.package(top).kind is Kind.UNWIELDY:
            warn(
                f"{name} uses {top}, which has compiled code or over {MOST_FILES} files: workers "
                "import it as a library, and the run neither copies it nor notices changes to it."
            )
