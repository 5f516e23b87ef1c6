"""The recorder's route on a judge's link, and the coders' pages."""
