"""Strategies for any game that a user's file adds."""
