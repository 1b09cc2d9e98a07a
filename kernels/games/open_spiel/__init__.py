"""OpenSpiel's turn-taking games. This needs the extra `openspiel`."""
