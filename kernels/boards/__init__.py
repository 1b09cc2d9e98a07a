"""Tic-tac-toe and connect four: bitboards, board IDs and the solver."""
