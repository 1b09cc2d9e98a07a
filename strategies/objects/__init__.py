"""Strategies in plain Python, for users' plain classes and OpenSpiel's games."""
