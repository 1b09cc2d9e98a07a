"""Plain Python hangman players."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...kernels.games.hangman.plain import PlainHangman
from ...kernels.word_lists.spelling import ENGLISH_LETTERS
from ..bots.roles import Cast, Outline, cast, role_of
from ..bots.shape import Bot, Candidate, Makers, Reading, Shape, Style, choices
from ..player import Ask

_ROLES = {
    "setting": "path file filename",
    "words": "words wordlist dictionary vocabulary vocab corpus lexicon candidates pool",
    "length": "length len size",
    "untried": "unguessed unused available alphabet",
    "lives": "lives tries attempts left remaining remains chances",
    "missed": "missed misses wrong incorrect bad excluded absent failed",
    "pattern": "pattern word mask masked discovered clue state puzzle board display progress",
    "found": "correct right found hits",
    "tried": "guessed guesses tried used previous history letters",
}
_BY_PLACE = "pattern", "tried", "lives"
_BUILT = {
    "setting": _ROLES["setting"],
    "words": f"{_ROLES['words']} list",
    "length": _ROLES["length"],
}
_PATTERNS: dict[str, Callable[[list[str]], Any]] = {
    "unspaced": "".join,
    "listed": list,
    "spaced": " ".join,
    "space-after-each": lambda letters: " ".join(letters) + " ",
}
_BLANKS = {
    "underscore": "_",
    "two-underscores": "__",
    "dot": ".",
    "dash": "-",
    "star": "*",
    "question": "?",
}
_LETTERS = {"tried": "the letters tried", "missed": "the letters missed"}
_CONTAINERS: dict[str, Callable[[list[str]], Any]] = {"list": list, "set": set, "text": "".join}
_CASES: dict[str, Callable[[str], str]] = {"lower": str, "upper": str.upper}


class Lesson(Shape):
    games = ("hangman",)
    tag = "lesson"
    sense = "listed", "underscore", "missed", "lower"
    usage = "guess(discovered, missed, lives)"
    names = ("guess",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(3)

    def likelihood(self, parameters: tuple[str, ...]) -> int:
        names = [name for name in parameters if name not in ("words", "game", "pnum")]
        if names[:2] == ["discovered", "missed"]:
            return 2
        roles = zip((role_of(name, _ROLES) for name in names), _BY_PLACE, strict=False)
        return all(told in (None, usual.replace("tried", "missed")) for told, usual in roles)

    def prepare(self, plain: PlainHangman) -> Makers:
        return {"words": lambda: list(plain.known_words())}

    def asker(self, plain: PlainHangman, bot: Bot, seat: int) -> Ask:
        guess = bot.call
        return lambda plain: guess(plain.discovered.copy(), plain.wrong_letters.copy(), plain.lives)


class Challenge(Lesson):
    """Its classes read a large dictionary when built, so each game gets a copy of one instance."""

    tag = "challenge"
    sense = "space-after-each", "underscore", "", "lower"
    usage = 'guess(word), with the word as "_ p p _ e "'
    priority = -1
    copies_instance = True

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and not candidate.is_compiled

    def likelihood(self, parameters: tuple[str, ...]) -> int:
        return 1

    def asker(self, plain: PlainHangman, bot: Bot, seat: int) -> Ask:
        guess, instance = bot.call, bot.instance
        if instance is None:
            return lambda plain: guess(" ".join(plain.discovered) + " ")
        kind = _start_challenge(instance, plain)

        def ask(plain: PlainHangman) -> Any:
            instance.guessed_letters = kind(plain.moves)
            return guess(" ".join(plain.discovered) + " ")

        return ask


def _start_challenge(instance: Any, plain: PlainHangman) -> Callable[[list[str]], Any]:
    """Gives what makes its `guessed_letters`, of the type that it has chosen."""
    if not hasattr(instance, "full_dictionary"):
        instance.full_dictionary = list(plain.known_words())
    instance.current_dictionary = instance.full_dictionary
    own = getattr(instance, "guessed_letters", None)
    return set if isinstance(own, set) else "".join if isinstance(own, str) else list


@dataclass(frozen=True)
class Guesser(Reading):
    called: Cast
    built: Cast
    pattern: str
    blank: str
    letters: str  # empty if no parameter is in doubt
    container: str  # empty if it takes no letters
    case: str

    @property
    def tags(self) -> tuple[str, ...]:
        return "pattern", *filter(
            None, (self.pattern, self.blank, self.letters, self.container, self.case)
        )

    @property
    def sense(self) -> object:
        return self.pattern, self.blank, self.letters, self.case

    @property
    def usage(self) -> str:  # type: ignore[override]
        shown = _PATTERNS[self.pattern](self._shown(list("_pp_e")))
        letters = f", and {_LETTERS.get(self.letters, 'letters')} as a {self.container}"
        given = "the known words that fit" if self._narrows else f"a pattern such as {shown!r}"
        return f"a guesser that takes {given}{letters * bool(self.container)}"

    @property
    def _narrows(self) -> bool:
        """Words with no pattern can only be those that its own driver has left."""
        return {"words", "pattern"} & set(self.called.roles.values()) == {"words"}

    @property
    def copies_instance(self) -> bool:  # type: ignore[override]
        return "length" not in self.built.roles.values()

    def for_class(self, plain: PlainHangman, seat: int) -> dict[str, Any]:
        return self.built.values(lambda role: self._value(role, plain))

    def asker(self, plain: PlainHangman, bot: Bot, seat: int) -> Ask:
        instance, case = bot.instance, _CASES[self.case]
        is_challenge = instance is not None and not self.container
        kind = _start_challenge(instance, plain) if is_challenge else None
        words = self._value("words", plain) if "words" in self.called.roles.values() else None

        def ask(plain: PlainHangman) -> Any:
            nonlocal words
            if self._narrows:
                words = _fitting(words, plain, case)
            if kind:
                instance.guessed_letters = kind(list(map(case, plain.moves)))
            given = self.called.values(lambda r: words if r == "words" else self._value(r, plain))
            return bot.call(**given)

        return ask

    def _shown(self, discovered: list[str]) -> list[str]:
        blank, case = _BLANKS[self.blank], _CASES[self.case]
        return [blank if letter == "_" else case(letter) for letter in discovered]

    def _value(self, role: str, plain: PlainHangman) -> Any:
        case = _CASES[self.case]
        if role == "pattern":
            return _PATTERNS[self.pattern](self._shown(plain.discovered))
        if role in ("lives", "length"):
            return plain.lives if role == "lives" else len(plain.discovered)
        if role == "words":
            return list(plain.known_words() if case is str else map(case, plain.known_words()))
        letters = plain.moves
        if "missed" in (role, self.letters if role == "tried" else None):
            letters = plain.wrong_letters
        elif role == "found":
            letters = [letter for letter in letters if letter in plain.discovered]
        elif role == "untried":
            letters = [letter for letter in sorted(ENGLISH_LETTERS) if letter not in letters]
        return _CONTAINERS[self.container](list(map(case, letters)))


class Guessers(Style):
    games = ("hangman",)
    usage = "a function of a pattern and letters"
    adapter = """def adapted(discovered, missed, lives):
    # discovered: ["_", "p", "p", "_", "e"]. missed: the wrong letters, as a list
    return {call}  # build its arguments from those. Return a letter"""

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        is_told = any(role_of(name, _ROLES) == "missed" for name in bot.call.required)
        by_place = [role for role in _BY_PLACE if not (is_told and role == "tried")]
        call = replace(bot.call, optional=tuple(filter(_is_letters, bot.call.optional)))
        called, built = cast(call, _ROLES, by_place), cast(replace(bot.build, optional=()), _BUILT)
        roles = set(called.roles.values())
        takes_letters = bool(roles & {"tried", "missed", "found", "untried"})
        if "pattern" not in roles and not takes_letters:
            return
        capitals = any(text.isupper() and len(text) >= 5 for text in bot.texts)
        shown = [tag for tag, blank in _BLANKS.items() if _has_example(bot, blank)]
        named = [tag for tag, blank in _BLANKS.items() if blank in bot.texts]
        blanks = [*shown, "underscore", *([] if "underscore" in (*shown, *named) else named)]
        parts = (
            choices(_CASES, asked, ["lower"] + ["upper"] * (capitals or "upper" in bot.code)),
            choices(_BLANKS, asked, blanks),
            choices(_LETTERS, asked) if "tried" in roles and not is_told else [("", "")],
            choices(_PATTERNS, asked, ["spaced"] * bool(shown) + list(_PATTERNS)),
            choices(_CONTAINERS, asked) if takes_letters else [("", "")],
        )
        for tags in itertools.product(*([tag for tag, _ in part] for part in parts)):
            case, blank, letters, pattern, container = tags
            yield Guesser(called, built, pattern, blank, letters, container, case)


def _fitting(words: Any, plain: PlainHangman, case: Callable[[str], str]) -> list[str]:
    hidden = f"[^{case(''.join(plain.moves))} ]"
    pattern = "".join(hidden if letter == "_" else case(letter) for letter in plain.discovered)
    return list(filter(re.compile(pattern).fullmatch, words))


def _has_example(bot: Outline, blank: str) -> bool:
    """Whether its code holds a spaced pattern with this blank."""
    spaced = (text.split(" ") for text in map(str.strip, bot.texts) if text.count(" ") > 2)
    return any(
        blank in parts and all(p == blank or (len(p) == 1 and p.isalpha()) for p in parts)
        for parts in spaced
    )


def _is_letters(name: str) -> bool:
    return role_of(name, _ROLES) in ("tried", "missed")


SHAPES, STYLES = [Lesson(), Challenge()], [Guessers()]
