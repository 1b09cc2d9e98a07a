"""Each game's moves and positions in the words of the protocol `lines`. They are promised for ever.

A module named for one of a game's `families` has `wording(game, plain)`, which gives a `Wording`.
"""
