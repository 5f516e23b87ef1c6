"""Runs the web server and its companions."""
