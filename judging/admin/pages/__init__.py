"""One page for each job in running a study."""
