"""An organiser's walk through the pages that participants get. It stores nothing."""
