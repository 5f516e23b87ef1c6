"""Numbers out: statistics and reports."""
