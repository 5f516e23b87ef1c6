"""Importing this registers the app's pages in the admin."""

from botprize.evolution.admin import runs

__all__ = ["runs"]
