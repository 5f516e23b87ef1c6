"""The map as bots know it: walls, items and the ways between them."""
