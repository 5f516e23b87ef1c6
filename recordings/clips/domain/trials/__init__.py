"""Side-by-side trials: who can meet, and which trial a viewer is given next."""
