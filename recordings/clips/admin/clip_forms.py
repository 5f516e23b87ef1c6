from typing import Any

from django import forms
from django.http import QueryDict

from judging.domain.schedule import plans
from judging.models import Study
from judging.storable_json import StorableJsonField
from recordings.clips.domain import clips
from recordings.clips.domain.masking import Change, Reach
from recordings.models import Clip


class ShownField(StorableJsonField):
    """The stored values that a form was drawn with. It is empty for a script that sends the other fields alone."""

    def __init__(self) -> None:
        super().__init__(widget=forms.HiddenInput, required=False)

    def clean(self, value: Any) -> dict[str, Any]:
        shown = super().clean(value)
        return shown if isinstance(shown, dict) else {}


class SubjectForm(forms.Form):
    def __init__(self, study: Study, data: QueryDict | None = None, **initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.fields["player"] = forms.ModelChoiceField(
            clips.players_of(study), label="Player shown", empty_label="Choose…"
        )
        if (contexts := plans.planned_contexts(study)).exists():
            self.fields["context"] = forms.ModelChoiceField(
                contexts, label="Context, such as the map", required=False, empty_label="None"
            )
        if study.protocol_spec.has_trials:
            self.fields["scene"] = forms.CharField(
                label="Scene (optional)",
                required=False,
                max_length=clips.MAX_SCENE,
                help_text="Such as “bridge”. A clip is shown only beside clips of the same scene.",
            )
        self.fields["is_practice"] = forms.BooleanField(
            label="Use for practice: shown first, and not counted", required=False
        )

    def subject(self) -> clips.Subject:
        sent = self.cleaned_data
        return clips.Subject(sent["player"], sent.get("context"), sent["is_practice"], sent.get("scene", ""))


class UploadForm(SubjectForm):
    def __init__(self, study: Study, data: QueryDict | None = None) -> None:
        super().__init__(study, data)
        self.fields["muted"] = forms.BooleanField(label="Remove the sound", required=False)
        if study.protocol_spec.has_trials:
            self.fields["files_name_scenes"] = forms.BooleanField(
                label="Take each clip's scene from its file's name",
                required=False,
                help_text="“bridge.mp4” then shows the scene “bridge”.",
            )


class CutForm(SubjectForm):
    start = forms.FloatField(
        label="Start, in seconds", min_value=0, max_value=10**6, help_text="Such as 75.5 for 1:15.5."
    )
    end = forms.FloatField(label="End, in seconds", min_value=0, max_value=10**6)


class DisguiseForm(forms.Form):
    left = forms.FloatField(label="From the left, in %", min_value=0, max_value=100, required=False)
    top = forms.FloatField(label="From the top, in %", min_value=0, max_value=100, required=False)
    width = forms.FloatField(label="Width, in %", min_value=0, max_value=100, required=False)
    height = forms.FloatField(label="Height, in %", min_value=0, max_value=100, required=False)
    muted = forms.BooleanField(label="Remove the sound", required=False)
    everywhere = forms.BooleanField(
        label="Do the same to every clip, so that none stands out",
        required=False,
        initial=True,
        help_text="Their sound changes only if you change it here.",
    )
    unseen = forms.BooleanField(label="Do the same to every clip that no viewer has been given", required=False)
    #: What the page showed, so that only what the organiser changed is applied.
    shown = ShownField()

    SIDES = ("left", "top", "width", "height")

    def __init__(self, clip: Clip, data: QueryDict | None = None, *, some_are_seen: bool = False) -> None:
        sides = dict(zip(self.SIDES, (round(100 * side, 6) for side in clip.mask or ()), strict=False))
        shown = {"muted": clip.muted, **sides}
        super().__init__(data, initial={**shown, "shown": shown})
        if data is None:
            del self.fields["everywhere" if some_are_seen else "unseen"]

    def reach(self) -> Reach:
        sent = self.cleaned_data
        return Reach.EVERY_CLIP if sent["everywhere"] else Reach.UNSEEN_CLIPS if sent["unseen"] else Reach.THIS_CLIP

    def change(self) -> Change:
        sent, shown = self.cleaned_data, self.cleaned_data["shown"]
        keeps_sound = shown and sent["muted"] == shown.get("muted")
        keeps_mask = shown and all(sent[side] == shown.get(side) for side in self.SIDES)
        return Change(muted=None if keeps_sound else sent["muted"], mask=None if keeps_mask else self._mask())

    def change_for_others(self) -> Change:
        change = self.change()
        if not self.cleaned_data["shown"]:
            # Empty mask fields remove the other clips' masks only if this clip had one. Otherwise they were just never
            # filled in.
            had_mask = self.SIDES[0] in self.initial
            return Change(muted=change.muted or None, mask=change.mask if had_mask else change.mask or None)
        # Applying with nothing changed copies this clip's mask.
        return Change(mask=self._mask() or None) if change == Change() else change

    def _mask(self) -> list[float]:
        sides = [round((self.cleaned_data[name] or 0) / 100, 8) for name in self.SIDES]
        return sides if any(sides) else []


class LogForm(forms.Form):
    log = forms.IntegerField(widget=forms.HiddenInput, required=False)
    file = forms.FileField(
        label="Log file",
        required=False,
        allow_empty_file=True,
        help_text="CSV or JSON lines, with a “time” and an “event” in each row, such as 12.5 and jump.",
    )
    offset = forms.FloatField(
        label="The second of the video at which the log's time is 0",
        initial=0,
        min_value=-(10**10),
        max_value=10**10,
        help_text="0 if both start together, 3 if the log starts 3 seconds later, or -3 if 3 seconds earlier.",
    )
