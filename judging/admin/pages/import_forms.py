"""The import page's forms, which turn what the analyst chose into options for the reader."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from botprize.base.errors import InputError
from judging.formats.judgements import mappings
from judging.formats.judgements.options import (
    EACH_ROW,
    RANK,
    REVERSE_RANK,
    ReadOptions,
    parse_conditions,
    parse_pairs,
    parse_scales,
)
from judging.formats.judgements.synonyms import CHOICE_ROLES, ROLES

if TYPE_CHECKING:
    from judging.domain.importing.previews import Preview

#: Django takes at most 1,000 fields in a request.
MAX_COLUMNS_SHOWN = 400
A_PLAYER, NOT_READ = "a-player", "ignore"
_USES = [(A_PLAYER, "answers on one player"), (NOT_READ, "not read"), *((r, r.replace("_", " ")) for r in ROLES)]
_USES += [(role, f"choices: {role}") for role in CHOICE_ROLES]
_MEASURES = [("", "From the file"), ("rating", "Ratings"), ("fpa", "Votes by those who played (fpa)")]
_MEASURES += [("tpa", "Votes on clips (tpa)"), (RANK, f"Ranks, 1 the most human ({RANK})")]
_MEASURES += [(REVERSE_RANK, f"Ranks, 1 the least human ({REVERSE_RANK})")]


def _lines(label: str, help_text: str, placeholder: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "placeholder": placeholder})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A table: CSV, TSV, Excel, ODS, JSON, SPSS or Stata", allow_empty_file=True, max_length=255
    )


class ReadingForm(forms.Form):
    """Labels carry the command's options, since the reader's messages name those."""

    sheet = forms.ChoiceField(label="Sheet (--sheet)", required=False)
    humans = forms.MultipleChoiceField(label="The humans", required=False, widget=forms.CheckboxSelectMultiple)
    no_humans = forms.BooleanField(label="None of the players is human", required=False)
    measure = forms.ChoiceField(label="Measure (--measure)", required=False, choices=_MEASURES)
    scale = forms.CharField(
        label="Rating scale (--scale)", required=False, help_text="The bot's end first, as 1-5. Left empty, it is 0-4."
    )
    scales = _lines(
        "Other measures (--scale)", "Each is a column, or a value of the measure column. One to a line.", "fun = 1-7"
    )
    scores = _lines(
        "Scores of several items (--score)",
        "One to a line. Reverse an item above, as 7-1.",
        "impression = decides, slips",
    )
    humanness = _lines("Which of those measure humanness (--humanness)", "They get a verdict.", "impression")
    questions = _lines("Survey questions (--question)", "Words from each grid question to read.", "How human")
    where = _lines("Only rows where (--where)", "A column and its value, one to a line.", "trial_type = rating")
    values = _lines("What answers mean (--value)", "One to a line.", "Surely human = 4")
    rename = _lines("Other names (--rename)", "One to a line.", "name in the file = name to use")
    each_row = forms.BooleanField(label=f"Each row is another judge (judge={EACH_ROW})", required=False)
    encoding = forms.CharField(label="Encoding (--encoding)", required=False, help_text="Only if letters are garbled.")
    mapping_file = forms.FileField(
        label="A saved mapping (--mapping)",
        required=False,
        help_text="Its choices fill in this form at the next preview.",
    )
    #: What a saved mapping says of sheets and columns. It names them as no field can, so each preview hands it on.
    mapping = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, mapping_file: "UploadedFile[Any] | None" = None) -> None:
        data = data.copy()
        self._mapping_file = mapping_file
        if "forget_mapping" in data:
            data["mapping"] = ""
        # What was chosen for one sheet's columns and players says nothing of another's.
        if data.get("sheet", "") != data.get("shown_sheet", ""):
            for name in [name for name in data if name.startswith("column-") or name == "humans"]:
                del data[name]
        super().__init__(data)
        self.posted = data

    def options(self, detected: Sequence[int] = ()) -> ReadOptions:
        """The reader's options. `detected` has the players' columns that the reader found, to which chosen ones add."""
        saved = self._saved_options()
        text = {name: str(self.posted.get(name, "")).strip() for name in self.fields}
        lines = {name: [line.strip() for line in text[name].splitlines() if line.strip()] for name in text}
        uses = self._chosen_uses()
        players = [column for column, use in uses.items() if use == A_PLAYER]
        if not saved.players:
            players += [column for place in detected if (column := f"#{place + 1}") not in uses]
        humans = self.posted.getlist("humans")
        if humans and text["no_humans"]:
            raise InputError("Some players are ticked as human, and so is “None of the players”. Untick one.")
        given: dict[str, Any] = {name: text[name] or None for name in ("measure", "scale", "encoding")}
        chosen = ReadOptions(
            sheets=(str(self.posted["sheet"]),) if text["sheet"] else (),
            columns=_by_role(uses | ({EACH_ROW: "judge"} if text["each_row"] else {})),
            players=dict.fromkeys(players, ""),
            questions=tuple(lines["questions"]),
            ignore=tuple(column for column, use in uses.items() if use == NOT_READ),
            humans=tuple(humans) if humans or text["no_humans"] else None,
            values=parse_pairs(lines["values"], "What answers mean", "Surely human = 4"),
            rename=parse_pairs(lines["rename"], "Other names", "Xenjia = Xenija"),
            where=parse_conditions(lines["where"], "Only rows where"),
            scales=parse_scales(lines["scales"]),
            scores=parse_conditions(lines["scores"], "Scores of several items", "impression = decides, slips"),
            humanness=tuple(lines["humanness"]),
            **given,
        )
        return mappings.combined(saved, chosen)

    def _saved_options(self) -> ReadOptions:
        if upload := self._mapping_file:
            self._mapping_file = None
            self._fill_in(mappings.from_json(upload.read(mappings.MAX_BYTES + 1), str(upload.name)))
        return mappings.from_json(str(self.posted.get("mapping") or "{}"), "The mapping")

    def _fill_in(self, saved: ReadOptions) -> None:
        """Show a mapping's choices in their fields, where they can be changed."""
        given = mappings.given(saved)
        if saved.humans is not None:
            self.posted.setlist("humans", list(given.pop("humans")))
            self.posted["no_humans"] = "" if saved.humans else "on"
        for name in given.keys() & self.fields.keys():
            self.posted[name] = "\n".join(mappings.as_texts(given.pop(name)))
        self.posted["mapping"] = mappings.to_json(ReadOptions(**given)).decode()

    def mapping_in_use(self) -> str:
        """The saved mapping's options, spelt as on the command line."""
        try:
            return shlex.join(mappings.as_arguments(self._saved_options()))
        except InputError:
            return ""

    def fit_to(self, preview: "Preview") -> None:
        """Offer the sheets, players and columns that the file turned out to have, and no field that is of no use."""
        own = [line.partition("=")[0].strip() for line in str(self.posted.get("scales", "")).splitlines()]
        self._offer("measure", [*_MEASURES, *_same([key for key in own if key and key not in dict(_MEASURES)])])
        sheets = list(dict.fromkeys([*preview.sheets, *filter(None, self.posted.getlist("sheet"))]))
        self._offer("sheet", [("", "From the file"), *_same(sheets)] if len(sheets) > 1 or self["sheet"].data else [])
        self._offer("humans", _same(list(dict.fromkeys([*preview.without_kind, *self.posted.getlist("humans")]))))
        if "humans" not in self.fields and not self["no_humans"].data:
            del self.fields["no_humans"]
        for number, column in enumerate(preview.columns[:MAX_COLUMNS_SHOWN], start=1):
            name = f"column-{number}"
            found = column.use or ("not read" if preview.layout else "not settled")
            self.fields[name] = forms.ChoiceField(
                required=False,
                choices=[("", "Automatic" if self.posted.get(name) else f"Automatic: {found}"), *_USES],
                widget=forms.Select({"aria-label": f"Read column {number}, {column.heading}, as"}),
            )

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if not field.name.startswith("column-")]

    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column-")]

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        if choices and isinstance(field, forms.ChoiceField):
            field.choices = choices
        else:
            del self.fields[name]

    def _chosen_uses(self) -> dict[str, str]:
        uses = {f"#{number}": self.posted.get(f"column-{number}") for number in range(1, MAX_COLUMNS_SHOWN + 1)}
        return {column: str(use) for column, use in uses.items() if use}


def _same(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _by_role(uses: dict[str, str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for column, use in uses.items():
        if use not in (A_PLAYER, NOT_READ) and columns.setdefault(use, column) != column:
            raise InputError(f"Both {columns[use]} and {column} are chosen as the {use}. Choose one.")
    return columns
