"""A study's design: as a file, as a copy, as a pilot and as a pre-registration."""
