"""Results in words: verdicts, cautions, tables, digits, and users' text."""
