"""Reads forced choices: comparisons of two players, and rankings, which become their pairs."""
