from django.conf import settings
from django.db import models

from judging.models.studies import Study


class Membership(models.Model):
    """An account's one role in one study. `domain.rights` says what each role may do."""

    class Role(models.TextChoices):
        ORGANISER = "organiser"
        ANALYST = "analyst"
        CODER = "coder"
        CREW = "crew"

    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role_a_study")]

    def __str__(self) -> str:
        return f"{self.role} {self.user_id}"
