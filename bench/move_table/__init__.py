"""`load_moves`: a run's stored moves, with their positions, as training data.

A game takes part through one module here, named for the game or for its family, with a function
`encoding(game)` that gives its `Encoding`.
"""
