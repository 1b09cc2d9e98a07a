"""Hangman's turns."""
