"""What the games from users' files share, however their rules are written."""
