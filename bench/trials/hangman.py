"""The trial of a hangman bot: read rightly, it repeats no letter, and it misses fewer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...kernels.game import Deals, Game
from ...kernels.games.hangman.plain import PlainHangman
from ...kernels.single_game import plain_games
from ...strategies.bots.matching import Fit
from ._examiner import Examiner, Failure, Verdict, doubt_between, is_told

_FEWEST_WORDS, _MOST_WORDS, _BEST_LENGTH = 3, 10, 9
_CLEAR_LEAD, _CLEAR_RATIO = 8, 1.5  # in misses


@dataclass
class _Paper:
    examiner: Examiner
    fit: Fit
    guesses: list[list[str]] = field(default_factory=list)
    misses: int = 0
    failure: Failure | None = None
    only_repeats: bool = False  # its failure is a letter that it had tried

    def play(self, word: PlainHangman) -> bool:
        """Says whether the game was faultless."""
        game = PlainHangman(word.target, max(word.lives, 6), word.known_words)
        examiner = self.examiner
        ask = examiner.start(self.fit, game, 0, len(self.guesses), brief=examiner.was_late)
        self.guesses.append(game.moves)
        while not game.game_finished:
            answer = ask(game)
            fault = answer if isinstance(answer, Failure) else examiner.make_move(game, answer)
            if fault:
                self.failure = fault
                return False
            if game.moves[-1] in game.moves[:-1]:
                cause = f"It returned {game.moves[-1]!r}, which it had tried."
                self.failure, self.only_repeats = Failure(examiner.given(), cause), True
                return False
        self.misses += len(game.wrong_letters)
        return True

    @property
    def legal(self) -> int:
        return sum(map(len, self.guesses))


def choose(examiner: Examiner, game: Game[Any], fits: Iterator[Fit]) -> Verdict:
    games = (each for each in plain_games(game, Deals(0, 0, 64)) if isinstance(each, PlainHangman))
    dealt = {each.target: each for each in games}
    first, *words = sorted(dealt.values(), key=lambda w: abs(len(w.target) - _BEST_LENGTH))
    papers, clean = list[_Paper](), list[_Paper]()
    for fit in fits:
        if fit.shape.sense in (paper.fit.shape.sense for paper in clean):
            continue
        papers.append(paper := _Paper(examiner, fit))
        clean += [paper] * paper.play(first)
        is_sure = fit.shape.likelihood(examiner.subject.outline.call.required) == 2
        if is_told(fit) and is_sure and (clean or paper.only_repeats):
            return Verdict(fit.shape)
        if not examiner.has_time or sum(bool(p.failure and p.failure.is_late) for p in papers) > 2:
            break
    for played, word in enumerate(words[: _MOST_WORDS - 1], 1):
        is_open = any(paper.guesses != clean[0].guesses for paper in clean)
        if not is_open and (played >= _FEWEST_WORDS or (len(clean) == 1 and is_told(clean[0].fit))):
            break
        clean = [paper for paper in clean if paper.play(word)]
        fewest = min((paper.misses for paper in clean), default=0)
        clean = [p for p in clean if p.misses < max(fewest + _CLEAR_LEAD, fewest * _CLEAR_RATIO)]
    if not clean:
        return _least_bad(papers, words[:_MOST_WORDS])
    best, *rivals = clean
    rival = next((paper for paper in rivals if paper.guesses != best.guesses), None)
    doubt = doubt_between(best.fit.shape, rival.fit.shape) if rival else ""
    return Verdict(best.fit.shape, doubt=doubt)


def _least_bad(papers: list[_Paper], words: list[PlainHangman]) -> Verdict:
    """No reading is faultless. The one that the bot's parameters tell needs one legal move."""
    best = max(papers, key=lambda paper: paper.legal, default=None)
    told = next((paper for paper in papers if is_told(paper.fit)), None)
    if told and told.failure and told.failure.is_late:
        return Verdict(told.fit.shape)
    for word in words:
        if told and not told.legal:
            told.play(word)
    if told and best and told.legal and (told.only_repeats or told.legal * 2 >= best.legal):
        return Verdict(told.fit.shape)
    if best and best.failure and best.legal >= 3:
        doubt = f"failed a game of its trial. {best.failure.cause.removesuffix('.')}"
        return Verdict(best.fit.shape, doubt=doubt)
    return Verdict(told.fit.shape if told and told.legal else None, best.failure if best else None)
