"""Exact scores of board-game positions, and the grades of moves that follow from them."""
