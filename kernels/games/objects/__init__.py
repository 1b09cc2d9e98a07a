"""What games that are Python objects share: users' plain classes, and OpenSpiel's games."""
