"""Backups of an installation, and archives of one study. docs/backups.md gives their formats."""
