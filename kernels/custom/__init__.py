"""Users' compiled code: lifted functions, and games of their own."""
