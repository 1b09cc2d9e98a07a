"""Strategies for Words, one a module."""
