"""Strategies for games that are written as `Rules`, beside those of `search`."""
