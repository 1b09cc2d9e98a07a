"""Users' own bots: finding their files, loading them, and telling their shapes."""
