"""The statistics of forced choices: which of two players seemed the more human."""
