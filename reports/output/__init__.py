"""The results as people and programs get them: terminal, JSON, CSV, LaTeX and HTML."""
