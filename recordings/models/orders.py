import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from judging.models import Study


def new_order_key() -> str:
    return secrets.token_hex(16)


class Order(models.Model):
    """Work on a file that takes too long for a page: a large report, or an archive. Only its owner sees it."""

    key = models.CharField(max_length=32, unique=True, default=new_order_key)
    #: That of its job.
    kind = models.CharField(max_length=20)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    #: Null for an archive until it has been imported.
    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="orders")
    #: What the owner must still be allowed in the study.
    right = models.CharField(max_length=20)
    title = models.CharField(max_length=200)
    details = models.JSONField(default=dict, blank=True)
    upload = models.FileField(blank=True)
    result = models.FileField(blank=True)
    #: Those with which the result is served.
    headers = models.JSONField(default=dict, blank=True)
    placed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title
