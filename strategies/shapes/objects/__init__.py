"""Shapes for games that are Python objects."""
