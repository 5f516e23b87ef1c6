from django.db import models
from django.utils import timezone

from judging.models.studies import Study


class AuditEntry(models.Model):
    """One change. It holds ids and never names or answers, so that a person can be erased and the log stay whole."""

    at = models.DateTimeField(default=timezone.now)
    study = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="log")
    action = models.CharField(max_length=50)
    subject = models.CharField(max_length=60)
    actor = models.CharField(max_length=40)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name = "log entry"
        verbose_name_plural = "log"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"
