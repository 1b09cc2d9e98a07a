"""What planning learns of those who may not play, so that nobody vanishes."""

from dataclasses import dataclass, field

from ...reports.folder.manifest import Entrant


@dataclass
class Roll:
    unloaded: dict[str, str] = field(default_factory=dict)  # files and bots that failed, and why
    entrants: dict[str, Entrant] = field(default_factory=dict)  # of folders of bots, by path
