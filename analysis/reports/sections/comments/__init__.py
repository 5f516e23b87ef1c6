"""The sections on what judges said, wrote and marked."""
