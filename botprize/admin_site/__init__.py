"""The admin site: its home page, with the demo's tour, and its way of signing in."""
