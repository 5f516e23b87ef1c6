"""The parts of a report that give the results of forced choices."""
