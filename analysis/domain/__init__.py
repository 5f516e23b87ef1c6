"""A study's results, for pages, the API and commands. pandas loads on first use, so that pages start fast."""
