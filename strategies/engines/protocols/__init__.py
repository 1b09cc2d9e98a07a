"""How Playout talks to an engine. A module here holds one `Protocol`, and gives it its name."""
