"""Bots that a program or a notebook hands over as objects."""

import hashlib
import re
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.jit.cache import cache_folder
from ...kernels.spec import Spec
from ...strategies.worlds.pickles import same_bot


def spec_for(bot: Any, label: str | None, out: Path | None) -> Spec:
    """A class, function or instance from Python, pickled whole so that workers need no source.

    If the run folder `out` has this bot already, its pickle is taken, and so its games go on.
    """
    import cloudpickle

    inner = getattr(bot, "func", bot)  # of a functools.partial
    name = re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))
    module = sys.modules.get(getattr(inner, "__module__", ""))
    installed = (sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    is_users = (getattr(module, "__file__", None) or "").startswith(tuple(installed)) is False
    by_value = module is not None and is_users and module.__name__ != "__main__"
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        content = cloudpickle.dumps(bot)
    except Exception as error:
        raise InputError(f"{name} cannot be sent to workers ({error}): put it in a file.") from None
    finally:
        if by_value:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)
    stored = (path.read_bytes() for path in (out.glob(f"inputs/*/{name}.pickle") if out else ()))
    content = next((each for each in stored if same_bot(each, content)), content)
    folder = cache_folder("bots") / hashlib.sha256(content).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.pickle").write_bytes(content)
    keywords = Spec(name, getattr(bot, "keywords", {})).text
    return Spec(f"{folder.name}/{name}.pickle:{name}", {}, label or keywords, folder.parent)
