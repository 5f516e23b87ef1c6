"""Runs a match: a referee, and a process with an engine for each player."""
