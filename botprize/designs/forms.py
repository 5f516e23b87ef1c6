"""The admin's forms for importing a design, copying a study and starting a pilot."""

from itertools import count

from django import forms
from django.conf import settings
from django.http import QueryDict

from botprize.designs.files.toml_text import MAX_DESIGN_BYTES
from botprize.designs.pilots import DEFAULT_JUDGES
from judging.models import Study
from recordings.media.limits import MAX_MEDIA_BYTES

MAX_SLUG = 50


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class DesignForm(forms.Form):
    file = forms.FileField(
        label="Design",
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".toml,.zip"}),
        help_text=f"A TOML file of up to {MAX_DESIGN_BYTES // 10**6} MB, or a zip of one with its clips.",
    )
    # The files are checked as the design names them.
    clips = forms.Field(
        required=False,
        widget=SeveralFiles,
        help_text=f"The files that it names, if it is not in a zip: up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES - 1}, "
        f"and {MAX_MEDIA_BYTES / 10**9:g} GB in all.",
    )
    slug = forms.SlugField(required=False, max_length=MAX_SLUG, help_text="Leave it empty for the design's own.")


class CopyForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="Judges see this.")
    slug = forms.SlugField(max_length=MAX_SLUG, help_text="The copy's name in addresses, commands and the API.")

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        slugs = (f"{study.slug[: MAX_SLUG - 5]}-{number}" for number in count(2))
        free = next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())
        super().__init__(data, initial={"name": f"{study.name[:190]} (copy)", "slug": free})


class PilotForm(forms.Form):
    judges = forms.IntegerField(label="Judges", required=False)

    def clean_judges(self) -> int:
        judges: int | None = self.cleaned_data["judges"]
        return DEFAULT_JUDGES if judges is None else judges
