"""Studies, people, schedules and ballots."""
