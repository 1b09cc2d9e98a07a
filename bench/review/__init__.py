"""Stored games again: replay, the judge, and the games that the report shows."""
