"""The bots, and the parts that they share. None of it needs the engine."""
