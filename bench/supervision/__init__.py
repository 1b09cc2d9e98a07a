"""A bot's clock and its faults: one policy for every command."""
