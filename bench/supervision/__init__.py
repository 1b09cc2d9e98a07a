"""A bot's clock, memory, output and faults: one policy for every command."""
