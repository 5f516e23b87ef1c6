"""The admin's forms for importing a design, copying a study and starting a pilot."""

from itertools import count

from django import forms
from django.conf import settings
from django.http import QueryDict

from botprize.designs.files.toml_text import MAX_DESIGN_BYTES
from botprize.designs.pilots import DEFAULT_JUDGES
from judging.field_groups import FieldGroup
from judging.models import Study
from recordings.media.limits import MAX_MEDIA_BYTES

MAX_SLUG = 50
SLUG_LABEL = "Short name"
SLUG_HELP = "It appears in web addresses and commands. Use letters, digits and hyphens, such as spring-cup."


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class DesignForm(forms.Form):
    field_groups = (FieldGroup("Choose its web address", ("slug",), is_folded=True),)

    file = forms.FileField(
        label="Design file",
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".toml,.zip"}),
        help_text=f"A TOML file of up to {MAX_DESIGN_BYTES // 10**6} MB, or a zip of one with its clips.",
    )
    # The files are checked as the design names them.
    clips = forms.Field(
        label="Its clips, if it has any",
        required=False,
        widget=SeveralFiles,
        help_text="The videos that it names, unless they are in the zip: "
        f"up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES - 1}, and {MAX_MEDIA_BYTES / 10**9:g} GB in all.",
    )
    slug = forms.SlugField(
        label=SLUG_LABEL,
        required=False,
        max_length=MAX_SLUG,
        help_text=f"{SLUG_HELP} Leave it empty for the one in the design.",
    )


class CopyForm(forms.Form):
    field_groups = (FieldGroup("Choose its web address", ("slug",), is_folded=True),)

    name = forms.CharField(
        label="Name of the copy", max_length=200, help_text="Judges see this, so keep players' names out of it."
    )
    slug = forms.SlugField(label=SLUG_LABEL, max_length=MAX_SLUG, help_text=SLUG_HELP)

    def __init__(self, data: QueryDict | None, study: Study) -> None:
        slugs = (f"{study.slug[: MAX_SLUG - 5]}-{number}" for number in count(2))
        free = next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())
        super().__init__(data, initial={"name": f"{study.name[:190]} (copy)", "slug": free})


class PilotForm(forms.Form):
    judges = forms.IntegerField(label="Judges", required=False)

    def clean_judges(self) -> int:
        judges: int | None = self.cleaned_data["judges"]
        return DEFAULT_JUDGES if judges is None else judges
