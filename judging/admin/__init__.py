"""The organiser's side: model admins for settings, and a page for each job in running a study."""

from judging.admin import participants, records, studies

__all__ = ["participants", "records", "studies"]
