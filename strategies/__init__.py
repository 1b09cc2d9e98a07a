"""Strategies: one folder a game, one module a strategy."""
