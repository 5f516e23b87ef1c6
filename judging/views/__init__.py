"""The pages on a judge's private link."""
