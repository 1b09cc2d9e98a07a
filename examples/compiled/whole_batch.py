"""The batch interface: any legal move, for every game of a batch at once."""


def choose_moves(view, live, keys):
    counts = view.legal.sum(axis=1).clip(min=1)  # a finished lane may have no legal move
    return (view.legal.cumsum(axis=1) > (keys % counts)[:, None]).argmax(axis=1)
