"""Outside programs as strategies."""
