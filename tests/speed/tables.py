"""The figures as Markdown, in the form that docs/speed.md has them."""

from statistics import median

from rounds import PEER

RATES = "Row", "Work", "Playout, a second", "Peer", "Peer, a second", "Ratio"
TIMES = "Row", "Work", "Seconds", "MB"


def tables(measured, now, then=None):
    """`measured` pairs each row with what `measure_row` gave."""
    rates, times, changes = [], [], []
    for row, taken in measured:
        for step in row.steps:
            ours, start = taken[now, step.title], (f"`{row.name}`", step.title)
            if step.count is None:
                times.append((*start, spread(_seconds(ours)), spread(_megabytes(ours))))
            else:
                rate = _rates(step, ours)
                peers = row.peers if step is row.steps[0] else ()
                beside = [_beside(rate, peer, taken[PEER, peer.title]) for peer in peers]
                rates += [(*start, spread(rate), *cells) for cells in beside or [("", "", "")]]
            if theirs := taken.get((then, step.title)):
                ratios = (_ratio(of(ours), of(theirs)) for of in (_seconds, _megabytes))
                changes.append((*start, spread(_seconds(ours)), spread(_seconds(theirs)), *ratios))
    parts = [(RATES, rates), (TIMES, times)]
    if then:
        seconds = "Seconds now", f"Seconds at {then.name}"
        parts.append((("Row", "Work", *seconds, "Time, now/then", "Memory, now/then"), changes))
    return "\n\n".join(_markdown(head, lines) for head, lines in parts if lines)


def spread(values):
    """The median, and in brackets the least and the most."""
    middle = _figure(median(values))
    if len(values) == 1:
        return middle
    return f"{middle} ({_figure(min(values))} to {_figure(max(values))})"


def _figure(value):
    value = float(f"{value:.3g}")
    if value >= 1e6:
        return f"{_figure(value / 1e6)}M"
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def _beside(our_rates, peer, measurements):
    rates = _rates(peer, measurements)
    return peer.title, spread(rates), _ratio(our_rates, rates)


def _ratio(ours, theirs):
    """Round by round, since the two sides of a round meet the machine in much the same state."""
    return spread([one / other for one, other in zip(ours, theirs, strict=True)])


def _rates(command, measurements):
    return [command.count / seconds for seconds in _seconds(measurements)]


def _seconds(measurements):
    return [measurement.seconds for measurement in measurements]


def _megabytes(measurements):
    return [measurement.megabytes for measurement in measurements]


def _markdown(head, lines):
    top, *rest = (f"| {' | '.join(cells)} |" for cells in [head, *lines])
    return "\n".join([top, "|---" * len(head) + "|", *rest])
