"""Turns rosters into balanced designs. No Django."""
