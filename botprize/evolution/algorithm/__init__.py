"""The algorithm. It knows nothing of Django or of the game."""
