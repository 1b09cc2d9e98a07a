"""The report's part for each entry, which a teacher can hand back."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from ..analysis.roster import Line, Roster, Submission
from ..folder.bot_records import FirstFault, output_path, read_faults, read_output
from ..wording.cautions import cause_of
from ..wording.roster import problems, results_table, standing
from ..wording.shell import replay_command
from ..wording.text_table import TextTable

MOST_BOTS = 12  # of one entry, as in a sweep
MOST_RESULTS = 200  # of one bot
_ROWS_IN_ONE_TABLE = 16  # more are split, to stand side by side
_OUTPUT_LINES, _FAULT_LINES, _LONGEST_LINE = 15, 30, 200


@dataclass(frozen=True)
class Fault:
    title: str
    lines: list[str]
    command: str


@dataclass(frozen=True)
class BotPart:
    label: str
    standing: str
    facts: dict[str, str]
    problems: list[str]
    results: list[TextTable]
    more_results: int
    faults: list[Fault]
    output: list[str]
    whole_output: str | None  # its file, if that holds more
    command: str | None


@dataclass(frozen=True)
class EntryPart:
    anchor: str
    name: str
    status: str
    problems: list[str]  # if it has no bot
    bots: list[BotPart]
    more_bots: int


def entry_parts(folder: Path, roster: Roster) -> dict[Submission, EntryPart]:
    lines: dict[Submission, list[Line]] = {each: [] for each in roster.submissions}
    for line in roster.lines:
        lines[line.submission].append(line)
    parts, anchors = {}, set[str]()
    for submission, own in lines.items():
        bots = [line for line in own if line.player]
        parts[submission] = EntryPart(
            anchor=_new_anchor(submission.name, anchors),
            name=submission.name,
            status=", ".join(dict.fromkeys(line.status for line in own)),
            problems=[] if bots else problems(own[0]),
            bots=[_bot_part(folder, line, roster) for line in bots[:MOST_BOTS]],
            more_bots=len(bots[MOST_BOTS:]),
        )
    return parts


def _new_anchor(name: str, taken: set[str]) -> str:
    """From the name, so that a link outlives a change in the ranks."""
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).lower()
    anchor = stem = "-".join(["entry", *re.findall(r"[^\W_]+", letters)])
    copies = 1
    while anchor in taken:
        copies += 1
        anchor = f"{stem}--{copies}"
    taken.add(anchor)
    return anchor


def _bot_part(folder: Path, line: Line, roster: Roster) -> BotPart:
    player = line.player
    assert player
    entry, table = player.entry, results_table(player)
    entries = (side.result.matchup.players[side.side] for side in player.sides)
    limits = [f"{entry.move_time:g} s a move"] if entry.move_time else []
    limits += [f"{entry.memory / 1e6:,.0f} MB"] if entry.memory else []
    facts = {
        "Code": "" if entry.file.endswith(".pickle") else entry.spec,
        "Read as": "; ".join(
            dict.fromkeys(each.reading or each.shape or "not recorded" for each in entries)
        ),
        "Limits": ", ".join(limits),
    }
    played = {result.matchup.number: result for result in player.results if result.chunks}
    commands = (replay_command(folder, n, each.chunks[0].start) for n, each in played.items())
    faults = [each for each in read_faults(folder, entry.name) if each.matchup in played]
    printed = read_output(folder, entry.name).splitlines()
    start = _clipped(printed[:_OUTPUT_LINES])
    whole = output_path(Path(), entry.name).as_posix() if start != printed else None
    return BotPart(
        label=entry.label,
        standing=standing(line, roster),
        facts={name: fact for name, fact in facts.items() if fact},
        problems=problems(line),
        results=_split(replace(table, rows=table.rows[:MOST_RESULTS])),
        more_results=len(table.rows[MOST_RESULTS:]),
        faults=[_fault(folder, each) for each in faults],
        output=start,
        whole_output=whole,
        command=next(commands, None),
    )


def _fault(folder: Path, fault: FirstFault) -> Fault:
    lines = str(fault.detail).splitlines()
    if len(lines) > _FAULT_LINES:
        lines = [*lines[: _FAULT_LINES // 3], "...", *lines[-2 * _FAULT_LINES // 3 :]]
    return Fault(
        f"Its first forfeit by {cause_of(fault.forfeit)}",
        _clipped(lines),
        replay_command(folder, fault.matchup, fault.game_index),
    )


def _clipped(lines: list[str]) -> list[str]:
    return [line[:_LONGEST_LINE] + "..." * (len(line) > _LONGEST_LINE) for line in lines]


def _split(table: TextTable) -> list[TextTable]:
    if len(table.rows) <= _ROWS_IN_ONE_TABLE:
        return [table]
    half = math.ceil(len(table.rows) / 2)
    return [replace(table, rows=table.rows[:half]), replace(table, rows=table.rows[half:])]
