"""What tic-tac-toe and connect four share. Start with `board_game.py`."""
