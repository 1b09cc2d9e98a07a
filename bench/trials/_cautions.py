"""What a bot's code shows that it expects, and that Playout will not do for it."""

import inspect
import re
from collections.abc import Iterator

from ...strategies.bots.matching import method_parameters, required
from ...strategies.bots.roles import words_of
from ...strategies.bots.shape import Reading, Shape
from ...strategies.bots.subject import Subject

_LISTENS = re.compile("update|observe|feedback|inform|notify|record|tell|receive|register|on_")
_OF_THE_PAST = {"last", "prev", "previous", "history"}


def cautions_about(subject: Subject, shape: Shape) -> Iterator[str]:
    for name in subject.outline.call.optional:
        is_filled = isinstance(shape, Reading) and name in shape.called.roles
        if _OF_THE_PAST.intersection(words_of(name)) and not is_filled:
            yield f"is never given {name}, which stays None: if it needs that, adapt it"
    if script := subject.world.script:
        yield from _never_told(subject)
        guarded = script.set_under_main(subject.attribute, subject.methods)
        for name in sorted(guarded.keys() - subject.supplied)[: not shape.runs_file_again]:
            yield (
                f'uses {name}, which {guarded[name]} sets up under `if __name__ == "__main__":`, '
                "and that is not run: if it needs that, move it above"
            )
        yield from _made_in_file(subject)


def _never_told(subject: Subject) -> Iterator[str]:
    """Of a method by which its own driver tells it how the game goes."""
    script, target = subject.world.script, subject.target
    if not (script and subject.method):
        return
    reached = {*script.program.reach_of(subject.attribute, subject.methods).attributes}
    for name in filter(_LISTENS.match, dir(target)):
        if name not in reached and inspect.isroutine(getattr(target, name, None)):
            parameters = required(method_parameters(target, name))
            changed = script.program.attributes_set_by(name)
            if parameters and any(each in reached - {"board", "state", "grid"} for each in changed):
                call = f"{name}({', '.join(parameters)})"
                yield f"is never told of the game by its {call}: if it needs that, adapt it"


def _made_in_file(subject: Subject) -> Iterator[str]:
    """A class plays as new, which its author may not mean if the file trains an instance."""
    script, owner = subject.world.script, subject.attribute.partition(".")[0]
    if not (script and isinstance(subject.target, type)):
        return
    if name := script.prepared_instance(owner, subject.method or ""):
        yield (
            f"plays as a new instance, not as the {name} that its file prepares: "
            f"to play that one, name {subject.title.rpartition(':')[0]}:{name}.{subject.method}"
        )
