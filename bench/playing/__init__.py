"""From a stretch of one matchup to its rows."""
