"""The parts of the report's opening: its figure, its verdicts, and whether they can be believed."""
