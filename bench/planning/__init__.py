"""From specs to matchups, finding games, strategies and bots by name."""
