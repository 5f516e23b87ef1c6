"""Reads the files that people bring into clean tables. No Django."""
