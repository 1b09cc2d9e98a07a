"""Scrabble strategies, one a module."""
