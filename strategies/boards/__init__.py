"""Strategies for both tic-tac-toe and connect four, one a module."""
