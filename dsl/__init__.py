"""Text to a checked syntax tree. Nothing here knows how a game is run."""
