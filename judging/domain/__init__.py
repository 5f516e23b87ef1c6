"""The rules of a study. Pages, the API, the admin and commands all change data through these functions."""
