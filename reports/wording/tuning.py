"""What `playout tune` found, in words."""

import math
import textwrap
from typing import Any

from ..folder.tuning import Answer, Profile, Tuning
from ..statistics.intervals import Estimate
from .digits import Shown, counted, number, percent
from .shell import shell_line
from .text_table import TextTable
from .user_text import printable, without_pickles

_KINDS = {"choice": "choices", "whole": "whole numbers", "real": "real numbers"}
UNFINISHED = "This tuning has no answer yet: repeat its command with the same --out to finish it."


def tuning_record(tuning: Tuning) -> dict[str, Any]:
    answer = tuning.answer
    assert answer
    names = "best", "parameters", "games", "gain", "gain_low", "gain_high", "start", "answer_games"
    record = {name: getattr(answer, name) for name in names}
    if answer.keeps_start:
        own = dict.fromkeys(answer.parameters) | answer.start_parameters
        record |= {"best": answer.start, "parameters": own}
        record |= dict.fromkeys(("gain", "gain_low", "gain_high"), 0.0)
    record = {
        **record,
        "metric": tuning.unit,
        "game": tuning.game,
        "against": tuning.against,
        "sentence": tuning_sentences(tuning)[0],
    }
    return {key: without_pickles(x) if isinstance(x, str) else x for key, x in record.items()}


def tuning_text(tuning: Tuning, width: int = 100) -> str:
    """It ends with the spec to paste."""
    if not (answer := tuning.answer):
        return UNFINISHED
    table = parameter_table(answer)
    rows = [[printable(str(cell)) for cell in row] for row in (table.headings, *table.rows)]
    sizes = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, sizes)).rstrip() for row in rows]
    plain = map(without_pickles, tuning_sentences(tuning))
    sentences = [textwrap.fill(each, width, subsequent_indent="  ") for each in plain]
    return "\n".join([*lines, "", *sentences, "", printable(to_paste(answer))])


def to_paste(answer: Answer) -> str:
    return shell_line([without_pickles(answer.start if answer.keeps_start else answer.best)])


def parameter_table(answer: Answer) -> TextTable:
    by_name = {each.name: each for each in answer.profiles}
    rows = [
        (
            name,
            _searched(by_name[name]),
            str(answer.start_parameters.get(name, "its own")),
            str(value),
            "at the edge"
            if by_name[name].at_edge
            else "yes"
            if by_name[name].matters
            else "not seen",
        )
        for name, value in answer.parameters.items()
    ]
    return TextTable(
        (
            "Parameter",
            "Searched as",
            "Start",
            "Winner" if answer.keeps_start else "Best",
            "Matters",
        ),
        tuple(tuple(map(Shown, row)) for row in rows),
        text_columns=5,
    )


def _searched(profile: Profile) -> str:
    scale, _, kind = profile.kind.rpartition(" ")
    return _KINDS[kind] + ", by ratios" * bool(scale)


def tuning_sentences(tuning: Tuning) -> list[str]:
    if not (answer := tuning.answer):
        return [UNFINISHED]
    sentences = [_verdict(tuning, answer)]
    if answer.answer_games:
        sentences.append(
            f"That is from {counted(answer.answer_games, 'game')} on fresh deals, of "
            f"{answer.games:,} in all. Brackets hold a 95% interval."
        )
    if answer.part.split()[1] != str(len(tuning.budgets)):
        sentences.append("A later stage is unfinished: repeat its command with the same --out.")
    if tuning.opening:
        sentences.append(
            f"Its games would have repeated, so each opened with "
            f"{counted(tuning.opening, 'random move')}: {tuning.game}."
        )
    if edges := [each.name for each in answer.profiles if each.at_edge]:
        sentences.append(f"The best {_listed(edges)} is at the edge of its range: try a wider one.")
    if partial := [each for each in answer.profiles if each.is_partial]:
        tried = [f"{each.name} from {each.values[0]} to {each.values[-1]}" for each in partial]
        sentences.append(f"The search tried only {_listed(tried)}: more --games look further.")
    has_gained = answer.gain_low is not None and answer.gain_low > 0
    if not (has_gained or answer.holds_start) and answer.start_parameters:
        sentences.append(f"The starting point lies outside what was searched: {answer.start}.")
    if has_gained and not any(each.matters for each in answer.profiles):
        sentences.append("The search had too few games to show what the gain comes from.")
    elif idle := [each.name for each in answer.profiles if not (each.matters or each.is_partial)]:
        sentences.append(f"These games show no effect of {_listed(idle, 'or')}.")
    return list(map(printable, sentences))


def _verdict(tuning: Tuning, answer: Answer) -> str:
    if not answer.answer_games:
        return "No gain was found: the search came back to its starting point."
    low = -math.inf if answer.gain_low is None else answer.gain_low
    high = math.inf if answer.gain_high is None else answer.gain_high
    unbounded = math.inf if low > -math.inf else -math.inf
    gain = Estimate(unbounded if answer.gain is None else answer.gain, low, high)
    against = f" against {tuning.against}" if tuning.against else ""
    if low > 0:
        return f"The best setting gains {_amount(tuning, gain)}{against} over the starting point."
    if high < 0:
        lost = _amount(tuning, -gain)
        start = f"keep {answer.start}, which" if answer.keeps_start else "the starting point"
        return f"No gain was found: {start} leads the winner by {lost}{against}."
    lead = _amount(tuning, gain, "+")
    return f"No gain was found: the winner's lead over the starting point{against} is {lead}."


def _amount(tuning: Tuning, gain: Estimate, sign: str = "") -> str:
    if tuning.unit == "wins":
        return str(percent(gain, " percentage points"))
    return str(number(gain, " Elo" if tuning.unit == "elo" else " points a game", sign))


def _listed(names: list[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if names[1:] else names[0]
