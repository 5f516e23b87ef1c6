"""The rules of a run, which its pages and the API share."""
