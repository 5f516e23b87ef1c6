"""The first organiser's account, and the pages on which someone signs in or chooses a password."""
