"""What `playout grade` does.

A game takes part through one module here, named for the game or for its family, with a function
`game_tree(game)` that gives its `GameTree`.
"""
