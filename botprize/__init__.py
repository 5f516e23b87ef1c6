"""Find out how human a game bot seems."""

__version__ = "0.1.0"
