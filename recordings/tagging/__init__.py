"""Suggests tags for what judges say while they play. No Django."""
