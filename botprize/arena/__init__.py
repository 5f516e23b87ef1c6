"""A practice arena on ViZDoom, with the papers' bots. It reaches the platform only through the HTTP API."""
