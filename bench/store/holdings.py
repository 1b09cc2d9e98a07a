"""What a run folder already holds, seen from the command that would add to it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ...kernels.errors import InputError
from ...reports.folder.manifest import FILE_NAME, Entry, Manifest, Matchup, read_manifest
from ...reports.wording.digits import counted
from ..planning.experiment import Experiment
from ..planning.plan import Planned
from ..planning.roll import Roll
from .changed_bots import NOTES, ChangedBots
from .consistency import ELSEWHERE, check_rules, check_unchanged, stored_as_asked
from .places import Places


class Holdings:
    """It changes nothing on disk."""

    def __init__(
        self, folder: Path, experiment: Experiment, planned: list[Planned], roll: Roll
    ) -> None:
        self.folder, self.roll, self._experiment, self._planned = folder, roll, experiment, planned
        is_new = not (folder / FILE_NAME).exists()
        before = (
            Manifest(experiment.seed, experiment.record, ()) if is_new else read_manifest(folder)
        )
        stored = stored_as_asked(before, planned)
        self.renamed = {
            old.name: new.name
            for was, now in zip(before.matchups, stored.matchups, strict=True)
            for old, new in zip(was.players, now.players, strict=True)
            if old.name != new.name
        }
        roster = (
            replace(each, bots=tuple(self.renamed.get(name, name) for name in each.bots))
            for each in stored.roster
        )
        self.manifest = replace(stored, roster=tuple(roster))
        self.matchups_asked = len(planned)
        self.asked = {each.name for item in planned for each in item.matchup.players if each.is_bot}
        met = {*self.asked, *roll.unloaded, *(each.path for each in roll.entrants.values())}
        self.places = Places(experiment, met, self.renamed)
        self.bots = ChangedBots(folder, self.manifest, planned, roll, self.places)
        # The matchups whose games are to be set aside, by number.
        self.outdated = {
            each.number
            for each in stored.matchups
            if experiment.replace and any(self.bots.of(each))
        }

    def check(self) -> None:
        """Refuses an experiment whose games would not belong with those already here."""
        check_rules(self.folder, self.manifest, self._experiment, self._planned)
        staying = [each for each in self.manifest.matchups if each.number not in self.outdated]
        changes = dict.fromkeys(change for each in staying for _, change in self.bots.of(each))
        if refused := [change for change in changes if not change.note]:
            others = len({change.cause for change in refused}) - 1
            more = f" (and there {'is' if others == 1 else 'are'} {others:,} more)" * bool(others)
            raise InputError(
                f"{refused[0].cause}{more}: add --replace to set the old games aside and play "
                f"anew, {refused[0].way_back}, {ELSEWHERE}."
            )
        check_unchanged(self.folder, staying, [item.matchup for item in self._planned])

    def lingering(self) -> list[str]:
        """A warning for each bot whose games stay, though it is no longer there to play."""
        staying = (each for each in self.manifest.matchups if each.number not in self.outdated)
        causes = dict.fromkeys(change.cause for x in staying for _, change in self.bots.of(x))
        return [
            f"{cause}, but its games still count: --replace sets them aside." for cause in causes
        ]

    def left_out(self, playing: list[Planned]) -> list[str]:
        """A warning for each cause of matchups that are set aside and not played again."""
        keys, lost = {item.matchup.key for item in playing}, Counter[str]()
        for each in (each for each in self.manifest.matchups if each.number in self.outdated):
            heirs = [self.bots.now(each.game.name, entry) for entry in each.players]
            pairs = list(zip(each.players, heirs, strict=True))
            if each.with_players([now.entry if now else old for old, now in pairs]).key not in keys:
                orphans = [old for old, now in pairs if not now]
                causes = [change.cause for old, change in self.bots.of(each) if old in orphans]
                lost[causes[0] if causes else f"{each.title} cannot be set up as it was"] += 1
        return [
            f"{cause}: the run no longer has {counted(count, 'matchup')} of it."
            for cause, count in lost.items()
        ]

    def noted(self, matchup: Matchup) -> Matchup:
        """A stored matchup that is not asked for, with a caution on each such bot."""
        notes = {entry.name: change.note for entry, change in self.bots.of(matchup)}

        def with_note(entry: Entry) -> Entry:
            if not ((note := notes.get(entry.name)) or entry.name in self.asked):
                return entry
            cautions = (note, *(each for each in entry.cautions if each not in NOTES))
            return replace(entry, cautions=tuple(filter(None, cautions)))

        return matchup.with_players([with_note(each) for each in matchup.players])
