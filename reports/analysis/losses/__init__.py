"""Why games were lost: by which move, at which opening, on what kind of word."""
