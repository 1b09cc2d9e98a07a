"""`playout tune`: the search for the best settings of a strategy."""
