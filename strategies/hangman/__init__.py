"""Hangman strategies, one a module."""
