"""The routes for game servers and scripts."""
