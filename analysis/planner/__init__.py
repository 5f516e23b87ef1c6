"""The planner's pages: its questions, asked one at a time, and the plan with its chart."""
