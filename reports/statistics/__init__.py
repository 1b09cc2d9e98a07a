"""Numbers in, numbers out. It knows no file and no sentence."""
