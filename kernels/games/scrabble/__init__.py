"""Scrabble's tiles, board, turns and move generator."""
