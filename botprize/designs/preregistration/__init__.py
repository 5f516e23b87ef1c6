"""A design that is recorded with its hash before the first answer, and compared with the one that ran."""
