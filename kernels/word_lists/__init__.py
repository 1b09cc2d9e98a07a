"""Word lists: their record, their reader, and what the word games share."""
