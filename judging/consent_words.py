"""What a consent form says, on a participant's page, in the preview and on paper."""

from typing import Any

from django.utils.translation import gettext as _

from judging.languages import display
from judging.models import ConsentText, Recorded


def consent_context(text: ConsentText, recorded: Recorded) -> dict[str, Any]:
    questions = {
        Recorded.VOICE: _("My voice may be recorded. (Optional)"),
        Recorded.SCREEN: _("My game may be recorded from the screen, and shown to viewers. (Optional)"),
        Recorded.BOTH: _("My voice and screen may be recorded. (Optional)"),
    }
    return {
        "text": display.stock(text.text),
        "version": text.version,
        "asked_about": recorded,
        "recording": questions.get(recorded),
    }
