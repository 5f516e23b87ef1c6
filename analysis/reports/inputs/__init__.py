"""What a report is made from, and the options that filter it or hide names in it."""
