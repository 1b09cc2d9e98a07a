"""Users' `@njit` code: compiling it into Playout's loops, and keeping it on disk."""
