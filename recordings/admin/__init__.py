"""The organiser's pages for recordings and their coding."""
