"""Statistics for a study's own questions: scores of several items, relations between answers, and other answers."""
