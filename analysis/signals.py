"""What the analysis asks of higher apps, which it cannot import."""

from django.dispatch import Signal

#: Sent with `study`. A receiver answers with a `Registered`, or with None if the study was not pre-registered.
ask_for_preregistration = Signal()
