"""Users' own bots: finding them in a file, telling their shapes, and starting them afresh."""
