"""Who plays which stretch of games: the backlog, local processes, and Dask."""
